import { useEffect } from 'react'
import { create } from 'zustand'

const useParts = create(() => ({ others: '', status: '', page: '' }))

useParts.subscribe(({ others, status, page }) => {
  document.title = `${others && `(${others}) `}${[status, page, 'Upshot'].filter(Boolean).join(' · ')}`
})

/** One part of the tab's title, while the caller is mounted. */
export function useTitle(part: 'others' | 'status' | 'page', text = ''): void {
  useEffect(() => {
    useParts.setState({ [part]: text })
    return () => useParts.setState({ [part]: '' })
  }, [part, text])
}

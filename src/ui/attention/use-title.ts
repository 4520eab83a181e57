import { useEffect } from 'react'
import { create } from 'zustand'

const useParts = create(() => ({ status: '', page: '' }))

useParts.subscribe(({ status, page }) => {
  document.title = [status, page, 'Upshot'].filter(Boolean).join(' · ')
})

/** One part of the tab's title, while the caller is mounted. */
export function useTitle(part: 'status' | 'page', text = ''): void {
  useEffect(() => {
    useParts.setState({ [part]: text })
    return () => useParts.setState({ [part]: '' })
  }, [part, text])
}

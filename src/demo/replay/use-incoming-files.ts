import { useEffect, useEffectEvent } from 'react'

export const PASTE_TARGET = 'paste-target'

/** Takes files that are dropped or pasted anywhere on the page. Pasted text counts as a file. */
export function useIncomingFiles(onFiles: (files: File[]) => void): void {
  const take = useEffectEvent((event: Event, data: DataTransfer | null) => {
    const inField =
      event.target instanceof Element && event.target.matches('input, textarea') && event.target.id !== PASTE_TARGET
    const text = inField ? '' : data?.getData('text/plain')
    // A stray word or link must not replace what is open.
    const meant =
      text && ((event.target as Element).id === PASTE_TARGET || /^\s*(data:|event:|id:|:|\{|HTTP\/)/.test(text))
    const files = data?.files.length ? [...data.files] : meant ? [new File([text], 'Pasted text')] : []
    if (files.length === 0) return
    event.preventDefault()
    onFiles(files)
  })

  useEffect(() => {
    const aborter = new AbortController()
    const { signal } = aborter
    addEventListener('dragover', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(), {
      signal,
    })
    addEventListener('drop', (event) => take(event, event.dataTransfer), { signal })
    addEventListener('paste', (event) => take(event, event.clipboardData), { signal })
    return () => aborter.abort()
  }, [])
}

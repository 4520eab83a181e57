import { useEffect, useSyncExternalStore } from 'react'

const WATCHED = 'upshot.watched'
const EVENTS = ['focus', 'blur', 'visibilitychange']

function subscribe(changed: () => void): () => void {
  const aborter = new AbortController()
  for (const type of EVENTS) addEventListener(type, changed, aborter)
  return () => aborter.abort()
}

/** Whether the person is looking at this tab. Its conversation is noted where the other tabs can see it. */
export function useWatching(id: string | undefined): boolean {
  const watching = useSyncExternalStore(subscribe, () => document.hasFocus() && !document.hidden)
  useEffect(() => {
    if (!watching || id === undefined) return undefined
    const leave = (): void => note(id, false)
    note(id, true)
    addEventListener('pagehide', leave)
    return () => {
      removeEventListener('pagehide', leave)
      leave()
    }
  }, [watching, id])
  return watching
}

export function isWatched(id: string): boolean {
  return localStorage.getItem(WATCHED) === id
}

function note(id: string, watched: boolean): void {
  try {
    if (watched) localStorage.setItem(WATCHED, id)
    else if (isWatched(id)) localStorage.removeItem(WATCHED)
  } catch {
    // Without storage, another tab may raise an alert for the conversation that this tab shows.
  }
}

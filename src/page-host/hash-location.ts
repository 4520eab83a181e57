import { useSyncExternalStore } from 'react'
import type { BaseLocationHook, BaseSearchHook } from 'wouter'

// wouter's own hash hook puts the query before the hash, where it would stick to every later address.

function subscribe(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

const split = (): string[] => location.hash.replace(/^#?\/?/, '/').split('?')

function navigate(to: string, options?: { replace?: boolean }): void {
  history[options?.replace ? 'replaceState' : 'pushState'](null, '', `#${to}`)
  dispatchEvent(new HashChangeEvent('hashchange'))
}

const useHashPath: BaseLocationHook = () => [useSyncExternalStore(subscribe, () => split()[0] ?? '/'), navigate]
const useHashSearch: BaseSearchHook = () => useSyncExternalStore(subscribe, () => split()[1] ?? '')

/** Props for wouter's `Router`. */
export const HASH_ROUTING = { hook: useHashPath, searchHook: useHashSearch, hrefs: (href: string) => `#${href}` }

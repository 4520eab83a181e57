import { useSyncExternalStore } from 'react'
import { flushSync } from 'react-dom'

let isPrinting = false
const listeners = new Set<() => void>()

function onPrint({ type }: Event): void {
  isPrinting = type === 'beforeprint'
  flushSync(() => listeners.forEach((listener) => listener()))
}

function subscribe(listener: () => void): () => void {
  const types = ['beforeprint', 'afterprint']
  if (listeners.size === 0) for (const type of types) addEventListener(type, onPrint)
  listeners.add(listener)
  return () => {
    listeners.delete(listener)
    if (listeners.size === 0) for (const type of types) removeEventListener(type, onPrint)
  }
}

/** True while the page is laid out for paper, when nothing may be left to mount later. */
export function usePrinting(): boolean {
  return useSyncExternalStore(subscribe, () => isPrinting)
}

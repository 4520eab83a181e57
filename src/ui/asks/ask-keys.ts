import { useEffect, useRef } from 'react'
import { isTextField } from '../commands/keys'
import { type Run, useCommand } from '../commands/registry'

/** A key this soon after the ask appeared, or after typing, was meant for something else. */
const SETTLE_MS = 700

const isTyping = ({ target }: Event): boolean => isTextField(target) && target.value !== ''

/** Registers the page's shortcuts for the open approval. It draws nothing. */
export function AskKeys({ approve, reject }: { approve: () => void; reject: () => void }): null {
  const busyAt = useRef(0)
  useEffect(() => {
    const note = (): void => void (busyAt.current = performance.now())
    note()
    const aborter = new AbortController()
    addEventListener('input', note, aborter)
    // The key that sends a message is the one that approves, and it may be pressed twice.
    addEventListener('keydown', (event) => isTyping(event) && note(), aborter)
    return () => aborter.abort()
  }, [])
  const guarded =
    (act: () => void): Run =>
    (event) => {
      if (!event || !(event.repeat || isTyping(event) || performance.now() - busyAt.current < SETTLE_MS)) act()
    }
  useCommand('approve', guarded(approve))
  useCommand('reject', guarded(reject))
  return null
}

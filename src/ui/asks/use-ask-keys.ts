import { useEffect, useRef } from 'react'
import { takesText } from '../commands/keys'
import { type Run, useCommand } from '../commands/registry'

/** A key this soon after the ask appeared, or after typing, was meant for something else. */
const SETTLE_MS = 700

export function useAskKeys(approve: () => void, reject: () => void): void {
  const busyAt = useRef(0)
  useEffect(() => {
    const note = (): void => void (busyAt.current = performance.now())
    note()
    addEventListener('input', note)
    return () => removeEventListener('input', note)
  }, [])
  const guarded =
    (act: () => void): Run =>
    (event) => {
      const typing = takesText(event?.target ?? null) && (event?.target as HTMLInputElement | null)?.value !== ''
      if (!event || !(event.repeat || typing || performance.now() - busyAt.current < SETTLE_MS)) act()
    }
  useCommand('approve', guarded(approve))
  useCommand('reject', guarded(reject))
}

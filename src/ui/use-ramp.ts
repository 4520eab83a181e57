import { useEffect, useState } from 'react'
import { usePrinting } from './use-printing'

/** Counts up to `target` by one `step` in each task, so that large content is drawn without freezing the page. */
export function useRamp(target: number, step: number): number {
  const [reached, setReached] = useState(step)
  const isBehind = reached < target
  useEffect(() => {
    if (!isBehind) return
    const timer = setTimeout(() => setReached(reached + step))
    return () => clearTimeout(timer)
  }, [reached, isBehind, step])
  return usePrinting() ? Math.max(reached, target) : reached
}

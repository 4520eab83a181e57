import { useEffect, useState } from 'react'
import { usePrinting } from './use-printing'

/** Climbs by `step`, a task at a time, until it covers `target`, so that a large thing is drawn without a freeze. */
export function useRamp(target: number, step: number): number {
  const [reached, setReached] = useState(step)
  useEffect(() => {
    if (reached >= target) return
    const timer = setTimeout(() => setReached(reached + step))
    return () => clearTimeout(timer)
  }, [reached, target, step])
  return usePrinting() ? Math.max(reached, target) : reached
}

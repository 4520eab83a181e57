import { useEffect, useMemo, useState } from 'react'
import type { EntryLog } from '../../chat/use-entries'
import { Trace } from './trace'

const ENTRIES_A_TASK = 3000

/** The trace is built in place, a slice in each task. The calling component renders again after each slice. */
export function useTrace({ entries, length }: EntryLog): Trace {
  // oxlint-disable-next-line react/exhaustive-deps -- other entries need another trace
  const trace = useMemo(() => new Trace(), [entries])
  const [, setTraced] = useState({})

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>
    function work(): void {
      for (const entry of entries.slice(trace.length, Math.min(length, trace.length + ENTRIES_A_TASK)))
        trace.push(entry)
      setTraced({})
      if (trace.length < length) timer = setTimeout(work)
    }
    work()
    return () => clearTimeout(timer)
  }, [trace, entries, length])

  return trace
}

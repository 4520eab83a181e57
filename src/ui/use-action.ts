import { useState } from 'react'

type Progress = { status: 'idle' | 'pending' | 'done' | 'failed'; error?: string }

/** Tracks an asynchronous action that the person starts, so that a component can show its progress and its error. */
export function useAction(): Progress & { start: (work: () => Promise<void>) => void } {
  const [progress, setProgress] = useState<Progress>({ status: 'idle' })
  function start(work: () => Promise<void>): void {
    setProgress({ status: 'pending' })
    work().then(
      () => setProgress({ status: 'done' }),
      ({ message }: Error) => setProgress({ status: 'failed', error: message }),
    )
  }
  return { ...progress, start }
}

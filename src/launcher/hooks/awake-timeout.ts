const TICK_MS = 50
/** A tick that comes this late shows that the launcher was paused, or that the machine slept. */
const PAUSE_MS = 500

export type Timeout = { signal: AbortSignal; cancel(): void }

/** Counts only the time in which the launcher runs, so that a verdict given during a pause is read and not lost. */
export function awakeTimeout(ms: number): Timeout {
  const aborter = new AbortController()
  let [left, last, wasExtended] = [ms, performance.now(), false]
  const timer = setInterval(() => {
    const passed = performance.now() - last
    last += passed
    left -= passed > PAUSE_MS ? TICK_MS : passed
    if (left > 0) return
    if (passed > PAUSE_MS && !wasExtended) [left, wasExtended] = [PAUSE_MS, true]
    else {
      clearInterval(timer)
      aborter.abort()
    }
  }, TICK_MS)
  return { signal: aborter.signal, cancel: () => clearInterval(timer) }
}

/** Waits for `work`, for at most `ms` of the time in which the launcher runs. */
export async function withinAwake(ms: number, work: Promise<unknown>): Promise<void> {
  const timeout = awakeTimeout(ms)
  await Promise.race([work, new Promise((resolve) => timeout.signal.addEventListener('abort', resolve))]).finally(() =>
    timeout.cancel(),
  )
}

import type { Clock } from '../../mock/clock'

export type VirtualClock = Clock & {
  after(ms: number, action: () => unknown): void
  /** Lets time go by while nothing is awaited. */
  pass(ms: number): void
  /** Moves to the earliest timer and waits for its action. Time stands still meanwhile. */
  step(): Promise<void>
}

export function createVirtualClock(start: number): VirtualClock {
  let now = start
  /** In the order in which they are due, the first set going first. */
  const timers: { at: number; action: () => unknown }[] = []

  function after(ms: number, action: () => unknown): void {
    const timer = { at: now + Math.round(ms), action }
    timers.splice(timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer)
  }

  return {
    now: () => now,
    after,
    pass(ms) {
      now += ms
    },
    // An aborted sleeper is let go by its caller, and its timer only wakes a promise that nobody awaits.
    sleep: (ms) => new Promise((resolve) => after(ms, resolve)),
    async step() {
      const timer = timers.shift()
      now = Math.max(now, timer?.at ?? now)
      await timer?.action()
    },
  }
}

import type { Clock } from '../../mock/clock'

export type VirtualClock = Clock & {
  after(ms: number, action: () => unknown): void
  /** Advances the time while no timer is awaited. */
  pass(ms: number): void
  /** Moves to the earliest timer and waits for its action. Time stands still meanwhile. */
  step(): Promise<void>
}

export function createVirtualClock(start: number): VirtualClock {
  let now = start
  /** The timers, ordered by due time and then by creation. */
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
    // The caller stops waiting for an aborted sleep, so its timer only resolves a promise that nobody awaits.
    sleep: (ms) => new Promise((resolve) => after(ms, resolve)),
    async step() {
      const timer = timers.shift()
      now = Math.max(now, timer?.at ?? now)
      await timer?.action()
    },
  }
}

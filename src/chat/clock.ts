/** The clock that a running exchange is timed against. The demo's player supplies a virtual one. */
export type Clock = { now: () => number; subscribe: (listener: () => void) => () => void }

export const wallClock: Clock = {
  now: () => Math.floor(Date.now() / 1000) * 1000 + 500,
  subscribe(listener) {
    const timer = setInterval(listener, 1000)
    return () => clearInterval(timer)
  },
}

/** The page reports a silence once it has lasted this long. */
export const SILENCE_MS = 15_000

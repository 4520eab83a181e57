/** The time that a running exchange is measured against. A player has one of its own. */
export type Clock = { now: () => number; subscribe: (listener: () => void) => () => void }

export const wallClock: Clock = {
  now: () => Math.floor(Date.now() / 1000) * 1000 + 500,
  subscribe(listener) {
    const timer = setInterval(listener, 1000)
    return () => clearInterval(timer)
  },
}

/** A silence this long is worth showing. */
export const SILENCE_MS = 15_000

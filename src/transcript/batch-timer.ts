/** A process that is woken for each token spends more on waking than on its work. Twenty times a second reads as smooth. */
export const BATCH_MS = 48
/** A stream that is read once for each batch may be a little early, and must not wait for the next. */
const EARLY_MS = 8

/** Node's timers sleep for a millisecond at least, and waking from that costs as much as a small batch. */
const soon: (run: () => void) => unknown =
  (globalThis as { setImmediate?: (run: () => void) => unknown }).setImmediate ?? ((run) => setTimeout(run))

/** Runs its work at most once in `BATCH_MS`. The first of a burst goes at once, with whatever the same read brought. */
export class BatchTimer {
  isWaiting = false
  private ranAt = Number.NEGATIVE_INFINITY
  private readonly run: () => void

  constructor(work: () => void) {
    this.run = () => {
      this.isWaiting = false
      this.ranAt = performance.now()
      work()
    }
  }

  request(): void {
    if (this.isWaiting) return
    this.isWaiting = true
    const wait = this.ranAt + BATCH_MS - performance.now()
    if (wait > EARLY_MS) setTimeout(this.run, wait)
    else soon(this.run)
  }
}

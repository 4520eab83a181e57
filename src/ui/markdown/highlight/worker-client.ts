import type { ColouredLine, ColourRequest, Request } from './messages'
import { startWorker } from './start-worker'

let post: ((request: Request) => void) | 'unavailable' | undefined
const waiting: ((lines: ColouredLine[]) => void)[] = []

/** Without a working worker `done` is never called, and the code stays plain. */
export function requestColours(request: ColourRequest, done: (lines: ColouredLine[]) => void): void {
  post ??= start()
  if (post === 'unavailable') return
  waiting.push(done)
  post(request)
}

export function releaseFence(fence: number): void {
  if (typeof post === 'function') post({ release: fence })
}

function start(): NonNullable<typeof post> {
  try {
    return startWorker({
      onLines: (lines) => waiting.shift()?.(lines),
      onFailure() {
        post = 'unavailable'
        waiting.length = 0
      },
    })
  } catch {
    return 'unavailable'
  }
}

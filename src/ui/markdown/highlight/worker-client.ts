import type { ColouredLine, ColourRequest, Request } from './messages'

let worker: Worker | 'unavailable' | undefined
const waiting: ((lines: ColouredLine[]) => void)[] = []

/** Without a working worker `done` is never called, and the code stays plain. */
export function requestColours(request: ColourRequest, done: (lines: ColouredLine[]) => void): void {
  worker ??= start()
  if (worker === 'unavailable') return
  waiting.push(done)
  worker.postMessage(request)
}

export function releaseFence(fence: number): void {
  if (typeof worker === 'object') worker.postMessage({ release: fence } satisfies Request)
}

function start(): Worker | 'unavailable' {
  try {
    const started = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
    started.addEventListener('message', (event: MessageEvent<ColouredLine[]>) => waiting.shift()?.(event.data))
    started.addEventListener('error', () => {
      started.terminate()
      worker = 'unavailable'
      waiting.length = 0
    })
    return started
  } catch {
    return 'unavailable'
  }
}

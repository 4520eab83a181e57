import type { ColouredLine, Request } from './messages'

export type Listeners = { onLines: (lines: ColouredLine[]) => void; onFailure: () => void }

/** Returns the function that sends a request. The React library's build replaces this module with its own. */
export function startWorker({ onLines, onFailure }: Listeners): (request: Request) => void {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
  worker.addEventListener('message', (event: MessageEvent<ColouredLine[]>) => onLines(event.data))
  worker.addEventListener('error', () => {
    worker.terminate()
    onFailure()
  })
  return (request) => worker.postMessage(request)
}

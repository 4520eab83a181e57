import type { Language } from '../../ui/markdown/highlight/languages'
import type { ColouredLine, Request } from '../../ui/markdown/highlight/messages'
import type { Listeners } from '../../ui/markdown/highlight/start-worker'

async function start({ onLines, onFailure }: Listeners): Promise<Worker> {
  const [{ default: InlineWorker }, { loadGrammar }] = await Promise.all([
    // oxlint-disable-next-line import/default -- Vite makes this export
    import('./worker?worker&inline'),
    import('../../ui/markdown/highlight/grammars'),
  ])
  const worker = new InlineWorker()
  worker.addEventListener('message', async ({ data }: MessageEvent<ColouredLine[] | Language>) =>
    typeof data === 'string' ? worker.postMessage(await loadGrammar(data).catch(() => [])) : onLines(data),
  )
  worker.addEventListener('error', () => {
    worker.terminate()
    onFailure()
  })
  return worker
}

/**
 * Bundlers disagree about a worker file inside a package, but all of them handle `import()`. So the worker's code is
 * a string in a lazy module, and the page imports each grammar for it.
 */
export function startWorker(listeners: Listeners): (request: Request) => void {
  const worker = start(listeners).catch(listeners.onFailure)
  return (request) => void worker.then((started) => started?.postMessage(request))
}

import type { Fetch } from '../backends/backend'
import type { FromEngine, ToEngine } from './engine-worker'
import { fetchThrough } from './port-fetch'

const NOT_LOADED = { code: 'not_started', message: 'A part of Upshot could not be loaded. Reload the page.' }

/** Starts the static build's engine in a worker, so that decoding and storing a stream never hold up the page. */
export function startEngineFetch(): Fetch {
  const page = location.origin + location.pathname
  // Copies of the page under different paths of one origin keep apart.
  const name = `upshot:${new URL('.', page).pathname}`
  const worker = new Worker(new URL('./engine-worker.ts', import.meta.url), { type: 'module' })
  const post = (message: ToEngine, transfer: Transferable[] = []): void => worker.postMessage(message, transfer)

  // A worker has no `localStorage`, and a browser may refuse it to the page too. A connection then lasts for the visit.
  function sendSetting(): void {
    let kept: [string, string][] = []
    try {
      kept = Object.entries<string>(localStorage).filter(([key]) => key.startsWith(`${name}:`))
    } catch {}
    post({ setting: { name, page, kept: new Map(kept) } })
  }
  sendSetting()
  addEventListener('storage', ({ key }) => key?.startsWith(`${name}:`) && sendSetting())

  let mustStay = false
  worker.onmessage = ({ data }: MessageEvent<FromEngine>) => {
    if ('mustStay' in data) mustStay = data.mustStay
    else
      try {
        localStorage.setItem(...data.keep)
      } catch {}
  }
  addEventListener('beforeunload', (event) => mustStay && event.preventDefault())

  let hasFailed = false
  const waiting = new Set<(response: Response) => void>()
  const refusal = (): Response => Response.json(NOT_LOADED, { status: 500 })
  worker.onerror = (event) => {
    // An error that the worker's code throws comes as an `ErrorEvent`, and the worker goes on.
    hasFailed ||= !(event instanceof ErrorEvent)
    if (hasFailed) for (const resolve of waiting) resolve(refusal())
  }
  return (url, init) =>
    new Promise((resolve, reject) => {
      if (hasFailed) return resolve(refusal())
      waiting.add(resolve)
      void fetchThrough((request) => post({ request }, [request.port]), url, init)
        .then(resolve, reject)
        .finally(() => waiting.delete(resolve))
    })
}

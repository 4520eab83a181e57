import type { Problem } from '../engine/api/contract'
import { LIMITS, MB, TOO_LARGE } from '../transcript/limits'

export type EngineFetch = (url: string, init: RequestInit) => Promise<Response>

export type EngineClient = {
  /** Rejects with an error whose message is fit to show, and whose cause is the engine's code. */
  request<Result = void>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Result>
  /** Reads a route's whole response body. It rejects as `request` does. */
  file(path: string): Promise<Blob>
  openFeed(ids: readonly string[], lastEventId: string, signal: AbortSignal): Promise<Response>
}

const BASE = '/api/v1'

/** Measuring the bytes is slow, so it is skipped when the text fits even at three bytes a character. */
const isTooLarge = (body: string): boolean =>
  body.length * 3 > LIMITS.requestMB * MB && new Blob([body]).size > LIMITS.requestMB * MB

export function createEngineClient(fetch: EngineFetch): EngineClient {
  async function send(path: string, init: RequestInit): Promise<Response> {
    const response = await fetch(BASE + path, init).catch(() => {
      throw new Error('Upshot itself cannot be reached. Check that it is still running in its terminal.')
    })
    if (response.ok) return response
    const problem = (await response.json().catch(() => undefined)) as Problem | undefined
    throw new Error(problem?.message ?? `Upshot answered ${response.status}.`, { cause: problem?.code })
  }
  return {
    async request<Result>(method: string, path: string, body?: unknown, signal?: AbortSignal) {
      const isFile = body instanceof Blob
      const headers = { 'content-type': isFile ? 'application/octet-stream' : 'application/json' }
      const init = { method, headers, body: isFile ? body : JSON.stringify(body), signal }
      // The engine refuses in mid-upload, which a browser may report only as a broken connection.
      if (typeof init.body === 'string' && isTooLarge(init.body)) throw new Error(TOO_LARGE)
      return (await (await send(path, init)).json().catch(() => undefined)) as Result
    },
    file: async (path) => (await send(path, {})).blob(),
    openFeed: (ids, lastEventId, signal) =>
      fetch(`${BASE}/feed?open=${ids.map(encodeURIComponent).join(',')}`, {
        headers: lastEventId ? { 'last-event-id': lastEventId } : {},
        signal,
      }),
  }
}

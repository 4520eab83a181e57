import { Agent, type IncomingMessage, request } from 'node:http'
import type { Fetch } from '../backends/backend'
import { bodyOf } from './response-body'

const CONNECT_MS = 10_000
/** Many servers close an idle connection after five seconds, and a request that is sent just then fails. */
const POOL = { keepAlive: true, timeout: 4000 }
const PROBE_AFTER_MS = 60_000
const DEFAULT_HEADERS = { accept: '*/*', 'accept-encoding': 'identity', 'user-agent': 'upshot' }
const WITHOUT_BODY = new Set([204, 205, 304])

function responseOf(message: IncomingMessage): Response {
  const { statusCode: status = 0, headersDistinct } = message
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  )
  const body = bodyOf(message)
  // Some proxies compress whatever the request has asked for.
  const isGzipped = message.headers['content-encoding'] === 'gzip'
  const plain = isGzipped ? body.pipeThrough(new DecompressionStream('gzip')) : body
  return new Response(WITHOUT_BODY.has(status) ? null : plain, { status, headers })
}

/**
 * Node's own `fetch` ends a body after five silent minutes, and a run is silent for as long as an approval waits. It also
 * wakes for each token, which took two thirds of the launcher's time. This one follows no redirect, and sends only text.
 */
export function createPatientFetch(moreHeaders?: () => Record<string, string>): Fetch {
  const plain = new Agent(POOL)
  let secure: Promise<Agent> | undefined
  return async (url, { method, headers: given, body, signal }) => {
    const headers = { ...DEFAULT_HEADERS, ...moreHeaders?.(), ...Object.fromEntries(new Headers(given)) }
    const isSecure = new URL(url).protocol === 'https:'
    const agent = isSecure ? await (secure ??= import('node:https').then((https) => new https.Agent(POOL))) : plain
    signal?.throwIfAborted()
    return new Promise((resolve, reject) => {
      const sent = request(url, { method, headers, agent, timeout: CONNECT_MS })
      let message: IncomingMessage | undefined
      const abort = (): void => void (message ?? sent).destroy(signal?.reason as Error)
      signal?.addEventListener('abort', abort)
      sent.on('close', () => signal?.removeEventListener('abort', abort))
      sent.on('socket', (socket) => socket.setKeepAlive(true, PROBE_AFTER_MS))
      sent.on('timeout', () => sent.socket?.connecting && sent.destroy(new Error('the connection timed out')))
      sent.on('error', reject)
      sent.on('response', (received) => {
        message = received
        try {
          resolve(responseOf(received))
        } catch (error) {
          sent.destroy(error as Error)
        }
      })
      sent.end(body as string | undefined)
    })
  }
}

import { Agent, type IncomingMessage, request } from 'node:http'
import { Duplex } from 'node:stream'
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib'
import type { Fetch } from '../backends/backend'
import { bodyOf } from './response-body'

const CONNECT_MS = 10_000
/** Many servers close an idle connection after five seconds, and a request that is sent just then fails. */
const POOL = { keepAlive: true, timeout: 4000 }
const PROBE_AFTER_MS = 60_000
const DEFAULT_HEADERS = { accept: '*/*', 'accept-encoding': 'identity', 'user-agent': 'upshot' }
const WITHOUT_BODY = new Set([204, 205, 304])
/** As in a browser, a compressed body may be empty or lack its trailer. The protocol notices a run that was cut. */
const unzip = (): Duplex => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH })
const DECOMPRESSORS = new Map<string | undefined, () => Duplex>([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', () => createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })],
])

function responseOf(message: IncomingMessage): Response {
  const { statusCode: status = 0, headersDistinct } = message
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  )
  if (status > 599) throw new Error(`it answered ${status}, which is no HTTP status`)
  const body = bodyOf(message)
  // Some proxies compress whatever the request has asked for.
  const decompress = DECOMPRESSORS.get(message.headers['content-encoding']?.toLowerCase())
  const plain = decompress ? body.pipeThrough(Duplex.toWeb(decompress()) as ReadableWritablePair) : body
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
      sent.on('close', () => {
        signal?.removeEventListener('abort', abort)
        // Node reports neither a response nor an error for an answer that switches protocols.
        if (!message) reject(new Error('other side closed'))
      })
      sent.on('socket', (socket) => {
        socket.setKeepAlive(true, PROBE_AFTER_MS)
        const stopTimeout = (): void => void socket.setTimeout(0)
        if (sent.reusedSocket) stopTimeout()
        else socket.once(isSecure ? 'secureConnect' : 'connect', stopTimeout)
      })
      sent.on('timeout', () => sent.destroy(new Error('the connection timed out')))
      sent.on('error', reject)
      sent.on('response', (received) => {
        message = received
        try {
          resolve(responseOf(received))
        } catch (error) {
          sent.destroy(error as Error)
        }
      })
      // Node would send the body of a DELETE with no length.
      if (body) sent.setHeader('content-length', Buffer.byteLength(body as string))
      sent.end(body as string | undefined)
    })
  }
}

import { type IncomingMessage, type ServerResponse, request as send } from 'node:http'
import { pipeline } from 'node:stream'
import type { Identity } from './auth/identity'
import type { Replica, TeamStorage } from './storage/team-storage'

const CHECK_MS = 250
const SECRET_HEADER = 'upshot-replica-secret'
const IDENTITY_HEADER = 'upshot-identity'
/** The person's own credentials have been checked here, and go no further. */
const PASSED_ON = ['accept', 'content-length', 'content-type', 'last-event-id', 'transfer-encoding']

/** The identity that another replica has checked, if the request proves that it comes from one. */
export function forwardedIdentity({ headers }: IncomingMessage, storage: TeamStorage): Identity | undefined {
  const [secret, identity] = [headers[SECRET_HEADER], headers[IDENTITY_HEADER]]
  const isProven = typeof secret === 'string' && typeof identity === 'string' && storage.isOwnSecret(secret)
  return isProven ? (JSON.parse(identity) as Identity) : undefined
}

/**
 * Passes a request on to the replica that holds the person's engine. The body is sent only once that replica has agreed to
 * take it, so `refused` means that the request can be sent elsewhere. `broken` means that it may have had its effect.
 */
export function forward(
  request: IncomingMessage,
  response: ServerResponse,
  identity: Identity,
  replica: Replica,
  storage: TeamStorage,
): Promise<'answered' | 'refused' | 'broken'> {
  const own = Object.fromEntries(
    PASSED_ON.flatMap((name) => (request.headers[name] ? [[name, request.headers[name]]] : [])),
  )
  const headers = {
    ...own,
    expect: '100-continue',
    [SECRET_HEADER]: replica.secret,
    [IDENTITY_HEADER]: JSON.stringify(identity),
  }
  const onward = send(replica.address, { method: request.method, path: request.url, headers, agent: false })
  // A replica that is paused keeps its connections open, and answers none of them.
  const watch = setInterval(() => storage.isAlive(replica) || onward.destroy(), CHECK_MS)
  const leave = (): void => void onward.destroy()
  response.on('close', leave)
  let isTaken = false
  return new Promise((resolve) => {
    onward.on('continue', () => {
      isTaken = true
      request.pipe(onward)
    })
    onward.on('response', (answer) => {
      if (!isTaken) return leave()
      const { connection, 'keep-alive': _, ...kept } = answer.headers
      response.writeHead(answer.statusCode ?? 502, kept).flushHeaders()
      pipeline(answer, response, () => {})
      resolve('answered')
    })
    onward.on('error', () => {})
    onward.on('close', () => {
      clearInterval(watch)
      response.off('close', leave)
      resolve(isTaken ? 'broken' : 'refused')
    })
  })
}

import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { ApiError } from '../engine/api/api-error'
import { crossSiteRefusalOf, SAFE_HEADERS } from '../launcher/guard'
import { answer, listenerFor } from '../launcher/listen'
import { stripPrefix } from '../launcher/public-url'
import { authenticate, type Identity } from './auth/identity'
import type { OpenResponses } from './auth/open-responses'
import type { Engines, Seat } from './engines/engines'
import { forward, forwardedIdentity } from './forward'
import { kindOf, log } from './log'
import { personId } from './people'
import { teamRoutes } from './routes/team-routes'
import type { TeamStorage } from './storage/team-storage'
import type { TeamConfig } from './team-config'

const RETRY_MS = 100
const SEEN_EVERY_MS = 3_600_000

export type GatewayParts = {
  config: TeamConfig
  storage: TeamStorage
  engines: Engines
  responses: OpenResponses
  page: RequestListener
  signIn?: RequestListener
  isDraining(): boolean
}

function moving(): ApiError {
  return new ApiError(503, 'moving', 'Your conversations are moving to another server. Try again in a moment.')
}

/** The first stop of every request. It checks who is asking, and takes the request to their engine, here or on another replica. */
export function createGateway(parts: GatewayParts): RequestListener {
  const {
    config: { team },
    storage,
    engines,
    responses,
  } = parts
  const app = teamRoutes({ config: parts.config, storage, checkOpenResponses: () => responses.check() })
  const seenAt = new WeakMap<Seat, number>()

  /** An id in a path could be anything, so the log has only the words that are part of a route. */
  function routeOf(seat: Seat, url: string): string {
    const known = [...seat.engine.routes, ...app.routes].map(({ path }) => `${path}/`).join('')
    return url
      .replace(/\?.*/, '')
      .replace(/[^/]+/g, (word) => (/^[a-z\d.-]+$/.test(word) && known.includes(`/${word}/`) ? word : '*'))
  }

  async function serveHere(
    request: IncomingMessage,
    response: ServerResponse,
    identity: Identity,
    seat: Seat,
  ): Promise<void> {
    const [{ email }, startedAt] = [identity, Date.now()]
    const end = (): void => {
      if (!response.writableEnded) response.destroy()
    }
    if (response.destroyed) return
    seat.open++
    seat.ended.addEventListener('abort', end)
    response.on('close', () => {
      seat.open--
      seat.usedAt = Date.now()
      seat.ended.removeEventListener('abort', end)
      const about = { method: request.method, route: routeOf(seat, request.url ?? ''), status: response.statusCode }
      log('info', 'request', { ...about, ms: Date.now() - startedAt, person: personId(email) })
    })
    if (startedAt - (seenAt.get(seat) ?? 0) > SEEN_EVERY_MS) {
      await storage.records.put({ kind: 'person', key: email, person: email, value: { lastSeenAt: startedAt } })
      seenAt.set(seat, startedAt)
    }
    response.setHeader('cache-control', 'no-store')
    if (request.headers.expect) response.writeContinue()
    listenerFor((web) => app.fetch(web, { identity, seat }))(request, response)
  }

  async function serveApi(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const forwarded = forwardedIdentity(request, storage)
    const identity = forwarded ?? (await authenticate(request, team, storage.records))
    if (!forwarded) responses.add(response, identity)
    // A dead replica's lease must expire first, and after an outage of the database the wait is twice as long.
    for (const deadline = Date.now() + 2 * team.failoverMs + 2000; !response.destroyed; await sleep(RETRY_MS)) {
      const found = await engines.locate(identity.email)
      if (found && 'seat' in found) return serveHere(request, response, identity, found.seat)
      const outcome =
        found && !forwarded ? await forward(request, response, identity, found.replica, storage) : 'refused'
      if (outcome === 'answered') return
      engines.forgetHolder(identity.email)
      if (forwarded || outcome === 'broken' || Date.now() > deadline || (!found && parts.isDraining())) throw moving()
    }
  }

  return (request, response) => {
    response.setHeaders(new Map(Object.entries(SAFE_HEADERS)))
    if (stripPrefix(request, response, team.url)) return
    const { url = '', headers } = request
    const isReady = storage.isReady() && !parts.isDraining()
    const hosts = [headers.host, headers['x-forwarded-host']].flatMap((host) => [
      `http://${String(host)}`,
      `https://${String(host)}`,
    ])
    const message = crossSiteRefusalOf(request, team.url ? [team.url.origin] : hosts)
    if (url === '/healthz') answer(response, 200, { status: 'ok' })
    else if (url === '/readyz')
      answer(response, isReady ? 200 : 503, {
        status: isReady ? 'ok' : parts.isDraining() ? 'draining' : 'storage_away',
      })
    else if (message) answer(response, 403, { code: 'forbidden', message })
    else if (url.startsWith('/auth/') && parts.signIn) parts.signIn(request, response)
    else if (!url.startsWith('/api/')) parts.page(request, response)
    else
      serveApi(request, response).catch((error: unknown) => {
        const { status, code, message: text } = error instanceof ApiError ? error : moving()
        log(error instanceof ApiError ? 'info' : 'error', 'request_refused', { status, reason: kindOf(error) })
        if (response.headersSent) response.destroy()
        else
          answer(response, status, {
            code,
            message: text,
            ...(status === 401 && { canSignIn: parts.signIn !== undefined }),
          })
      })
  }
}

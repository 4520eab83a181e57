import { Hono, type MiddlewareHandler } from 'hono'
import { HTTPException } from 'hono/http-exception'
import { systemClock } from '../clock'
import { CONFIGS } from '../configs'
import { randomId } from '../random-id'
import { SCENARIOS } from '../scenarios/catalog'
import { agentRoutes } from './agent-routes'
import type { Host, Settings } from './host'
import { refuse } from './http'
import { runRoutes } from './run-routes'
import { sessionRoutes } from './session-routes'

export type MockAgentOptions = Partial<Settings>
export type MockAgent = { readonly fetch: (request: Request) => Promise<Response> }

const MAX_BODY_BYTES = 1024 * 1024

/** A scripted `docker agent serve api`. Like the real one, it sends no CORS headers. */
export function createMockAgent({
  scenarios = SCENARIOS,
  configs = CONFIGS,
  speed = 1,
  token,
  shape = 'july',
  keepsAnySession = false,
  clock = systemClock,
  newId = randomId,
}: MockAgentOptions = {}): MockAgent {
  const host: Host = { scenarios, configs, speed, shape, keepsAnySession, clock, newId, sessions: new Map() }
  const app = new Hono()

  if (shape !== 'march') app.use(limitBody)
  app.get('/health', (c) => c.json({ status: 'ok', version: '' }))
  if (token) app.use(requireToken(token))
  app.options('/api/*', (c) => c.body(null, 204))
  app.get('/api/ping', (c) => c.json({ status: 'ok' }))
  app.route('/api/agents', agentRoutes(configs))
  app.route('/api/sessions', sessionRoutes(host))
  app.route('/api/sessions', runRoutes(host))
  app.notFound((c) => c.json({ message: 'Not Found' }, 404))
  app.onError((error, c) => c.json({ message: error.message }, error instanceof HTTPException ? error.status : 500))

  return { fetch: async (request) => app.fetch(request) }
}

const limitBody: MiddlewareHandler = async (c, next) => {
  const hasBody = c.req.method === 'POST' || c.req.method === 'PATCH'
  const size = Number(c.req.header('content-length') ?? (hasBody ? (await c.req.arrayBuffer()).byteLength : 0))
  if (size > MAX_BODY_BYTES) refuse(413, 'Request Entity Too Large')
  await next()
}

function requireToken(token: string): MiddlewareHandler {
  return async (c, next) => {
    const header = c.req.header('authorization') ?? refuse(401, 'missing Authorization header')
    if (header !== `Bearer ${token}`) refuse(401, 'invalid token')
    await next()
  }
}

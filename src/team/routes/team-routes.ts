import { type Context, Hono } from 'hono'
import { ApiError } from '../../engine/api/api-error'
import { kindOf, log } from '../log'
import { accountRoutes } from './account-routes'
import { adminRoutes } from './admin-routes'
import type { TeamEnv, TeamServices } from './route-context'
import { shareRoutes } from './share-routes'

/** The requests that add to a person's storage. */
const ADDS_DATA = /^\/api\/v1\/(imports|conversations(\/[^/]+\/(prompts|queue|forks|steers))?)$/

async function toEngine(c: Context<TeamEnv>): Promise<Response> {
  const { engine, quota } = c.env.seat
  if (c.req.method === 'POST' && ADDS_DATA.test(c.req.path))
    await quota.requireRoom(Number(c.req.header('content-length') ?? 0))
  return engine.fetch(c.req.raw)
}

/** The routes of a signed-in person: the team's own, and then those of their engine. */
export function teamRoutes(services: TeamServices): Hono<TeamEnv> {
  const api = new Hono<TeamEnv>()
    .route('/', accountRoutes(services))
    .route('/', shareRoutes(services))
    .route('/team', adminRoutes(services))
  return new Hono<TeamEnv>()
    .use(async (c, next) => {
      const { quota, open } = c.env.seat
      // Someone who has reached a limit must still be able to end a run or a session.
      if (!/\/(stop|sign-out)$/.test(c.req.path)) quota.countRequest(open)
      await next()
    })
    .route('/api/v1', api)
    .all('*', toEngine)
    .onError((error, c) => {
      if (error instanceof ApiError)
        return c.json(
          { code: error.code, message: error.message },
          error.status,
          error.status === 429 ? { 'retry-after': '1' } : {},
        )
      log('error', 'request_failed', { error: kindOf(error) })
      return c.json({ code: 'error', message: 'Upshot failed. Its log has the kind of error.' }, 500)
    })
}

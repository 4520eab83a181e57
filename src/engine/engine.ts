import { Hono } from 'hono'
import { BackendError } from '../backends/backend'
import { PROTOCOLS } from '../backends/protocols'
import { ApiError, problemOf } from './api/api-error'
import { Connections, type KnownBackend, type OpenBackend } from './connections/connections'
import { Changes } from './conversation/changes'
import { Registry } from './conversation/registry'
import type { Services } from './conversation/services'
import type { Hook } from './hooks/hook'
import { HookRunner } from './hooks/hook-runner'
import { auditRoutes } from './http/audit-routes'
import { backendRoutes, type Listeners } from './http/backend-routes'
import { conversationRoutes } from './http/conversation-routes'
import { openFeed } from './http/feed'
import { createFeedSource } from './http/feed-source'
import { libraryRoutes } from './http/library-routes'
import { Search } from './library/search/search'
import { Trash } from './library/trash'
import { Secrets } from './redaction/secrets'

export type EngineOptions = Listeners &
  Pick<Services, 'store' | 'audit' | 'host' | 'now' | 'newId' | 'trustsFolder' | 'keepsEachDelta'> & {
    hooks?: readonly Hook[]
    /** The values to mask in every conversation. */
    credentials?: readonly string[]
    /** The engine's access token. No model is given it, so it is masked only in whole texts. */
    token?: string
    /** The first is where new conversations go. */
    connections: readonly [KnownBackend, ...KnownBackend[]]
    openBackend: OpenBackend
  }

export type Engine = {
  fetch(request: Request): Promise<Response>
  /** How many conversations have a run or its hooks under way. */
  liveRuns(): number
  /** Whether anything that has been shown is not stored. */
  hasUnsaved(): boolean
  /** Ends the live runs and finishes writing the logs. */
  close(): Promise<void>
}

/** It checks no Host or Origin: a host that puts it on a socket must. docs/engine.md lists the routes. */
export function createEngine(options: EngineOptions): Engine {
  const changes = new Changes(options.now())
  const connections = new Connections(options.connections, options.openBackend, () => changes.listChanged('backends'))
  const hooks = new HookRunner(options.hooks ?? [], () => changes.notify())
  const [credentials, token] = [new Secrets(options.credentials), new Secrets(options.token ? [options.token] : [])]
  const mask = <Value>(value: Value): Value => token.hide(credentials.hide(value))
  const services = { ...options, connections, hooks, changes, credentials, mask }
  const registry = new Registry(services)
  const search = new Search(services, registry)
  const trash = new Trash(services, registry, (id) => search.erase(id))
  const feedSource = createFeedSource(services, registry)
  const recovered = registry
    .recoverAll()
    .then(() => trash.sweep())
    .catch(() => {})
  void recovered.then(() => registry.migrateAll()).catch(() => {})

  const app = new Hono()
    .basePath('/api/v1')
    .route('/audit', auditRoutes(options.audit))
    .get('/host', (c) => c.json({ ...options.host, protocols: PROTOCOLS }))
    .route('/', backendRoutes(services, registry))
    .route('/conversations', conversationRoutes(services, registry))
    .route('/', libraryRoutes(services, registry, trash, search))
    .get('/feed', (c) => {
      const ids = c.req.query('open')?.split(',').filter(Boolean) ?? []
      const headers = { 'content-type': 'text/event-stream', 'cache-control': 'no-store', 'x-accel-buffering': 'no' }
      return c.body(openFeed(feedSource, ids, c.req.header('last-event-id') ?? ''), 200, headers)
    })
    .notFound((c) => c.json({ code: 'not_found', message: `There is no route ${c.req.method} ${c.req.path}.` }, 404))
    .onError((error, c) => {
      const status = error instanceof ApiError ? error.status : error instanceof BackendError ? 502 : 500
      return c.json(mask(problemOf(error)), status)
    })

  return {
    fetch: async (request) => app.fetch(request),
    liveRuns: () => registry.inMemory().filter(({ isBusy }) => isBusy).length,
    hasUnsaved: () => registry.inMemory().some(({ log }) => log.isUnsaved),
    async close() {
      await recovered
      await trash.close()
      await registry.close()
      await connections.close()
    },
  }
}

import { Hono } from 'hono'
import { BackendError } from '../backends/backend'
import { PROTOCOLS } from '../backends/protocols'
import { ApiError, problemOf } from './api/api-error'
import type { RuleLists } from './api/contract'
import type { Disk } from './approvals/path-patterns'
import { NO_RULES, Permissions } from './approvals/permissions'
import { Connections, type KnownBackend, type OpenBackend } from './connections/connections'
import type { Listeners } from './connections/remembered'
import { Changes } from './conversation/changes'
import { Registry } from './conversation/registry'
import type { Services } from './conversation/services'
import type { Hook } from './hooks/hook'
import { HookRunner } from './hooks/hook-runner'
import { auditRoutes } from './http/audit-routes'
import { backendRoutes } from './http/backend-routes'
import { conversationRoutes } from './http/conversation-routes'
import { openFeed } from './http/feed'
import { createFeedSource } from './http/feed-source'
import { libraryRoutes } from './http/library-routes'
import { projectRoutes } from './http/project-routes'
import { ruleRoutes } from './http/rule-routes'
import { type OneRun, type RunResult, runOnce } from './library/run-once'
import { Search } from './library/search/search'
import { Trash } from './library/trash'
import { ChangeTracker } from './projects/change-tracker'
import type { Workspace } from './projects/workspace'
import { Secrets } from './redaction/secrets'

export type EngineOptions = Listeners &
  Pick<
    Services,
    | 'store'
    | 'audit'
    | 'host'
    | 'now'
    | 'newId'
    | 'trustsFolder'
    | 'keepsEachDelta'
    | 'tracing'
    | 'searchStore'
    | 'admit'
    | 'distrustsImports'
  > & {
    hooks?: readonly Hook[]
    /** The approval rules of the configuration. */
    rules?: RuleLists
    /** Lets rules follow paths. Without it, no rule allows a call by its path. */
    disk?: Disk
    /** Turns on snapshots, review, revert, and the completion of folders and files. */
    workspace?: Workspace
    /** The values to mask in every conversation. */
    credentials?: readonly string[]
    /** The engine's access token. No model is given it, so it is masked only in whole texts. */
    token?: string
    /** The first is where new conversations go. */
    connections: readonly [KnownBackend, ...KnownBackend[]]
    openBackend: OpenBackend
  }

/** What a script brings for its own run, in place of what the engine was started with. */
export type Guest = Pick<EngineOptions, 'hooks' | 'rules' | 'disk' | 'credentials' | 'tracing'> & {
  backend: KnownBackend
  cwd: string
}

export type Engine = {
  fetch(request: Request): Promise<Response>
  /** No route leads here, since a guest can name commands to start. */
  runOnce(guest: Guest, run: OneRun): Promise<RunResult>
  /** How many conversations have a run or its hooks under way. */
  liveRuns(): number
  /** How many of those runs `close` would leave going at their backends, for the next engine to rejoin. */
  rejoinableRuns(): number
  /** Does what Stop does, in every conversation that has a run. */
  stopRuns(): Promise<void>
  /** Whether a run is live, or a deleted conversation is still to be erased. */
  hasWork(): boolean
  /** Every route, so that a test can insist on covering them all. */
  routes: readonly { method: string; path: string }[]
  /** Ends its hooks, agents and timers, and logs nothing. For an engine whose store has passed to another. */
  abandon(): void
  /** Whether anything that has been shown is not stored. */
  hasUnsaved(): boolean
  /** Ends the live runs that cannot be rejoined, and finishes writing the logs. */
  close(): Promise<void>
}

/** It checks no Host or Origin: a host that puts it on a socket must. docs/engine.md lists the routes. */
export function createEngine(options: EngineOptions): Engine {
  const changes = new Changes(options.now())
  const connections = new Connections(options.connections, options.openBackend, () => changes.listChanged('backends'))
  const hooks = new HookRunner(options.hooks ?? [], () => changes.notify())
  const [credentials, token] = [new Secrets(options.credentials), new Secrets(options.token ? [options.token] : [])]
  const mask = <Value>(value: Value): Value => token.hide(credentials.hide(value))
  const permissions = new Permissions(options.rules ?? NO_RULES, options.store, options.disk)
  const tracker = options.workspace && new ChangeTracker(options.workspace, options.store)
  const services = {
    ...options,
    tracing: options.tracing,
    tracker,
    connections,
    hooks,
    permissions,
    changes,
    credentials,
    mask,
  }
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
    .route('/rules', ruleRoutes(services, registry))
    .get('/host', (c) => c.json({ ...options.host, protocols: PROTOCOLS, seesFolders: tracker && true }))
    .route('/', backendRoutes(services, registry))
    .route('/conversations', conversationRoutes(services, registry))
    .route('/', projectRoutes(services, registry))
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

  async function runAsGuest(guest: Guest, run: OneRun): Promise<RunResult> {
    const own = new Connections([guest.backend], options.openBackend, () => {})
    credentials.add(guest.credentials ?? [])
    const borrowed = {
      ...services,
      connections: own,
      hooks: hooks.with(guest.hooks ?? []),
      permissions: permissions.with(guest.rules ?? NO_RULES, guest.disk),
      tracing: guest.tracing ?? options.tracing,
      host: { ...options.host, cwd: guest.cwd },
    }
    try {
      await recovered
      const result = await runOnce(borrowed, registry, run)
      // The engine's own agent may hold this session as it was before the run.
      const { backend = '', sessionId = '' } = registry.catalog.get(result.conversationId) ?? {}
      if (run.conversationId !== undefined && connections.inUse().includes(backend))
        void connections
          .use(backend)
          .then((it) => it.backend.release?.(sessionId))
          .catch(() => {})
      return result
    } catch (error) {
      const { code, message } = mask(problemOf(error))
      throw error instanceof ApiError ? new ApiError(error.status, code, message) : new BackendError(code, message)
    } finally {
      await own.close()
    }
  }

  return {
    fetch: async (request) => app.fetch(request),
    runOnce: runAsGuest,
    liveRuns: () => registry.inMemory().filter(({ isBusy }) => isBusy).length,
    rejoinableRuns: () => registry.inMemory().filter(({ outlivesShutdown }) => outlivesShutdown).length,
    async stopRuns() {
      const busy = registry.inMemory().filter(({ isBusy }) => isBusy)
      await Promise.allSettled(busy.map((it) => it.command({ type: 'stop', end: { kind: 'cancelled' } })))
    },
    hasWork: () =>
      registry.inMemory().some(({ isBusy }) => isBusy) || registry.catalog.known().some(({ deletedAt }) => deletedAt),
    routes: app.routes,
    abandon() {
      registry.abandon()
      hooks.close()
      void trash.close()
      void connections.close()
    },
    hasUnsaved: () => registry.inMemory().some(({ log }) => log.isUnsaved),
    async close() {
      await recovered
      await trash.close()
      await registry.close()
      await connections.close()
    },
  }
}

import { Hono } from 'hono'
import { BackendError } from '../backends/backend'
import { PROTOCOLS } from '../backends/protocols'
import { auditRoutes } from './audit/routes'
import type { AuditStore } from './audit/store'
import { backendRoutes, type Listeners } from './backend-routes'
import { Changes } from './changes'
import { Connections, type KnownBackend, type OpenBackend } from './connections'
import type { HostInfo } from './contract'
import { conversationRoutes } from './conversation-routes'
import { Conversations } from './conversations'
import { type FeedSource, openFeed } from './feed'
import type { Hook } from './hooks/hook'
import { libraryRoutes } from './library-routes'
import type { LogStore } from './log'
import { readTail } from './log-tail'
import { CLOSED_MIDWAY } from './mend'
import { OtherClients } from './other-clients'
import { problemOf, Refusal } from './refusal'
import { Runs } from './runs'
import { Secrets } from './secrets'
import type { Services } from './services'
import { Trash } from './trash'

export type EngineOptions = Listeners &
  Pick<Services, 'trustsFolder'> & {
    store: LogStore
    audit: AuditStore
    hooks?: readonly Hook[]
    /** The values to mask in every conversation. */
    credentials?: readonly string[]
    /** What opens this engine. No model is given it, so no stream is held back for it. */
    token?: string
    /** The first is where new conversations go. */
    connections: readonly [KnownBackend, ...KnownBackend[]]
    openBackend: OpenBackend
    now: () => number
    newId: () => string
    host: HostInfo
    /** Logs deltas one by one, as a recording that will be stepped through needs. */
    keepsEachDelta?: boolean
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
  const { audit, host } = options
  const changes = new Changes(options.now())
  const connections = new Connections(options.connections, options.openBackend, () => changes.listChanged('backends'))
  const [credentials, token] = [new Secrets(options.credentials), new Secrets(options.token ? [options.token] : [])]
  const mask = <Value>(value: Value): Value => token.hide(credentials.hide(value))
  const services = { ...options, connections, changes, credentials, mask }
  const conversations = new Conversations(services)
  const runs = new Runs(services, conversations)

  const others = new OtherClients(changes, (id) => runs.isLive(id))
  const trash = new Trash(conversations, runs, options.now)
  const recovered = conversations
    .recover()
    .then(() => trash.sweep())
    .catch(() => {})

  const source: FeedSource = {
    changes,
    status: () => ({
      type: 'status',
      running: { ...others.statuses(), ...conversations.statuses(), ...runs.statuses() },
      attention: runs.attention(conversations.catalog.attention()),
      revisions: changes.revisions,
    }),
    tail: (id) => readTail(options.store, id),
    async open(id, signal) {
      const conversation = await conversations.open(id)
      const unpin = conversation.pin()
      if (signal.aborted) unpin()
      signal.addEventListener('abort', unpin)
      conversations
        .connectionOf(conversation)
        .then(({ backend }) => others.watch(conversation, backend, signal))
        .catch(() => {})
        .finally(conversation.pin())
      return conversation
    },
  }

  const app = new Hono()
    .basePath('/api/v1')

    .route('/audit', auditRoutes(audit))
    .get('/host', (c) => c.json({ ...host, protocols: PROTOCOLS }))
    .route('/', backendRoutes(services, conversations))
    .route('/conversations', conversationRoutes(services, conversations, runs))
    .route('/', libraryRoutes(services, conversations, trash))
    .get('/feed', (c) => {
      const ids = c.req.query('open')?.split(',').filter(Boolean) ?? []
      const headers = { 'content-type': 'text/event-stream', 'cache-control': 'no-store', 'x-accel-buffering': 'no' }
      return c.body(openFeed(source, ids, c.req.header('last-event-id') ?? ''), 200, headers)
    })
    .notFound((c) => c.json({ code: 'not_found', message: `There is no route ${c.req.method} ${c.req.path}.` }, 404))
    .onError((error, c) => {
      const status = error instanceof Refusal ? error.status : error instanceof BackendError ? 502 : 500
      return c.json(mask(problemOf(error)), status)
    })

  return {
    fetch: async (request) => app.fetch(request),
    liveRuns: () => runs.size,
    hasUnsaved: () => conversations.unsaved.size > 0,
    async close() {
      await recovered
      await trash.close()
      await runs.close(CLOSED_MIDWAY)
      await conversations.close()
      await connections.close()
    },
  }
}

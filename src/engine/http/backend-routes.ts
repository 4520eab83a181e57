import { type Context, Hono } from 'hono'
import * as v from 'valibot'
import type { Backend, Offer } from '../../backends/backend'
import { PROTOCOL_IDS } from '../../backends/protocols'
import { maskable } from '../../backends/secrets'
import { ApiError } from '../api/api-error'
import type { Listeners } from '../connections/remembered'
import { listSessions } from '../conversation/backend-sessions'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import { isDeleted, summarise } from '../storage/header'
import { bodyOf } from './request-body'

const optional = v.optional(v.string())
const Choose = v.union([
  v.object({
    url: v.string(),
    token: optional,
    protocol: v.optional(v.picklist(PROTOCOL_IDS)),
    mustBeProven: v.optional(v.boolean()),
  }),
  v.object({ id: v.string() }),
])
const NOTHING: Offer = { settings: [], commands: [] }

/** Each read is about the current backend, unless `id` in its query names another. */
export function backendRoutes(
  { connections, host, credentials, mask, onConnected, onSelected, onRemoved }: Services & Listeners,
  registry: Registry,
): Hono {
  /** A login opens a browser on the agent's machine, and holds for everyone who uses that agent. */
  async function loginBackend(c: Context): Promise<Backend> {
    if (!host.canConnect) throw new ApiError(403, 'forbidden', 'Log the agent in on the machine that it runs on.')
    return (await connections.use(c.req.query('id'))).backend
  }

  return new Hono()
    .get('/backends', (c) => c.json(connections.list()))
    .get('/backend', async (c) => c.json(await connections.info(c.req.query('id'))))
    .put('/backend', async (c) => {
      const choice = await bodyOf(c, Choose)
      if ('url' in choice && !host.canConnect)
        throw new ApiError(
          403,
          'forbidden',
          'This Upshot listens beyond loopback, so it reaches only the backends that it was started with.',
        )
      // Only the full form says `mustBeProven`, and only there does no protocol mean that it is to be detected.
      if ('url' in choice && choice.mustBeProven === undefined)
        choice.protocol ??= connections.chosenProtocolOf(choice.url)
      const id = 'id' in choice ? choice.id : await connections.connect(choice, c.req.raw.signal)
      connections.select(id)
      onSelected?.(id)
      const info = await connections.info(id)
      if ('url' in choice) {
        credentials.add(maskable([choice.token ?? '']))
        onConnected?.({
          url: info.address ?? choice.url,
          protocol: choice.protocol,
          hadToken: Boolean(choice.token?.trim()) || undefined,
        })
      }
      return c.json(info)
    })
    .delete('/backend', async (c) => {
      const id = c.req.query('id') ?? connections.currentId
      connections.remove(id)
      onRemoved?.(id)
      return c.json(await connections.info())
    })
    .get('/backend/agents', async (c) => {
      const { backend } = await connections.use(c.req.query('id'))
      // Either way, its failure says why the backend cannot be used.
      return c.json((await (backend.agents?.() ?? connections.check(backend))) ?? [])
    })
    .get('/backend/logins', async (c) => c.json((await (await loginBackend(c)).logins?.()) ?? []))
    .post('/backend/logins', async (c) => {
      const backend = await loginBackend(c)
      const { method } = await bodyOf(c, v.object({ method: v.string() }))
      if (!backend.logIn) throw new ApiError(409, 'no_login', 'This backend has no way to log in.')
      return c.json(await backend.logIn(method))
    })
    .get('/backend/offer', async (c) => {
      const { id, conversation, agent, cwd } = c.req.query()
      const header = conversation ? (await registry.open(conversation)).header : undefined
      const { backend } = await connections.use(header?.backend ?? id)
      // Asking about a session opens it, in a folder.
      const sessionId =
        header?.isSessionLost || (header?.unconfirmedCwd && backend.runsHere) ? undefined : header?.sessionId
      const about = { sessionId, agent: header?.agent ?? agent, cwd: header?.cwd ?? cwd }
      return c.json((await backend.offer?.({ ...about, settings: header?.settings })) ?? NOTHING)
    })
    .get('/backend/conversations', async (c) => {
      const { catalog } = registry
      const listed = await listSessions(await connections.use(c.req.query('id')), catalog)
      return c.json(listed.filter(({ id }) => !isDeleted(catalog.get(id))).map((header) => mask(summarise(header))))
    })
}

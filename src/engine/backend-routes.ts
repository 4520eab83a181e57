import { Hono } from 'hono'
import * as v from 'valibot'
import type { Offer } from '../backends/backend'
import { PROTOCOL_IDS } from '../backends/protocols'
import { maskable } from '../backends/secrets'
import type { Connect } from './contract'
import type { Conversations } from './conversations'
import { Refusal } from './refusal'
import { bodyOf } from './request-body'
import type { Services } from './services'

const optional = v.optional(v.string())
const Choose = v.union([
  v.object({ url: v.string(), token: optional, protocol: v.optional(v.picklist(PROTOCOL_IDS)) }),
  v.object({ id: v.string() }),
])
const NOTHING: Offer = { settings: [], commands: [] }

export type Listeners = {
  onConnected?: (backend: Omit<Connect, 'token'>) => void
  onSelected?: (id: string) => void
}

/** Each read is about the current backend, unless `id` in its query names another. */
export function backendRoutes(
  { connections, host, credentials, onConnected, onSelected }: Services & Listeners,
  conversations: Conversations,
): Hono {
  return new Hono()
    .get('/backends', (c) => c.json(connections.list()))
    .get('/backend', async (c) => c.json(await connections.info(c.req.query('id'))))
    .put('/backend', async (c) => {
      const choice = await bodyOf(c, Choose)
      if ('url' in choice && !host.canConnect)
        throw new Refusal(
          403,
          'forbidden',
          'This Upshot listens beyond loopback, so it reaches only the backends that it was started with.',
        )
      const id = 'id' in choice ? choice.id : await connections.connect(choice)
      connections.select(id)
      onSelected?.(id)
      const info = await connections.info(id)
      if ('url' in choice) {
        credentials.add(maskable([choice.token ?? '']))
        onConnected?.({ url: info.address ?? choice.url, protocol: choice.protocol })
      }
      return c.json(info)
    })
    .get('/backend/agents', async (c) => {
      const { backend } = await connections.use(c.req.query('id'))
      // Either way, its failure says why the backend cannot be used.
      return c.json((await (backend.agents?.() ?? backend.check())) ?? [])
    })
    .get('/backend/offer', async (c) => {
      const { id, conversation, agent, cwd } = c.req.query()
      const header = conversation ? (await conversations.open(conversation)).header : undefined
      const { backend } = await connections.use(header?.backend ?? id)
      // Asking about a session opens it, in a folder.
      const sessionId = header?.unconfirmedCwd && backend.runsHere ? undefined : header?.sessionId
      const about = { sessionId, agent: header?.agent ?? agent, cwd: header?.cwd ?? cwd }
      return c.json((await backend.offer?.({ ...about, settings: header?.settings })) ?? NOTHING)
    })
    .get('/backend/conversations', async (c) => c.json(await conversations.catalog.onBackend(c.req.query('id'))))
}

import type { NewConversation } from '../api/contract'
import type { Connection } from '../connections/connections'
import type { Conversation } from '../conversation/conversation'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import { headerFor, titleFrom } from '../storage/header'
import type { Header } from '../storage/log-format'

type Session = { id: string; title: string; cwd?: string }

/**
 * The header for a session that the backend has just made. An agent may number its sessions from 1 at each start. The
 * new session then gets another id here, and the conversation that had its number is kept from writing into it.
 */
export async function headerForNew(
  { now, newId }: Services,
  registry: Registry,
  connection: Connection,
  session: Session,
): Promise<Header> {
  const header = headerFor(connection.id, connection.backend.protocol, { ...session, createdAt: now() })
  const earlier = (await registry.catalog.all()).filter(
    (it) => it.backend === connection.id && it.sessionId === session.id && !it.isSessionLost,
  )
  for (const { id } of earlier) {
    const conversation = await registry.openEvenIfDeleted(id)
    await conversation.edit(() => conversation.log.update({ isSessionLost: true }))
  }
  return registry.hasId(header.id) ? { ...header, id: newId() } : header
}

/** For a first prompt. A prompt whose key has been seen gets the conversation that it began. */
export async function createConversation(
  services: Services,
  registry: Registry,
  { text, agent, cwd, key, backend }: NewConversation,
  signal: AbortSignal,
): Promise<Conversation> {
  const begun = key === undefined ? undefined : (await registry.catalog.all()).find((header) => header.key === key)
  if (begun) return registry.open(begun.id)
  registry.admit()
  const connection = await services.connections.use(backend)
  const title = titleFrom(services.mask(text))
  const session = (await connection.backend.create?.({ title, cwd: cwd || undefined }, signal)) ?? {
    id: services.newId(),
  }
  signal.throwIfAborted()
  return registry.add({ ...(await headerForNew(services, registry, connection, { ...session, title })), agent, key })
}

import type { NewConversation } from './contract'
import type { Conversation } from './conversation'
import type { Conversations } from './conversations'
import { canFork, pastOf } from './fork'
import { forkTitle, headerFor, isDeleted, requireConfirmedCwd, SAFE_ID, titleFrom, withCwdUnconfirmed } from './header'
import type { Header, LogRecord } from './log'
import { Refusal } from './refusal'
import type { Services } from './services'

/** Their backends hold the history, so a conversation cannot go on under another session's id. Empty is unknown. */
const KEEP_SESSIONS = new Set(['docker-agent', 'acp', ''])

async function filled(adding: Promise<Conversation>, records: readonly LogRecord[]): Promise<Conversation> {
  const conversation = await adding
  await conversation.edit(() => records.forEach((record) => conversation.record(record)))
  return conversation
}

/** For a first prompt. One whose key has been seen gets the conversation that it began. */
export async function createConversation(
  { connections, now, newId, mask }: Services,
  conversations: Conversations,
  { text, agent, cwd, key, backend }: NewConversation,
  signal: AbortSignal,
): Promise<Conversation> {
  const headers = key === undefined ? [] : [...(await conversations.catalog.all()).values()]
  const begun = headers.find((header) => header.key === key)
  if (begun) return conversations.open(begun.id)
  const current = await connections.use(backend)
  const title = titleFrom(mask(text))
  const session = (await current.backend.create?.({ title, cwd: cwd || undefined }, signal)) ?? { id: newId() }
  signal.throwIfAborted()
  return conversations.add({ ...headerFor(current, { ...session, title, createdAt: now() }), agent, key })
}

/** Has all that came before the exchange at `index`. The original is not touched. */
export async function forkConversation(
  { now, newId }: Services,
  conversations: Conversations,
  source: Conversation,
  index: number,
): Promise<Conversation> {
  const connection = await conversations.connectionOf(source)
  const { backend } = connection
  const { id, sessionId, agent, cwd, unconfirmedCwd, settings } = source.header
  requireConfirmedCwd(source.header, backend)
  if (index > 0 && !canFork(backend)) throw new Refusal(409, 'cannot_fork', 'This backend cannot fork a conversation.')
  const { records, prompts } = await pastOf(source, index)
  const title = forkTitle(source.header.title, conversations.catalog.known())
  const session = await (index === 0 ? backend.create?.({ title, cwd }) : backend.fork?.(sessionId, prompts))
  const header = headerFor(connection, { id: session?.id ?? newId(), title, cwd, createdAt: now() })
  return filled(
    conversations.add({ ...header, agent, unconfirmedCwd, settings, forkOf: { id, exchange: index + 1 } }),
    records,
  )
}

/** Keeps the header's id only if nothing here has ever had it. Of the settings it keeps the model: a mode can switch asks off. */
export async function importConversation(
  { newId }: Services,
  conversations: Conversations,
  { header, records }: { header: Header; records: readonly LogRecord[] },
): Promise<Conversation> {
  const others = [...(await conversations.catalog.all()).values()].filter((it) => !isDeleted(it))
  const id = conversations.hasId(header.id) || !SAFE_ID.test(header.id) ? newId() : header.id
  const title = others.some((it) => it.title === header.title) ? forkTitle(header.title, others) : header.title
  const model = header.settings?.model
  const settings = model === undefined ? undefined : { model }
  // Two conversations in one thread would mix on a server that remembers threads.
  const isShared = !KEEP_SESSIONS.has(header.protocol) && others.some((it) => it.sessionId === header.sessionId)
  const sessionId = isShared ? newId() : header.sessionId
  return filled(conversations.add({ ...withCwdUnconfirmed(header), id, sessionId, title, settings }), records)
}

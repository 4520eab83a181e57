import type { Backend } from '../backends/backend'
import type { Conversation } from './conversation'

/** Adds the exchanges that another client has had in this session. It gives way to anything that happens meanwhile. */
export async function catchUp(conversation: Conversation, backend: Backend): Promise<void> {
  await conversation.flush()
  const { transcript, exchange, events, header } = conversation
  if (!backend.load || (exchange && !exchange.end)) return
  const known = events.flatMap((event) => (event.type === 'prompt' ? [event.text] : []))
  // With no prompt to align on, everything stored would look new.
  if (exchange && known.length === 0) return
  const added = await backend.load(header.sessionId, known).catch(() => [])
  if (conversation.transcript !== transcript) return
  for (const event of added) conversation.record(event)
}

import type { Backend } from '../backends/backend'
import { toArray } from '../transcript/list'
import type { Conversation } from './conversation'

/** Adds the exchanges that another client has had in this session.  */
export async function catchUp(conversation: Conversation, backend: Backend): Promise<void> {
  await conversation.flush()
  const { transcript, exchange, events, header } = conversation
  if (!backend.load || (exchange && !exchange.end)) return
  const known = events.flatMap((event) => (event.type === 'prompt' ? [event.text] : []))
  // With no prompt to align on, everything stored would look new.
  if (exchange && known.length === 0) return
  const added = await backend.load(header.sessionId, known).catch(() => [])
  if (added.length === 0) return
  function add(): void {
    if (conversation.transcript === transcript) {
      for (const event of added) conversation.record(event)
      return
    }
    // A log cannot take them out of order, but the person should know what the agent has read.
    const ours = new Set(toArray(conversation.transcript).map(({ prompt }) => prompt?.text.trim()))
    const missed = added.find(
      (event) => event.type === 'prompt' && event.from === 'user' && !ours.has(event.text.trim()),
    )
    const text =
      'Another client added to this session, and the server was too slow to show it here. The agent has read it.'
    if (missed) conversation.record({ at: missed.at, type: 'notice', level: 'warning', text })
  }
  // If another tab is writing, it catches up itself.
  await conversation.edit(add).catch(() => {})
}

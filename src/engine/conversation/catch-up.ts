import type { Backend } from '../../backends/backend'
import { toArray } from '../../transcript/list'
import { sentPrompts, sentText } from '../../transcript/sent-text'
import type { Secrets } from '../redaction/secrets'
import type { ConversationLog } from './conversation-log'

/** Adds the exchanges that another client has had in this session. */
export async function catchUp(log: ConversationLog, backend: Backend, secrets: Secrets): Promise<void> {
  await log.flush()
  const { transcript, exchange, events, header } = log
  if (!backend.load || header.isSessionLost || (exchange && !exchange.end)) return
  const known = sentPrompts(events)
  // With no prompt to align on, everything stored would look new.
  if (exchange && known.length === 0) return
  const added = await backend.load(header.sessionId, known).catch(() => [])
  if (added.length === 0) return
  function add(): void {
    if (log.transcript === transcript) {
      for (const event of added) log.record(secrets.hide(event))
      return
    }
    // A log cannot take them out of order, but the person should know what the agent has read.
    const ours = new Set(toArray(log.transcript).map(({ prompt }) => sentText(prompt).trim()))
    const missed = added.find(
      (event) => event.type === 'prompt' && event.from === 'user' && !ours.has(event.text.trim()),
    )
    const text =
      'Another client added to this session, and the server was too slow to show it here. The agent has read it.'
    if (missed) log.record({ at: missed.at, type: 'notice', level: 'warning', text })
  }
  // If another tab is writing, it catches up itself.
  await log.withLock(add).catch(() => {})
}

import { causeOf } from '../backends/backend'
import type { Exchange } from '../transcript/model'
import { type PayloadContext, stopPayload } from '../transcript/stop-payload'
import { auditRecord } from './audit/record'
import type { AuditStore } from './audit/store'
import type { Conversation } from './conversation'

/** An exchange that this engine ran carries its own `cwd`. */
export function contextOf({ header }: Conversation): PayloadContext {
  return { cwd: header.cwd ?? '', sessionId: header.sessionId }
}

/** It never rejects: a record that cannot be stored becomes a warning, and is tried again at the next start. */
export async function audit(conversation: Conversation, exchange: Exchange, store: AuditStore): Promise<void> {
  const payload = stopPayload(exchange, contextOf(conversation))
  try {
    if (payload) await store.append(auditRecord(conversation.header, exchange, conversation.mask(payload)))
  } catch (error) {
    const text = `The audit cannot be written (${causeOf(error)}). Upshot adds what is missing when it next starts.`
    const warned = conversation.missesAudit || conversation.unsaved
    if (!warned) conversation.record({ at: exchange.end?.at ?? 0, type: 'notice', level: 'warning', text })
    conversation.missesAudit = true
  }
}

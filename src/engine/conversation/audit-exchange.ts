import { causeOf } from '../../backends/backend'
import type { Exchange } from '../../transcript/model'
import { type PayloadContext, stopPayload } from '../../transcript/stop-payload'
import { auditRecord } from '../audit/record'
import type { ConversationLog } from './conversation-log'
import type { Services } from './services'

/** An exchange that this engine ran carries its own `cwd`. */
export function contextOf({ header }: ConversationLog): PayloadContext {
  return { cwd: header.cwd ?? '', sessionId: header.sessionId }
}

/** Says whether the record was stored. One that was not is added by the next recovery, and `warns` says so in the log. */
export async function auditExchange(
  log: ConversationLog,
  exchange: Exchange,
  services: Services,
  warns: boolean,
): Promise<boolean> {
  const payload = stopPayload(exchange, contextOf(log))
  try {
    if (payload) await services.audit.append(auditRecord(log.header, exchange, services.mask(payload)))
    return true
  } catch (error) {
    const text = `The audit cannot be written (${causeOf(error)}). Upshot adds what is missing when it next starts.`
    if (warns && !log.isUnsaved) log.warn(text, exchange.end?.at ?? 0)
    return false
  }
}

import { toArray } from '../transcript/list'
import { exchangeId } from './audit/record'
import type { AuditStore } from './audit/store'
import { audit } from './audit-exchange'
import type { Conversation } from './conversation'
import { returnSteers } from './steering'

export const CLOSED_MIDWAY = 'Upshot was closed while the agent was working.'
const HOOK_CUT_OFF = 'Upshot was closed while it ran. It is not run again.'

function damageReport({ events }: Conversation, damaged: readonly number[]): string | undefined {
  if (damaged.length === 0) return undefined
  const lines = damaged.slice(0, 10).join(', ') + (damaged.length > 10 ? ` and ${damaged.length - 10} more` : '')
  const text = `Line ${lines} of this conversation's log is damaged, and was skipped.`
  return events.some((event) => event.type === 'notice' && event.text === text) ? undefined : text
}

export function needsMending(conversation: Conversation, damaged: readonly number[]): boolean {
  const { header, exchange, transcript } = conversation
  return (
    typeof header.unauditedFrom === 'number' ||
    (exchange !== undefined && !exchange.end && !conversation.isBetweenRuns) ||
    damageReport(conversation, damaged) !== undefined ||
    toArray(transcript).some(({ hooks }) => hooks.some(({ status }) => status === 'running'))
  )
}

/** Closes what was left open and completes the audit. It fires no hook, since nobody knows how far one got. */
export async function mend(conversation: Conversation, damaged: readonly number[], store: AuditStore): Promise<void> {
  const at = conversation.events.at(-1)?.at ?? 0
  const text = damageReport(conversation, damaged)
  if (text) conversation.record({ at, type: 'notice', level: 'warning', text })
  if (conversation.exchange && !conversation.exchange.end && !conversation.isBetweenRuns) {
    conversation.record({ at, type: 'end', kind: 'disconnected', message: CLOSED_MIDWAY })
    returnSteers(conversation, at)
    conversation.update({ unread: { kind: 'failed', key: String(at) } })
  }
  const exchanges = toArray(conversation.transcript)
  for (const { index, hooks } of exchanges) {
    for (const report of hooks.filter(({ status }) => status === 'running')) {
      conversation.record({
        at,
        type: 'hook',
        ago: exchanges.length - 1 - index,
        report: { ...report, status: 'interrupted', text: HOOK_CUT_OFF },
      })
    }
  }

  if (conversation.header.waitsOn && !conversation.isBetweenRuns) conversation.update({ waitsOn: null })
  const { header } = conversation
  if (typeof header.unauditedFrom !== 'number') return
  if (header.queue?.length && !conversation.isBetweenRuns) conversation.update({ paused: true })
  await conversation.flush()
  const own = exchanges.slice(header.unauditedFrom).filter(({ cwd }) => cwd !== undefined)
  const recorded = await store.has(own.map((exchange) => exchangeId(header, exchange))).catch(() => undefined)
  conversation.missesAudit = recorded === undefined
  for (const exchange of own)
    if (recorded?.has(exchangeId(header, exchange)) === false) await audit(conversation, exchange, store)
  if (!conversation.missesAudit) conversation.update({ unauditedFrom: null })
}

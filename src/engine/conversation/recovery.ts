import { toArray } from '../../transcript/list'
import { exchangeId } from '../audit/record'
import { isDeleted } from '../storage/header'
import { auditExchange } from './audit-exchange'
import type { ConversationLog } from './conversation-log'
import { lostRequestIn } from './rejoining'
import type { Services } from './services'

export const CLOSED_MIDWAY = 'Upshot was closed while the agent was working.'
export const STEERS_RETURNED = 'The run ended before the agent read your message, so it is back in the queue.'
export const STEERS_KEPT =
  'The run ended before the agent read your message. The server cannot give it back, so the agent reads it with your next prompt.'
const HOOK_CUT_OFF = 'Upshot was closed while it ran. It is not run again.'

/** `damaged` holds the numbers of the lines that could not be read. Nothing if they have been reported before. */
function damageReport({ events }: ConversationLog, damaged: readonly number[]): string | undefined {
  if (damaged.length === 0) return undefined
  const lines = damaged.slice(0, 10).join(', ') + (damaged.length > 10 ? ` and ${damaged.length - 10} more` : '')
  const text = `Line ${lines} of this conversation's log is damaged, and was skipped.`
  return events.some((event) => event.type === 'notice' && event.text === text) ? undefined : text
}

const isCutOff = ({ exchange, isAwaitingReplies }: ConversationLog): boolean =>
  Boolean(exchange && !exchange.end && !isAwaitingReplies)

/** Only a run that this data folder's own engine started is rejoined, and not one that came with an import. */
export function canRejoinAfterCrash(log: ConversationLog): boolean {
  const { header, events } = log
  return (
    isCutOff(log) &&
    typeof header.unauditedFrom === 'number' &&
    !isDeleted(header) &&
    lostRequestIn(events) !== undefined
  )
}

export function needsRecovery(log: ConversationLog, damaged: readonly number[]): boolean {
  const { unauditedFrom, sending } = log.header
  return (
    typeof unauditedFrom === 'number' ||
    Boolean(sending) ||
    isCutOff(log) ||
    damageReport(log, damaged) !== undefined ||
    toArray(log.transcript).some(({ hooks }) => hooks.some(({ status }) => status === 'running'))
  )
}

/** Nothing is sent by itself after a crash: what was on its way goes back to the queue, and the queue is paused. */
function returnMessages(log: ConversationLog, at: number): void {
  const { steering = [], queue = [], sending, unauditedFrom } = log.header
  const wasLogged = log.events.some((event) => event.type === 'prompt' && event.key === sending?.key)
  const steers = steering.map((text, index) => ({ key: `steer-${at}-${index}`, text }))
  const all = [...steers, ...(sending && !wasLogged ? [sending] : []), ...queue]
  const wasBusy = Boolean(sending) || steers.length > 0 || (typeof unauditedFrom === 'number' && !log.isAwaitingReplies)
  if (wasBusy && (all.length > 0 || sending))
    log.update({ queue: all, paused: all.length > 0, steering: [], sending: null })
  if (steers.length > 0) log.warn(STEERS_RETURNED, at)
}

/** Audits the exchanges that this engine ran and that the audit lacks. It says whether the audit is now complete. */
export async function completeAudit(log: ConversationLog, services: Services): Promise<boolean> {
  const { header, transcript } = log
  if (typeof header.unauditedFrom !== 'number') return true
  await log.flush()
  const own = toArray(transcript)
    .slice(header.unauditedFrom)
    .filter(({ cwd }) => cwd !== undefined)
  const recorded = await services.audit.has(own.map((exchange) => exchangeId(header, exchange))).catch(() => undefined)
  let isComplete = recorded !== undefined
  for (const exchange of own)
    if (
      recorded?.has(exchangeId(header, exchange)) === false &&
      !(await auditExchange(log, exchange, services, isComplete))
    )
      isComplete = false
  return isComplete
}

/** Closes what a crash left open. It fires no hook, since nobody knows how far one got. */
export function closeAfterCrash(log: ConversationLog, damaged: readonly number[]): void {
  const at = log.events.at(-1)?.at ?? 0
  const report = damageReport(log, damaged)
  if (report) log.warn(report, at)
  if (isCutOff(log) && !canRejoinAfterCrash(log)) {
    log.record({ at, type: 'end', kind: 'disconnected', message: CLOSED_MIDWAY })
    log.update({ unread: { kind: 'failed', key: String(at) } })
  }
  returnMessages(log, at)
  for (const { index, hooks } of toArray(log.transcript)) {
    for (const running of hooks.filter(({ status }) => status === 'running')) {
      const ago = log.transcript.size - 1 - index
      log.record({ at, type: 'hook', ago, report: { ...running, status: 'interrupted', text: HOOK_CUT_OFF } })
    }
  }
  if (log.header.waitsOn && !log.isAwaitingReplies) log.update({ waitsOn: null })
}

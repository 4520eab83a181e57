import type { Verdict } from './answer'
import type { NoticeLevel } from './events'
import { EMPTY_LIST, findItem, lastItem } from './list'
import { type Exchange, hasData, rootOf } from './model'

export type EndingLabel = { level: NoticeLevel; title: string; detail: string }

const isOnlyCompaction = ({ tally }: Exchange): boolean => tally.compactions > 0 && tally.calls === 0

/** The label of every ending but a plain answer. */
export function describeEnding(exchange: Exchange, { answer, ending }: Verdict): EndingLabel | undefined {
  const { end } = exchange
  if (ending?.event === 'StopFailure') {
    if (end?.kind === 'cancelled')
      return { level: 'info', title: 'Stopped', detail: end.message ?? 'The agent had not finished.' }
    return { level: 'error', title: end?.kind === 'failed' ? 'Failed' : 'Interrupted', detail: ending.message }
  }
  const label = (level: NoticeLevel, title: string, detail: string): EndingLabel => ({
    level,
    title,
    detail: end?.message ? `${detail} ${end.message}` : detail,
  })
  const last = lastItem(rootOf(exchange)?.steps ?? EMPTY_LIST)
  const isUnrun = last?.kind === 'turn' && findItem(last.calls, ({ result }) => result?.outcome === 'not_run')
  const call = isUnrun ? 'a tool call that nobody ran' : 'a tool call'
  if (answer?.state === 'cut-off') return label('warning', 'Cut off', 'The model reached its output limit.')
  if (answer?.state === 'refused') return label('warning', 'Refused', 'The model declined to answer.')
  if (answer?.state === 'stand-in')
    return label(
      'info',
      'No final answer',
      `The agent ended on ${ending?.reason === 'tool_calls' ? call : 'commentary'}, so this is the last thing it said.`,
    )
  if (answer || !ending) return undefined
  if (ending.reason === 'tool_rejected')
    return label('info', 'Rejected and stopped', 'The request was turned down, and the run was ended.')
  if (hasData(exchange) && !isUnrun) return undefined
  if (isOnlyCompaction(exchange))
    return label('info', 'Compacted', 'The agent summarised the conversation to make room.')
  return label(
    'info',
    'No answer',
    ending.reason === 'tool_calls'
      ? `The agent ended on ${call} and said nothing.`
      : 'The agent ended without saying anything.',
  )
}

/** Whether a hook has refused to accept the exchange's answer. */
export function isBlocked({ hooks }: Exchange): boolean {
  return hooks.some(({ event, status }) => status === 'blocked' && (event === 'Stop' || event === 'PostToolUse'))
}

/** A short label for an ended exchange that must not be announced as done. Undefined if the exchange succeeded. */
export function troubleWith(exchange: Exchange, verdict: Verdict): string | undefined {
  const { answer, ending } = verdict
  if (ending?.event === 'StopFailure') return 'Failed'
  const checks = exchange.hooks.filter(({ event }) => event === 'Stop')
  if (isBlocked(exchange)) return 'Blocked'
  if (checks.some(({ status }) => status === 'failed')) return 'Hook failed'
  if (checks.some(({ status }) => status === 'interrupted')) return 'Not checked'
  return answer?.state === 'stand-in' || (!answer && isOnlyCompaction(exchange))
    ? undefined
    : describeEnding(exchange, verdict)?.title
}

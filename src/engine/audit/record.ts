import type { Exchange } from '../../transcript/model'
import type { StopPayload } from '../../transcript/stop-payload'
import type { Header } from '../storage/log-format'
import { fieldsOf } from './digest'

/** One line of the audit: an exchange's `Stop` or `StopFailure` payload, and where and when it happened. */
export type AuditRecord = {
  /** When the exchange ended, in ISO 8601 and UTC. */
  time: string
  backend: string
  conversation_id: string
  /** The conversation's id, a colon, and the exchange's number counted from 1. */
  exchange_id: string
  /** On a team server, the person's email address. */
  person?: string
} & StopPayload

export function exchangeId({ id }: Header, { index }: Exchange): string {
  return `${id}:${index + 1}`
}

export function auditRecord(header: Header, exchange: Exchange, payload: StopPayload): AuditRecord {
  const time = new Date(exchange.end?.at ?? 0).toISOString()
  return {
    time,
    backend: header.backend,
    conversation_id: header.id,
    exchange_id: exchangeId(header, exchange),
    ...payload,
  }
}

/** An allowlist, so that no text of the person's or the agent's stays. An empty response stays, since it is an ending. */
const FIGURES = new Set(
  'time backend person conversation_id exchange_id hook_event_name stop_hook_active stop_reason error_type finish_reason agent tools usage cost cost_partial duration_ms'.split(
    ' ',
  ),
)

/** The line of an erased conversation's record. Any other line is returned as it is. */
export function withoutWords(line: string, conversationIds: ReadonlySet<string>): string {
  const id = /"conversation_id": ?"([\w-]+)"/.exec(line)?.[1]
  if (id === undefined || !conversationIds.has(id)) return line
  const fields = Object.entries(fieldsOf(line)).filter(
    ([name, value]) => FIGURES.has(name) || (name === 'response' && value === ''),
  )
  // A rule that was made from a call repeats that call's command or path.
  const withoutRules = (name: string, value: unknown): unknown => (name === 'decider' ? undefined : value)
  // A torn line has no figures to keep.
  return JSON.stringify({ ...Object.fromEntries(fields), erased: true }, withoutRules)
}

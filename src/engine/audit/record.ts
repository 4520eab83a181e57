import type { Exchange } from '../../transcript/model'
import type { StopPayload } from '../../transcript/stop-payload'
import type { Header } from '../log'

/** One line of the audit: an exchange's `Stop` or `StopFailure` payload, and where and when it happened. */
export type AuditRecord = {
  /** When the exchange ended, in ISO 8601 and UTC. */
  time: string
  backend: string
  conversation_id: string
  /** The conversation's id, a colon, and the exchange's number counted from 1. */
  exchange_id: string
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

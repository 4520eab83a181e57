import type { EndingKind } from '../api/audit-contract'

/** What filters and sums need of a record, without its long texts. */
export type Digest = {
  time: number
  exchangeId: string
  backend: string
  agent?: string
  /** On a team server, whose exchange it was. */
  person?: string
  ending: EndingKind
  durationMs?: number
  inputTokens?: number
  outputTokens?: number
  cost?: number
  isCostPartial?: true
  /** A name for each call. `outcomes` has the first letter of each one's outcome. */
  tools: string[]
  outcomes: string
  /** The first letter of who decided each call, or a space. Absent if the agent asked about none. */
  deciders?: string
}

/** `line` counts from 1. `start` and `length` are the store's own way to find the line again. */
export type Place = { line: number; start: number; length: number }

export type AuditLine = Place & { text: string }

/** A damaged line has no digest. */
export type AuditEntry = Place & { digest?: Digest }

/** A record as a file gives it, where anyone may have edited it. */
export type Fields = Record<string, unknown>

const YEAR_9999 = Date.UTC(9999, 0)
const BY_REASON = new Map<unknown, EndingKind>([
  ['length', 'cut_off'],
  ['refusal', 'refused'],
  ['tool_rejected', 'rejected'],
  ['tool_calls', 'no_answer'],
])

const amount = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : undefined

function endingOf(fields: Fields): EndingKind {
  if (fields.hook_event_name === 'StopFailure') return fields.error_type === 'cancelled' ? 'stopped' : 'failed'
  return BY_REASON.get(fields.stop_reason) ?? (fields.response === '' ? 'no_answer' : 'answered')
}

/** Gives no fields if the text is not a JSON object. */
export function fieldsOf(text: string): Fields {
  try {
    return Object(JSON.parse(text)) as Fields
  } catch {
    return {}
  }
}

/** Gives undefined unless the record has an exchange id, a backend, a time and an event name. */
export function digestOf(fields: Fields): Digest | undefined {
  const { exchange_id: exchangeId, backend, agent, hook_event_name: event } = fields
  const time = typeof fields.time === 'string' ? Date.parse(fields.time) : Number.NaN
  if (typeof exchangeId !== 'string' || typeof backend !== 'string') return undefined
  if (!(time >= 0 && time < YEAR_9999) || (event !== 'Stop' && event !== 'StopFailure')) return undefined
  const usage = fields.usage as Fields | undefined
  const listed = Array.isArray(fields.tools) ? (fields.tools as (Fields | null)[]) : []
  const calls = listed.filter((call): call is Fields & { name: string } => typeof call?.name === 'string')
  return {
    time,
    exchangeId,
    backend,
    agent: typeof agent === 'string' && agent ? agent : undefined,
    person: typeof fields.person === 'string' ? fields.person : undefined,
    ending: endingOf(fields),
    durationMs: amount(fields.duration_ms),
    inputTokens: amount(usage?.input_tokens),
    outputTokens: amount(usage?.output_tokens),
    cost: amount(fields.cost),
    isCostPartial: (fields.cost_partial === true && amount(fields.cost) !== undefined) || undefined,
    tools: calls.map(({ name }) => name),
    outcomes: calls.map(({ outcome }) => (typeof outcome === 'string' && outcome[0]) || '?').join(''),
    deciders:
      calls
        .map(({ decided_by: by }) => (typeof by === 'string' && by[0]) || ' ')
        .join('')
        .trimEnd() || undefined,
  }
}

export function entryOf({ line, start, length, text }: AuditLine): AuditEntry {
  return { line, start, length, digest: digestOf(fieldsOf(text)) }
}

/** A record is written before its hooks run, so blocked exchanges are listed separately and marked here. */
export function withVerdict(digest: Digest, blocked: ReadonlySet<string>): Digest {
  const isBlocked = blocked.size > 0 && digest.ending === 'answered' && blocked.has(digest.exchangeId)
  return isBlocked ? { ...digest, ending: 'blocked' } : digest
}

import type { Digest, Fields } from './digest'

/** Excel holds 32,767 characters in a cell, and spills the rest into rows of their own. */
const CELL_LIMIT = 32_000
const CUT_MARK = '… [cut: the JSON Lines export has it all]'

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i
/** How a formula, number, date, truth value or error starts. A leading apostrophe is escaped too, so that a reader can always remove one. */
const NOT_TEXT =
  /^[\t\r\n]|^\s*([=+\-−@＝＋－＠'\p{Nd}\p{Sc}]|[.,(]\s*[\d.\p{Sc}]|#[a-z]|(true|false)\s*$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s./,-]*\d)/iu

export function csvCell(value: unknown): string {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value)
  if (typeof value !== 'string' || value === '') return ''
  const text = value.length > CELL_LIMIT ? value.slice(0, CELL_LIMIT).replace(/\p{Cs}$/u, '') + CUT_MARK : value
  const guard = NOT_TEXT.test(text) && !UUID.test(text) ? "'" : ''
  return `"${guard}${text.replaceAll('"', '""')}"`
}

const namesWith = ({ tools, outcomes }: Digest, letter: string): string =>
  tools.filter((_, index) => outcomes[index] === letter).join(' ')

const COLUMNS = Object.entries<(fields: Fields, digest: Digest) => unknown>({
  backend: (fields) => fields.backend,
  agent: (fields) => fields.agent,
  conversation_id: (fields) => fields.conversation_id,
  exchange_id: (fields) => fields.exchange_id,
  ending: (_, digest) => digest.ending,
  hook_event_name: (fields) => fields.hook_event_name,
  stop_reason: (fields) => fields.stop_reason,
  finish_reason: (fields) => fields.finish_reason,
  error_type: (fields) => fields.error_type,
  error_message: (fields) => fields.error_message,
  stop_hook_active: (fields) => fields.stop_hook_active,
  duration_ms: (_, digest) => digest.durationMs,
  input_tokens: (_, digest) => digest.inputTokens,
  output_tokens: (_, digest) => digest.outputTokens,
  cost: (_, digest) => digest.cost,
  tools: (_, digest) => digest.tools.join(' '),
  failed_tools: (_, digest) => namesWith(digest, 'e'),
  rejected_tools: (_, digest) => namesWith(digest, 'r'),
  session_id: (fields) => fields.session_id,
  cwd: (fields) => fields.cwd,
  prompt: (fields) => fields.prompt,
  response: (fields) => fields.response,
  not_run_tools: (_, digest) => namesWith(digest, 'n'),
  interrupted_tools: (_, digest) => namesWith(digest, 'i'),
  unreported_tools: (_, digest) => namesWith(digest, 'u'),
  cost_partial: (_, digest) => digest.isCostPartial,
  person: (_, digest) => digest.person,
})

/** Without the byte-order mark, Excel reads the file in the system's code page. */
export const CSV_HEAD = `\uFEFFtime,${COLUMNS.map(([name]) => name).join(',')}\r\n`

export function csvRow(fields: Fields, digest: Digest): string {
  const cells = COLUMNS.map(([, pick]) => csvCell(pick(fields, digest)))
  return `${new Date(digest.time).toISOString()},${cells.join(',')}\r\n`
}

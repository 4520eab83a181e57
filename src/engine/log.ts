import * as v from 'valibot'
import type { Frame } from '../backends/backend'
import { validate } from '../backends/validate'
import type { AgentEvent } from '../transcript/events'
import { EVENT_SCHEMAS } from './event-schema'
import { Refusal } from './refusal'

export const FORMAT = 'upshot-conversation'
export const FORMAT_VERSION = 1

const changeable = { title: v.string(), updatedAt: v.number(), backend: v.string(), agent: v.optional(v.string()) }
const Version = v.object({ format: v.literal(FORMAT), version: v.number() })
const HeaderSchema = v.object({
  ...Version.entries,
  id: v.string(),
  protocol: v.string(),
  sessionId: v.string(),
  cwd: v.optional(v.string()),
  ...changeable,
})
const MetaSchema = v.object({ type: v.literal('meta'), set: v.partial(v.object(changeable)) })
const FrameSchema = v.object({ type: v.literal('frame'), at: v.number(), data: v.string() })
const Typed = v.object({ type: v.string() })

/** The first line of a log. */
export type Header = v.InferOutput<typeof HeaderSchema>
/** Changes fields of the header, which an append-only file cannot rewrite. */
export type Meta = v.InferOutput<typeof MetaSchema>
export type LogRecord = AgentEvent | Frame | Meta

/** How every `meta` line starts, so that a list can be made without parsing the rest. */
export const META_PREFIX = '{"type":"meta"'

/** Where the logs live. The engine never has two appends to one log under way. */
export type LogStore = {
  /** For each log: its first line, then its lines that start with `prefix`. */
  scan(prefix: string): AsyncIterable<string[]>
  read(id: string): Promise<string | undefined>
  append(id: string, text: string): Promise<void>
}

export function toLines(records: readonly (Header | LogRecord)[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('')
}

export function parseHeader(line: string): Header {
  const json: unknown = JSON.parse(line)
  const { version } = validate(Version, json)
  if (version > FORMAT_VERSION) {
    throw new Refusal(
      409,
      'newer_format',
      `This conversation is stored in format ${version}, and this Upshot reads up to ${FORMAT_VERSION}. Update Upshot.`,
    )
  }
  return validate(HeaderSchema, json)
}

/** Nothing for a blank line or an unknown type. Throws on a damaged line. */
export function parseRecord(line: string): LogRecord | undefined {
  if (line.trim() === '') return undefined
  const json: unknown = JSON.parse(line)
  const { type } = validate(Typed, json)
  if (type === 'frame') return validate(FrameSchema, json)
  if (type === 'meta') return validate(MetaSchema, json)
  const schema = EVENT_SCHEMAS.get(type)
  return schema && validate(schema, json)
}

export function isEvent(record: LogRecord): record is AgentEvent {
  return record.type !== 'frame' && record.type !== 'meta'
}

export type ParsedLog = { header: Header; events: AgentEvent[]; damaged: number[] }

/** `damaged` holds line numbers. Only a damaged header throws. */
export function parseLog([first = '', ...rest]: readonly string[]): ParsedLog {
  const log: ParsedLog = { header: parseHeader(first), events: [], damaged: [] }
  for (const [index, line] of rest.entries()) {
    try {
      const record = parseRecord(line)
      if (record?.type === 'meta') log.header = { ...log.header, ...record.set }
      else if (record && isEvent(record)) log.events.push(record)
    } catch {
      log.damaged.push(index + 2)
    }
  }
  return log
}

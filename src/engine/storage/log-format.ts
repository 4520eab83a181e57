import * as v from 'valibot'
import type { Entry, Frame } from '../../backends/backend'
import { validate } from '../../backends/validate'
import type { AgentEvent } from '../../transcript/events'
import { parseJson } from '../../transcript/limits'
import { ApiError } from '../api/api-error'
import { EVENT_SCHEMAS, FilesSchema } from './event-schema'

export const FORMAT = 'upshot-conversation'
export const FORMAT_VERSION = 2

const settings = v.optional(v.record(v.string(), v.string()))
const Queued = v.object({
  key: v.string(),
  text: v.string(),
  settings,
  files: FilesSchema,
  /** Someone is editing this message, so the queue waits when it is next. */
  editing: v.optional(v.boolean()),
})
const changeable = {
  sessionId: v.string(),
  /** The backend has no session for this conversation yet. The next prompt makes one. */
  needsSession: v.optional(v.boolean()),
  /** This many events came from an import whose frames must not be used for the next request. */
  untrustedUpTo: v.optional(v.number()),
  /** The ids of the pictures that later requests leave out, since a model has refused them. */
  leftOutFiles: v.optional(v.array(v.string())),
  title: v.string(),
  updatedAt: v.number(),
  backend: v.string(),
  protocol: v.string(),
  agent: v.optional(v.string()),
  cwd: v.optional(v.string()),
  /** A folder that someone else may have named, as in an imported log. It becomes `cwd` when the person confirms it. */
  unconfirmedCwd: v.nullish(v.string()),
  settings,
  /** The ask that its last exchange waits on between two runs. That outlasts the engine. */
  waitsOn: v.nullish(v.string()),
  queue: v.optional(v.array(Queued)),
  /** The message that has left the queue and is not yet a prompt. After a crash it goes back. */
  sending: v.nullish(Queued),
  paused: v.optional(v.boolean()),
  /** Messages that the live run has been handed, and has not yet shown. */
  steering: v.optional(v.array(v.string())),
  /** Unread steers that the backend holds. */
  handedOver: v.optional(v.array(v.string())),
  /** What is approved without asking: everything, or these tools. */
  approvesAll: v.optional(v.boolean()),
  approves: v.optional(v.array(v.string())),
  /** The allow rules that the person has made for this conversation. */
  rules: v.optional(v.array(v.string())),
  /** It has come to rest, and nobody has looked since. */
  unread: v.nullish(v.object({ kind: v.picklist(['done', 'failed']), key: v.string(), label: v.optional(v.string()) })),
  pinned: v.optional(v.boolean()),
  /** 0 once the conversation has been erased. */
  deletedAt: v.nullish(v.number()),
  /** Erasing it also takes its words out of the audit. */
  erasesAudit: v.optional(v.boolean()),
  /** The backend has given this session's id to a new session. */
  isSessionLost: v.optional(v.boolean()),
  /** The first exchange that may not be in the audit yet. The next start finishes the work from there. */
  unauditedFrom: v.nullish(v.number()),
}
const Version = v.object({ format: v.literal(FORMAT), version: v.number() })
const HeaderSchema = v.object({
  ...Version.entries,
  id: v.string(),
  /** The first prompt's idempotency key. */
  key: v.optional(v.string()),
  forkOf: v.optional(v.object({ id: v.string(), exchange: v.number() })),
  ...changeable,
})
const MetaSchema = v.object({ type: v.literal('meta'), set: v.partial(v.object(changeable)) })
const FrameSchema = v.object({
  type: v.literal('frame'),
  at: v.number(),
  event: v.optional(v.string()),
  id: v.optional(v.string()),
  data: v.string(),
  events: v.optional(v.number()),
})
const FileSchema = v.object({ type: v.literal('file'), id: v.string(), data: v.string() })
const KeySchema = v.object({ type: v.literal('key'), key: v.string() })
const HistorySchema = v.object({
  type: v.literal('history'),
  index: v.number(),
  /** The positions, in the log's events, of the exchange's prompt and of the first event that is not in here. */
  from: v.number(),
  upTo: v.number(),
  exchange: v.object({
    prompt: v.object({ text: v.string(), files: FilesSchema }),
    reply: v.optional(v.object({ protocol: v.string(), data: v.unknown() })),
    hasWork: v.optional(v.boolean()),
    hasFailed: v.optional(v.boolean()),
  }),
})
const OTHER_SCHEMAS = new Map<string, v.GenericSchema<unknown, LogRecord>>([
  ['frame', FrameSchema],
  ['meta', MetaSchema],
  ['file', FileSchema],
  ['key', KeySchema],
  ['history', HistorySchema],
])
const Typed = v.object({ type: v.string() })

/** The first line of a log. */
export type Header = v.InferOutput<typeof HeaderSchema>
/** Changes fields of the header, which an append-only file cannot rewrite. */
export type Meta = v.InferOutput<typeof MetaSchema>
export type Queued = v.InferOutput<typeof Queued>
/** One exchange of an adapter's history. A later record with the same index replaces an earlier one. */
export type HistoryRecord = v.InferOutput<typeof HistorySchema>
/**
 * A stored log holds events, changes of the header, and the idempotency keys of commands that left no prompt. An export,
 * and a log of format 1, also hold frames and files in base64. Only an export holds the history.
 */
export type LogRecord =
  AgentEvent | Meta | v.InferOutput<typeof KeySchema> | Frame | v.InferOutput<typeof FileSchema> | HistoryRecord

/** How every `meta` line starts, so that a list can be made without parsing the rest. */
export const META_PREFIX = '{"type":"meta"'

export function toLines(records: readonly (Header | LogRecord)[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('')
}

export function parseHeader(line: string): Header {
  const json = parseJson(line.replace(/^\ufeff/, ''))
  const { version } = validate(Version, json)
  if (version > FORMAT_VERSION) {
    throw new ApiError(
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
  // A record wraps what a frame held, so it may lie a little deeper.
  const json = parseJson(line, 16)
  const { type } = validate(Typed, json)
  const schema = OTHER_SCHEMAS.get(type) ?? EVENT_SCHEMAS.get(type)
  return schema && validate(schema, json)
}

export function isEvent(record: LogRecord): record is AgentEvent {
  return !OTHER_SCHEMAS.has(record.type)
}

export function isEntry(record: LogRecord): record is Entry {
  return record.type === 'frame' || isEvent(record)
}

export function withMeta(header: Header, records: readonly LogRecord[]): Header {
  return records.reduce((next, record) => (record.type === 'meta' ? { ...next, ...record.set } : next), header)
}

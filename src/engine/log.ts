import * as v from 'valibot'
import type { Entry, Frame } from '../backends/backend'
import { validate } from '../backends/validate'
import type { AgentEvent } from '../transcript/events'
import { parseJson } from '../transcript/limits'
import { EVENT_SCHEMAS, FilesSchema } from './event-schema'
import { Refusal } from './refusal'

export const FORMAT = 'upshot-conversation'
export const FORMAT_VERSION = 1
const SLICE_LINES = 3000

const settings = v.optional(v.record(v.string(), v.string()))
const Queued = v.object({ key: v.string(), text: v.string(), settings, files: FilesSchema })
const changeable = {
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
  paused: v.optional(v.boolean()),
  /** Messages that the live run has been handed, and has not yet shown. */
  steering: v.optional(v.array(v.string())),
  /** What is approved without asking: everything, or these tools. */
  approvesAll: v.optional(v.boolean()),
  approves: v.optional(v.array(v.string())),
  /** It has come to rest, and nobody has looked since. */
  unread: v.nullish(v.object({ kind: v.picklist(['done', 'failed']), key: v.string(), label: v.optional(v.string()) })),
  pinned: v.optional(v.boolean()),
  deletedAt: v.nullish(v.number()),
  /** The first exchange that may not be in the audit yet. The next start finishes the work from there. */
  unauditedFrom: v.nullish(v.number()),
}
const Version = v.object({ format: v.literal(FORMAT), version: v.number() })
const HeaderSchema = v.object({
  ...Version.entries,
  id: v.string(),
  sessionId: v.string(),
  /** Of its first prompt. */
  key: v.optional(v.string()),
  forkOf: v.optional(v.object({ id: v.string(), exchange: v.number() })),
  ...changeable,
})
const MetaSchema = v.object({ type: v.literal('meta'), set: v.partial(v.object(changeable)) })
const FrameSchema = v.object({
  type: v.literal('frame'),
  at: v.number(),
  data: v.string(),
  events: v.optional(v.number()),
})
const FileSchema = v.object({ type: v.literal('file'), id: v.string(), data: v.string() })
const Typed = v.object({ type: v.string() })

/** The first line of a log. */
export type Header = v.InferOutput<typeof HeaderSchema>
/** Changes fields of the header, which an append-only file cannot rewrite. */
export type Meta = v.InferOutput<typeof MetaSchema>
export type Queued = v.InferOutput<typeof Queued>
/** An attachment's bytes, in base64. They are kept apart so that the feed never carries them. */
type StoredFile = v.InferOutput<typeof FileSchema>
export type LogRecord = AgentEvent | Frame | Meta | StoredFile

/** How every `meta` line starts, so that a list can be made without parsing the rest. */
export const META_PREFIX = '{"type":"meta"'

export type Unlock = () => void

/** Where the logs live. Positions in a log are the store's own. The engine never has two appends to one under way. */
export type LogStore = {
  /** For each log: its first line, then its lines that start with `prefix`. */
  scan(prefix: string): AsyncIterable<{ id: string; lines: string[] }>
  read(id: string, from?: number): Promise<{ text: string; end: number } | undefined>
  /** The last `bytes` of a log that is longer than that. */
  tail?(id: string, bytes: number): Promise<string | undefined>
  /** Resolves with the log's new end. */
  append(id: string, text: string): Promise<number>
  /** Puts `header` in the place of the whole log, at once or not at all. */
  erase(id: string, header: string): Promise<void>
  /** Present when other engines use the same store, as the tabs of one browser do. */
  sharing?: {
    /** Waits to be the log's only writer, and rejects if `signal` aborts first. An engine that dies lets go. */
    lock(id: string, signal?: AbortSignal): Promise<Unlock>
    /** Reports other engines' appends. `listed` is true when one may have changed the list. */
    watch(listener: (id: string, listed: boolean) => void): void
  }
}

export function toLines(records: readonly (Header | LogRecord)[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('')
}

export function parseHeader(line: string): Header {
  const json = parseJson(line.replace(/^\ufeff/, ''))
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
  // A record wraps what a frame held, so it may lie a little deeper.
  const json = parseJson(line, 8)
  const { type } = validate(Typed, json)
  if (type === 'frame') return validate(FrameSchema, json)
  if (type === 'meta') return validate(MetaSchema, json)
  if (type === 'file') return validate(FileSchema, json)
  const schema = EVENT_SCHEMAS.get(type)
  return schema && validate(schema, json)
}

export function isEvent(record: LogRecord): record is AgentEvent {
  return record.type !== 'frame' && isEntry(record)
}

export function isEntry(record: LogRecord): record is Entry {
  return record.type !== 'meta' && record.type !== 'file'
}

export type ParsedLines = { records: LogRecord[]; damaged: number[] }

/** For the lines after the header. `damaged` holds their indexes. */
export function parseRecords(lines: readonly string[]): ParsedLines {
  const parsed: ParsedLines = { records: [], damaged: [] }
  for (const [index, line] of lines.entries()) {
    try {
      const record = parseRecord(line)
      if (record) parsed.records.push(record)
    } catch {
      parsed.damaged.push(index)
    }
  }
  return parsed
}

/** As `parseRecords`, in slices, so that a long log holds up no run and no page. */
export async function parseLog(lines: readonly string[]): Promise<ParsedLines> {
  const parts: ParsedLines[] = []
  for (let start = 0; start < lines.length; start += SLICE_LINES) {
    if (start > 0) await new Promise((resolve) => setTimeout(resolve))
    const { records, damaged } = parseRecords(lines.slice(start, start + SLICE_LINES))
    parts.push({ records, damaged: damaged.map((index) => start + index) })
  }
  return { records: parts.flatMap(({ records }) => records), damaged: parts.flatMap(({ damaged }) => damaged) }
}

export function withMeta(header: Header, records: readonly LogRecord[]): Header {
  return records.reduce((next, record) => (record.type === 'meta' ? { ...next, ...record.set } : next), header)
}

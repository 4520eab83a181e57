import { causeOf } from '../backends/backend'
import { createLineSplitter } from '../backends/lines'
import { LIMITS, MB } from '../transcript/limits'
import { lastItem } from '../transcript/list'
import { EMPTY_TRANSCRIPT } from '../transcript/model'
import { reduceAll } from '../transcript/reduce'
import type { Conversation } from './conversation'
import { decodeText, NOT_TEXT } from './files/decode-text'
import { FORMAT, type Header, isEvent, type LogRecord, parseHeader, parseRecord, toLines, withMeta } from './log'
import { Refusal } from './refusal'

type Log = { header: Header; records: LogRecord[] }

const LONE_SURROGATE = new RegExp(NOT_TEXT, 'u')
const UNFINISHED = 'The log was exported before this had finished.'

/** It names what may travel, so that a field which makes the engine act, now or in a later version, stays behind. */
function portable({ header, records }: Log): Log {
  const { format, version, id, protocol, sessionId, backend, title, updatedAt, agent, settings, forkOf, pinned } =
    header
  return {
    header: {
      format,
      version,
      id,
      protocol,
      sessionId,
      backend,
      title,
      updatedAt,
      agent,
      cwd: header.cwd ?? header.unconfirmedCwd ?? undefined,
      settings,
      forkOf,
      pinned,
    },
    records: records.filter(({ type }) => type !== 'meta'),
  }
}

export async function exportLog(conversation: Conversation): Promise<string> {
  const { header, records } = portable({ records: await conversation.stored(), header: conversation.header })
  return toLines([header, ...records])
}

async function* limited(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = body.getReader()
  let bytes = 0
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    bytes += next.value.length
    if (bytes > LIMITS.documentMB * MB)
      throw new Refusal(413, 'too_large', `The file is larger than ${LIMITS.documentMB} MB, which is the limit.`)
    yield next.value
  }
}

async function* linesOf(request: Request): AsyncGenerator<string> {
  const splitter = createLineSplitter()
  // Firefox gives a request made in the page no stream.
  for await (const text of decodeText(limited(request.body ?? (await request.blob()).stream())))
    yield* splitter.push(text)
  yield* splitter.flush()
}

/** What was under way at the export is ended, so that no ask in a file can be answered. */
function endings(records: readonly LogRecord[]): LogRecord[] {
  const events = records.filter(isEvent)
  const at = events.at(-1)?.at ?? 0
  const transcript = reduceAll(EMPTY_TRANSCRIPT, events)
  const hooks = transcript.chunks.flat().flatMap(({ index, hooks: reports }) =>
    reports
      .filter(({ status }) => status === 'running')
      .map((report): LogRecord => {
        const ago = transcript.size - 1 - index
        return { at, type: 'hook', ago, report: { ...report, status: 'interrupted', text: UNFINISHED } }
      }),
  )
  const last = lastItem(transcript)
  return last && !last.end ? [{ at, type: 'end', kind: 'disconnected', message: UNFINISHED }, ...hooks] : hooks
}

/** Reads an exported or stored log, whole or not at all. */
export async function readImport(request: Request): Promise<Log> {
  const notOurs = new Refusal(
    400,
    'not_a_log',
    'This is not an Upshot log: it does not start with the header of one. Recordings open under Demo and replay.',
  )
  let header: Header | undefined
  const records: LogRecord[] = []
  let number = 0
  for await (const line of linesOf(request)) {
    number++
    if (line.trim() === '') continue
    if (!header && !line.includes(FORMAT)) throw notOurs
    try {
      if (LONE_SURROGATE.test(line)) throw new Error('it is not valid UTF-8')
      const record = header && parseRecord(line)
      header ??= parseHeader(line)
      if (record) records.push(record)
    } catch (error) {
      if (error instanceof Refusal) throw error
      throw new Refusal(400, 'damaged', `Line ${number} cannot be read (${causeOf(error)}). Nothing was imported.`)
    }
  }
  if (!header) throw notOurs
  return portable({ header: withMeta(header, records), records: [...records, ...endings(records)] })
}

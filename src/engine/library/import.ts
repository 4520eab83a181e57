import { causeOf } from '../../backends/backend'
import { createLineSplitter } from '../../backends/lines'
import type { AgentEvent } from '../../transcript/events'
import { LIMITS, MB } from '../../transcript/limits'
import { lastItem, toArray } from '../../transcript/list'
import { EMPTY_TRANSCRIPT, type Transcript } from '../../transcript/model'
import { reduce } from '../../transcript/reduce'
import { ApiError } from '../api/api-error'
import type { Conversation } from '../conversation/conversation'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import { decodeText, UnknownEncoding } from '../files/decode-text'
import { withPlainPlaceholders } from '../redaction/secrets'
import { forkTitle, withCwdUnconfirmed } from '../storage/header'
import { LogBuilder } from '../storage/log-builder'
import { FORMAT, type Header, isEvent, parseHeader } from '../storage/log-format'
import { LineReader } from '../storage/log-lines'
import { partsFolder, SAFE_ID } from '../storage/paths'
import { portableHeader } from './portable-header'

const UNFINISHED = 'The log was exported before this had finished.'
const NOT_A_LOG =
  'This is not an Upshot log: it does not start with the header of one. Recordings open under Demo and replay.'
/** Their backends hold the history, so a conversation cannot go on under another session's id. Empty is unknown. */
const KEEP_SESSIONS = new Set(['docker-agent', 'acp', ''])

/** These records can name a task, a thread or a response on the backend, which may be another person's. */
const NAMES_BACKEND_STATE = new Set(['history', 'bookmark'])

type Line = { text: string; number: number }

function requireSize(bytes: number): void {
  if (bytes > LIMITS.documentMB * MB)
    throw new ApiError(413, 'too_large', `The file is larger than ${LIMITS.documentMB} MB, which is the limit.`)
}

async function* bytesOf(request: Request): AsyncGenerator<Uint8Array> {
  requireSize(Number(request.headers.get('content-length')))
  // Firefox gives a request made in the page no stream.
  const reader = (request.body ?? (await request.blob()).stream()).getReader()
  let bytes = 0
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    requireSize((bytes += next.value.length))
    yield next.value
  }
}

async function* linesOf(request: Request): AsyncGenerator<Line, void> {
  const splitter = createLineSplitter()
  let number = 0
  const numbered = (lines: string[]): Line[] =>
    lines.map((text) => ({ text, number: ++number })).filter(({ text }) => /\S/.test(text))
  try {
    for await (const text of decodeText(bytesOf(request))) yield* numbered(splitter.push(text))
  } catch (error) {
    if (error instanceof UnknownEncoding) throw new ApiError(400, 'damaged', `Nothing was imported: ${error.message}.`)
    throw error
  }
  yield* numbered(splitter.flush())
}

function reading<Result>({ text, number }: Line, parse: (text: string) => Result): Result {
  try {
    return parse(text)
  } catch (error) {
    if (error instanceof ApiError) throw error
    throw new ApiError(400, 'damaged', `Line ${number} cannot be read (${causeOf(error)}). Nothing was imported.`)
  }
}

/** The event without its long texts, which do not bear on whether an exchange or a hook has ended. */
function outlineOf(event: AgentEvent): AgentEvent {
  if (event.type === 'result') return { ...event, output: '', images: undefined }
  if (event.type === 'call') return { ...event, argsDelta: '' }
  return 'delta' in event ? { ...event, delta: event.delta.trim() && '.' } : event
}

/** What was under way at the export is ended, so that no ask in a file can be answered. */
function endings(transcript: Transcript, at: number): AgentEvent[] {
  const hooks = toArray(transcript).flatMap(({ index, hooks: reports }) =>
    reports
      .filter(({ status }) => status === 'running')
      .map(
        (report): AgentEvent => ({
          at,
          type: 'hook',
          ago: transcript.size - 1 - index,
          report: { ...report, status: 'interrupted', text: UNFINISHED },
        }),
      ),
  )
  const last = lastItem(transcript)
  return last && !last.end ? [{ at, type: 'end', kind: 'disconnected', message: UNFINISHED }, ...hooks] : hooks
}

/** Of the settings an import keeps only the model, since a mode can switch asks off. */
function asImported(given: Header, others: readonly Header[]): Header {
  const { settings, ...header } = withCwdUnconfirmed(portableHeader(given))
  const title = others.some((it) => it.title === header.title) ? forkTitle(header.title, others) : header.title
  return { ...header, title, settings: settings?.model === undefined ? undefined : { model: settings.model } }
}

async function writeImport(
  services: Services,
  given: Header,
  others: readonly Header[],
  lines: AsyncIterable<Line>,
): Promise<void> {
  const first = asImported(given, others)
  const builder = await LogBuilder.begin(services.store, given.id, JSON.stringify(services.mask(first)))
  const reader = new LineReader()
  let [header, transcript, at] = [given, EMPTY_TRANSCRIPT, 0]
  for await (const line of lines) {
    const record = reading(line, (text) => reader.read(text))
    if (record?.type === 'meta') header = { ...header, ...record.set }
    if (!record || record.type === 'meta' || (services.distrustsImports && NAMES_BACKEND_STATE.has(record.type)))
      continue
    if (isEvent(record)) [transcript, at] = [reduce(transcript, outlineOf(record)), record.at]
    // A placeholder in an import must not be filled with a secret of this engine's.
    const masked =
      record.type === 'file'
        ? record
        : services.mask(record.type === 'history' ? withPlainPlaceholders(record) : record)
    reading(line, () => builder.add(masked))
    await builder.drain()
  }
  for (const event of endings(transcript, at)) builder.add(event)
  // A stored log changes its header in later lines.
  const { title, updatedAt, backend, protocol, agent, unconfirmedCwd, settings, pinned } = asImported(header, others)
  const set = { title, updatedAt, backend, protocol, agent, unconfirmedCwd, settings, pinned }
  if (header !== given) builder.add(services.mask({ type: 'meta', set }))
  if (services.distrustsImports)
    builder.add({ type: 'meta', set: { needsSession: true, untrustedUpTo: builder.position } })
  await builder.finish()
  await builder.commit()
}

/** Streams an exported or stored log into the store, whole or not at all. It keeps the log's id only if nothing here has had it. */
export async function importConversation(
  services: Services,
  registry: Registry,
  request: Request,
): Promise<Conversation> {
  const { store, newId } = services
  const lines = linesOf(request)
  const { value: first } = await lines.next()
  if (!first?.text.includes(FORMAT)) throw new ApiError(400, 'not_a_log', NOT_A_LOG)
  const header = reading(first, parseHeader)
  const others = await registry.catalog.undeleted()
  const id = registry.hasId(header.id) || !SAFE_ID.test(header.id) ? newId() : header.id
  // Two conversations in one thread would mix on a server that remembers threads.
  const isShared = !KEEP_SESSIONS.has(header.protocol) && others.some((it) => it.sessionId === header.sessionId)
  const sessionId = isShared || services.distrustsImports ? newId() : header.sessionId
  return registry.addStored(id, async () => {
    // A crash can have left parts of an earlier import.
    await store.remove(partsFolder(id))
    await writeImport(services, { ...header, id, sessionId }, others, lines).catch(async (error: unknown) => {
      await store.remove(partsFolder(id))
      throw error
    })
  })
}

import type { AgentEvent } from '../transcript/events'
import { BackendError, type BackendOptions, causeOf, type Entry, type WireFrame, withFrame } from './backend'
import type { Closing, StreamDecoder } from './decoder'
import { causeIn, keptOf } from './error-text'
import { type Framings, NoEvents, readEvents } from './event-stream'
import { gatewayFailureIn, jsonIn, recordOf } from './fields'
import { excerpt } from './http'
import type { Protocol } from './protocols'
import { recognise, wrongProtocol } from './recognise'
import { contentHider, errorHider } from './secrets'

/** After its last frame a server may still be saving the run, which hanging up could cut short. */
const GRACE_MS = 1000

function notAStream({ url, headers }: BackendOptions, body: string): BackendError {
  const text = errorHider(headers)(body)
  const { error } = recordOf(jsonIn(text))
  if (error)
    return new BackendError(
      'error_in_200',
      `${url} answered 200, but with an error in place of a stream (${causeIn(text)}).`,
      keptOf(text),
    )
  const what = /^[{[]/.test(text) ? 'plain JSON, which is something' : 'something'
  return new BackendError(
    'not_a_stream',
    `${url} answered with ${what} other than an event stream (${excerpt(text, 120)}). Check the address, that the server streams, and any proxy before it.`,
  )
}

/** How the body ended, and why, if the connection broke. */
type Ended = { closing: Closing; cause?: string }

/** Yields the frames of each read, with credentials hidden. A connection that breaks just ends it, and `ended` says so. */
async function* framesOf(
  options: BackendOptions,
  { body, type }: Response,
  signal: AbortSignal,
  framings: Framings | undefined,
  ended: Ended,
): AsyncGenerator<WireFrame[]> {
  const hide = contentHider(options.headers)
  // A response that a script made has the type `default`. It may follow a virtual clock, as the gallery's stories do.
  const isFromNetwork = type !== 'default'
  async function* read(): AsyncGenerator<WireFrame[]> {
    if (body) ended.closing = yield* readEvents(body, signal, { ...framings, isFromNetwork })
  }
  try {
    for await (const frames of read()) yield frames.map((frame) => ({ ...frame, data: hide(frame.data) }))
  } catch (error) {
    if (error instanceof BackendError) throw error
    if (error instanceof NoEvents) throw notAStream(options, error.start)
    ended.cause = causeOf(error)
  }
}

function decodeOrWarn(
  { onViolation }: BackendOptions,
  decoder: StreamDecoder,
  frame: WireFrame,
  at: number,
): AgentEvent[] {
  try {
    return decoder.push(frame, at)
  } catch (error) {
    if (error instanceof BackendError) throw error
    const { data } = frame
    const failure = gatewayFailureIn(data)
    if (failure !== undefined) throw new BackendError('error', causeIn(failure), keptOf(data))
    const cause = excerpt(causeOf(error), 120)
    onViolation?.(`A frame cannot be read: ${cause}.`)
    const text = `The server sent a frame that cannot be read (${cause}). Upshot skipped it, so something may be missing here. Check any proxy before the server.`
    return [{ at, type: 'notice', level: 'warning', text }]
  }
}

export type Reading = {
  decoder: StreamDecoder
  /** A stream of any other protocol is refused. Without it, the decoder answers for what it cannot read. */
  protocol?: Protocol
  framings?: Framings
  /** For a protocol with no end frame: asks the server whether the run is really over. */
  isRunOver?: () => Promise<boolean>
}

/** One response as frames and events, down to its `end`. */
export async function* streamRun(
  options: BackendOptions,
  response: Response,
  { decoder, protocol, framings, isRunOver }: Reading,
  signal: AbortSignal,
): AsyncGenerator<Entry> {
  const { url, now } = options
  const reading = new AbortController()
  const hangUp = (): void => reading.abort()
  signal.addEventListener('abort', hangUp)
  signal.throwIfAborted()
  const ended: Ended = { closing: 'broken' }
  let first = ''
  let isConfirmed = protocol === undefined
  let isPlausible = isConfirmed
  let grace: ReturnType<typeof setTimeout> | undefined
  function entriesOf(frame: WireFrame): Entry[] {
    if (!decoder.readsBlank && !frame.data.trim()) return []
    if (decoder.over && !decoder.acceptsLateFrame?.(frame.data)) return []
    first ||= frame.data
    const found = isConfirmed ? undefined : recognise(frame)
    if (protocol && found?.isSure && found.protocol !== protocol) throw wrongProtocol(url, protocol, found.protocol)
    isConfirmed ||= found?.isSure === true
    const at = now()
    const events = decodeOrWarn(options, decoder, frame, at)
    isPlausible ||= found?.protocol === protocol || events.some(({ type }) => type !== 'notice')
    if (decoder.over) grace ??= setTimeout(hangUp, GRACE_MS)
    else if (grace) {
      clearTimeout(grace)
      grace = undefined
    }
    return withFrame(frame, at, events)
  }
  try {
    for await (const frames of framesOf(options, response, reading.signal, framings, ended))
      for (const frame of frames) for (const entry of entriesOf(frame)) yield entry
  } finally {
    clearTimeout(grace)
    signal.removeEventListener('abort', hangUp)
  }
  signal.throwIfAborted()
  if (ended.closing !== 'broken' && (await isRunOver?.()) === false) ended.closing = 'broken'

  const events = decoder.end(now(), ended.closing)
  const isForeign = !isPlausible && first !== '' && first !== '[DONE]'
  if (isForeign && !events.some((event) => event.type === 'end' && event.kind === 'failed'))
    throw new BackendError(
      'wrong_protocol',
      `${url} sent a stream that Upshot does not know (${excerpt(first, 120)}). If it is an endpoint of your own, use --protocol sse.`,
    )
  const why = ended.cause ? ` (${ended.cause})` : ', with no end marker'
  const message = `The stream from ${url} ended before the agent finished${why}. Check that the server is still running.`
  for (const event of events)
    yield event.type === 'end' && event.kind === 'disconnected' ? { ...event, message } : event
}

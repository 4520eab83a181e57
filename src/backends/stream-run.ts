import type { AgentEvent } from '../transcript/events'
import { BackendError, type BackendOptions, causeOf, type Entry, withFrame } from './backend'
import type { StreamDecoder } from './decoder'
import { causeIn, keptOf } from './error-text'
import { gatewayFailureIn, jsonIn, recordOf } from './fields'
import { excerpt } from './http'
import { PROTOCOLS, type Protocol } from './protocols'
import { recognise, wrongProtocol } from './recognise'
import { contentHider, errorHider } from './secrets'
import { NoEvents, readEvents } from './sse'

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

/** Yields each frame's data, with credentials hidden. A connection that breaks just ends it, and `lost` hears why. */
async function* framesOf(
  options: BackendOptions,
  response: Response,
  signal: AbortSignal,
  lost: (cause: string) => void,
): AsyncGenerator<string> {
  const hide = contentHider(options.headers)
  try {
    if (response.body) for await (const data of readEvents(response.body, signal)) yield hide(data)
  } catch (error) {
    if (error instanceof BackendError) throw error
    if (error instanceof NoEvents) throw notAStream(options, error.start)
    lost(causeOf(error))
  }
}

function decodeOrWarn({ onViolation }: BackendOptions, decoder: StreamDecoder, data: string, at: number): AgentEvent[] {
  try {
    return decoder.push(data, at)
  } catch (error) {
    const failure = gatewayFailureIn(data)
    if (failure !== undefined) throw new BackendError('error', causeIn(failure), keptOf(data))
    const cause = excerpt(causeOf(error), 120)
    onViolation?.(`A frame cannot be read: ${cause}.`)
    const text = `The server sent a frame that cannot be read (${cause}). Upshot skipped it, so something may be missing here. Check any proxy before the server.`
    return [{ at, type: 'notice', level: 'warning', text }]
  }
}

/** The decoder for a stream whose frames show it to be of the protocol `found`, if they show any. Throws to refuse it. */
export type Choose = (found: Protocol | undefined) => StreamDecoder | undefined

export function requireProtocol({ url }: BackendOptions, protocol: Protocol, decoder: StreamDecoder): Choose {
  return (found) => {
    if (found && found !== protocol) throw wrongProtocol(url, protocol, found)
    return decoder
  }
}

/** One response as frames and events, down to its `end`. */
export async function* streamRun(
  options: BackendOptions,
  response: Response,
  choose: Choose,
  signal: AbortSignal,
): AsyncGenerator<Entry> {
  const { url, now } = options
  const reading = new AbortController()
  const hangUp = (): void => reading.abort()
  signal.addEventListener('abort', hangUp)
  signal.throwIfAborted()
  let [lost, first, said] = ['', '', false]
  let found: Protocol | undefined
  let decoder = choose(undefined)
  let grace: ReturnType<typeof setTimeout> | undefined
  try {
    for await (const data of framesOf(options, response, reading.signal, (cause) => (lost = ` (${cause})`))) {
      if (decoder?.over && !decoder.takesLate?.(data)) continue
      first ||= data
      if (!found && (found = recognise(data))) decoder = choose(found)
      const at = now()
      const events = decoder ? decodeOrWarn(options, decoder, data, at) : []
      said ||= events.some(({ type }) => type !== 'notice')
      yield* withFrame(data, at, events)
      if (decoder?.over) grace ??= setTimeout(hangUp, GRACE_MS)
      else {
        clearTimeout(grace)
        grace = undefined
      }
    }
  } finally {
    clearTimeout(grace)
    signal.removeEventListener('abort', hangUp)
  }
  signal.throwIfAborted()

  const events = decoder?.end(now()) ?? [{ at: now(), type: 'end', kind: 'disconnected' }]
  const foreign = !found && !said && first !== '' && first !== '[DONE]'
  if (foreign && !events.some((event) => event.type === 'end' && event.kind === 'failed'))
    throw new BackendError(
      'wrong_protocol',
      `${url} sent a stream that Upshot does not know (${excerpt(first, 120)}). It reads ${Object.values(PROTOCOLS).join(', ')}; see --protocol.`,
    )
  const message = `The stream from ${url} ended before the agent finished${lost || ', with no end marker'}. Check that the server is still running.`
  for (const event of events)
    yield event.type === 'end' && event.kind === 'disconnected' ? { ...event, message } : event
}

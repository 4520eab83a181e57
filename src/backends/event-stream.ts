import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { LIMITS, MB } from '../transcript/limits'
import { BackendError, type WireFrame } from './backend'
import type { Closing } from './decoder'
import { jsonIn, recordOf } from './fields'
import { pacedReads } from './paced-reads'
import { recognise } from './recognise'

const KEPT_START = 4096

/** The body held no event at all. `start` is how it began. */
export class NoEvents extends Error {
  readonly start: string

  constructor(start: string) {
    super('it is not an event stream')
    this.start = start
  }
}

/** Older llama.cpp puts a failure on an `error:` line. This is the frame that newer ones send for it. */
export function errorLineData(value = ''): string {
  try {
    return JSON.stringify({ error: JSON.parse(value) as unknown })
  } catch {
    return JSON.stringify({ error: value })
  }
}

/** Some servers write a failure into the stream as bare JSON, on lines that the standard would ignore. */
export class BareLines {
  private text = ''

  add(line = ''): void {
    if (this.text.length < KEPT_START * 16) this.text += line
  }

  /** The frame for the failure in the lines since the last event, if they hold one. */
  take(): WireFrame[] {
    const { error } = recordOf(this.text && [jsonIn(this.text)].flat()[0])
    this.text = ''
    return error ? [{ data: JSON.stringify({ error }) }] : []
  }
}

/** Most decoders read only the data, so a failure that is marked by the event's name alone is marked there too. */
export function frameOf({ event: name, id, data }: EventSourceMessage): WireFrame {
  const event = name?.trim()
  const named = { ...(event && { event }), ...(id && { id }) }
  if (event !== 'error' || recognise({ data })?.isSure) return { ...named, data }
  const { type, error } = recordOf(jsonIn(data))
  return { ...named, data: type === 'error' || (error && type === undefined) ? data : errorLineData(data) }
}

/** `lastLine` is what follows the body's last line break, and `hasFrame` says whether closing that line gave a frame. */
export function closingOf(lastLine: string, hasFrame: boolean): Closing {
  if (/^(\s*$|:)/.test(lastLine)) return 'complete'
  return hasFrame ? 'unterminated' : 'broken'
}

/** The event name given to each chunk of a plain-text body. */
const PLAIN_TEXT = 'text/plain'
/** Matches the start of an event stream, JSON, an HTML page or the AI SDK's old data stream. */
const NOT_PLAIN_TEXT = /^\s*((data|event|id|retry|error)?:|\{\s*"|\[\s*\{|<(!|html)|\w:["{[])/i
const TELLING_LENGTH = 6

/** The formats that a custom endpoint may send in place of server-sent events. */
export type Framings = { jsonLines?: boolean; plainText?: boolean }

/**
 * Yields the events of each read together, and returns how the body ended. A last event that lacks its blank line is yielded too, though the
 * standard drops it: a complete frame is worth having, and the adapter reports one that is cut.
 */
export async function* readEvents(
  body: ReadableStream<Uint8Array>,
  signal: AbortSignal,
  { jsonLines, plainText, isFromNetwork }: Framings & { isFromNetwork?: boolean } = {},
): AsyncGenerator<WireFrame[], Closing> {
  const ready: WireFrame[] = []
  const bare = new BareLines()
  let start: string | undefined = ''
  function add(frame: WireFrame): void {
    ready.push(...bare.take(), frame)
    if (frame.data.trim()) start = undefined
  }
  const parser = createParser({
    onEvent: (event) => add(frameOf(event)),
    maxBufferSize: LIMITS.frameMB * MB,
    onError({ type, field, value, line = '' }) {
      if (field === 'error') add({ data: errorLineData(value) })
      else if (jsonLines && /^\{\s*"/.test(line)) add({ data: line })
      else bare.add(line)
      if (type !== 'max-buffer-size-exceeded') return
      throw new BackendError(
        'frame_too_large',
        `The server sent a frame of more than ${LIMITS.frameMB} MB, so Upshot ended the run. Have the tool return less.`,
      )
    },
  })
  let isPlain = plainText ? undefined : false
  let [unread, lastLine] = ['', '']
  const decoder = new TextDecoder()
  const reader = body.getReader()
  const read = isFromNetwork ? pacedReads(reader) : () => reader.read()
  // An in-process handler has no socket, so it sees an abort only when its response body is cancelled.
  const cancel = (): void => void reader.cancel().catch(() => {})
  signal.addEventListener('abort', cancel)
  try {
    for (let isDone = false; !isDone && !signal.aborted; ) {
      const { done, value } = await read()
      isDone = done
      unread += decoder.decode(value, { stream: !done })
      if (done || unread.trimStart().length >= TELLING_LENGTH) isPlain ??= !NOT_PLAIN_TEXT.test(unread)
      if (isPlain === undefined || unread === '') continue
      if (isPlain) add({ event: PLAIN_TEXT, data: unread })
      else {
        parser.feed(unread)
        const lineStart = Math.max(unread.lastIndexOf('\n'), unread.lastIndexOf('\r')) + 1
        lastLine = ((lineStart > 0 ? '' : lastLine) + unread.slice(lineStart, lineStart + 9)).slice(0, 9)
      }
      if (start !== undefined && start.length < KEPT_START) start += unread.slice(0, KEPT_START)
      unread = ''
      yield ready.splice(0)
    }
    parser.feed('\n\n')
    const closing = closingOf(lastLine, ready.length > 0)
    yield ready.splice(0)
    signal.throwIfAborted()
    if (start === undefined) yield bare.take()
    if (start && /^(?!:|data|event|id|retry)\S/m.test(start)) throw new NoEvents(start.trim())
    return closing
  } finally {
    signal.removeEventListener('abort', cancel)
    cancel()
  }
}

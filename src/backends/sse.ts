import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { LIMITS, MB } from '../transcript/limits'
import { BackendError } from './backend'
import { jsonIn, recordOf } from './fields'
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
  take(): string[] {
    const { error } = recordOf(this.text && [jsonIn(this.text)].flat()[0])
    this.text = ''
    return error ? [JSON.stringify({ error })] : []
  }
}

/** Adapters see only the data, so a failure that is marked by the event's name alone has to be marked there too. */
export function dataOf({ event, data }: EventSourceMessage): string {
  if (event !== 'error' || recognise(data)) return data
  const { type, error } = recordOf(jsonIn(data))
  return type === 'error' || (error && type === undefined) ? data : errorLineData(data)
}

/**
 * Yields each event's data. A last event that lacks its blank line is yielded too, though the standard drops it:
 * a complete frame is worth having, and the adapter reports one that is cut.
 */
export async function* readEvents(body: ReadableStream<Uint8Array>, signal: AbortSignal): AsyncGenerator<string> {
  const ready: string[] = []
  const bare = new BareLines()
  const parser = createParser({
    onEvent: (event) => event.data.trim() && ready.push(...bare.take(), dataOf(event)),
    maxBufferSize: LIMITS.frameMB * MB,
    onError({ type, field, value, line }) {
      if (field === 'error') ready.push(errorLineData(value))
      else bare.add(line)
      if (type !== 'max-buffer-size-exceeded') return
      throw new BackendError(
        'frame_too_large',
        `The server sent a frame of more than ${LIMITS.frameMB} MB, so Upshot ended the run. Have the tool return less.`,
      )
    },
  })
  let start: string | undefined = ''
  const decoder = new TextDecoder()
  const reader = body.getReader()
  // A handler that is called directly, with no socket between, learns of an abort only through its body.
  const cancel = (): void => void reader.cancel().catch(() => {})
  signal.addEventListener('abort', cancel)
  try {
    while (!signal.aborted) {
      const { done, value } = await reader.read()
      const text = done ? `${decoder.decode()}\n\n` : decoder.decode(value, { stream: true })
      parser.feed(text)
      if (ready.length > 0) start = undefined
      else if (start !== undefined && start.length < KEPT_START) start += text.slice(0, KEPT_START)
      yield* ready.splice(0)
      if (done) break
    }
    signal.throwIfAborted()
    if (start === undefined) yield* bare.take()
    if (start && /^(?!:|data|event|id|retry)\S/m.test(start)) throw new NoEvents(start.trim())
  } finally {
    signal.removeEventListener('abort', cancel)
    cancel()
  }
}

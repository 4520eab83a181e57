import { createParser } from 'eventsource-parser'
import { LIMITS, MB } from '../transcript/limits'
import { BackendError } from './backend'

/**
 * Yields each event's data. A last event that lacks its blank line is yielded too, though the standard drops it:
 * a complete frame is worth having, and the adapter reports one that is cut.
 */
export async function* readEvents(body: ReadableStream<Uint8Array>, signal: AbortSignal): AsyncGenerator<string> {
  const ready: string[] = []
  const parser = createParser({
    onEvent: ({ data }) => data.trim() && ready.push(data),
    maxBufferSize: LIMITS.frameMB * MB,
    onError({ type }) {
      if (type !== 'max-buffer-size-exceeded') return
      throw new BackendError(
        'frame_too_large',
        `The server sent a frame of more than ${LIMITS.frameMB} MB, so Upshot ended the run. Have the tool return less.`,
      )
    },
  })
  const decoder = new TextDecoder()
  const reader = body.getReader()
  // A handler that is called directly, with no socket between, learns of an abort only through its body.
  const cancel = (): void => void reader.cancel().catch(() => {})
  signal.addEventListener('abort', cancel)
  try {
    while (!signal.aborted) {
      const { done, value } = await reader.read()
      parser.feed(done ? `${decoder.decode()}\n\n` : decoder.decode(value, { stream: true }))
      yield* ready.splice(0)
      if (done) break
    }
    signal.throwIfAborted()
  } finally {
    signal.removeEventListener('abort', cancel)
    cancel()
  }
}

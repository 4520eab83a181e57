import { createParser } from 'eventsource-parser'

/**
 * Yields each event's data. A last event that lacks its blank line is yielded too, though the standard drops it:
 * a complete frame is worth having, and the adapter reports one that is cut.
 */
export async function* readEvents(body: ReadableStream<Uint8Array>, signal: AbortSignal): AsyncGenerator<string> {
  const ready: string[] = []
  const parser = createParser({ onEvent: ({ data }) => data.trim() && ready.push(data) })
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

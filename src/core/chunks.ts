/** A response's body, a Node stream, or the whole of either. */
export type Source = ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string> | Uint8Array | string

/** Safari cannot iterate a stream by itself. */
async function* iterate(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader()
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value
  } finally {
    reader.cancel().catch(() => {})
  }
}

function partsOf(source: Source): AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string> {
  if (typeof source === 'string' || source instanceof Uint8Array) return [source]
  const given: object = Object(source)
  if ('getReader' in given) return iterate(source as ReadableStream<Uint8Array>)
  if (Symbol.asyncIterator in given) return source
  throw new TypeError("A source is a stream, such as a response's body, or a string or bytes.")
}

/** A source that breaks just ends, so that its run ends as a lost one. `failure` then holds the cause. */
export function chunksOf(source: Source): { chunks: AsyncIterable<Uint8Array>; failure: unknown[] } {
  const parts = partsOf(source)
  const failure: unknown[] = []
  async function* chunks(): AsyncGenerator<Uint8Array> {
    const encoder = new TextEncoder()
    try {
      for await (const part of parts) yield typeof part === 'string' ? encoder.encode(part) : part
    } catch (error) {
      failure.push(error)
    }
  }
  return { chunks: chunks(), failure }
}

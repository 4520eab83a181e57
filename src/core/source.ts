/** A response, its body, a Node stream, or the whole of one. */
export type Source =
  Response | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string> | Uint8Array | ArrayBuffer | string | null

type Parts = { parts: AsyncIterable<unknown> | Iterable<unknown>; release?: () => unknown }

export type Opened = {
  /** A source that breaks just ends, so that its run ends as a lost one. */
  chunks: AsyncIterable<Uint8Array>
  /** Why it broke, once it has. */
  failure?: { error: unknown }
  /** That of a response which is no success. Its body then holds the reason. */
  status?: number
  /** Lets go of the source, whether or not any of it was read. */
  close(): void
}

const NO_SOURCE = 'A source is a response, a stream of bytes or text, or a string or bytes.'

/** Safari cannot iterate a stream by itself. */
function ofStream(stream: ReadableStream<Uint8Array>): Parts {
  const reader = stream.getReader()
  async function* parts(): AsyncGenerator<Uint8Array> {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value
  }
  return { parts: parts(), release: () => reader.cancel() }
}

function partsOf(source: Source): Parts {
  if (source === null) return { parts: [] }
  if (typeof source === 'string' || ArrayBuffer.isView(source)) return { parts: [source] }
  if (typeof source !== 'object') throw new TypeError(NO_SOURCE)
  if ('byteLength' in source) return { parts: [new Uint8Array(source)] }
  if ('getReader' in source) return ofStream(source)
  if ('body' in source) return partsOf(source.body)
  if (!(Symbol.asyncIterator in source)) throw new TypeError(NO_SOURCE)
  const iterator = source[Symbol.asyncIterator]()
  // A Node stream's iterator does not end it unless it has been started.
  const release = (): unknown => (source as { destroy?: () => unknown }).destroy?.() ?? iterator.return?.()
  return { parts: { [Symbol.asyncIterator]: () => iterator }, release }
}

export function openSource(source: Source): Opened {
  const { parts, release } = partsOf(source)
  async function* chunks(): AsyncGenerator<Uint8Array> {
    const encoder = new TextEncoder()
    let half = ''
    try {
      for await (const part of parts) {
        if (ArrayBuffer.isView(part)) yield new Uint8Array(part.buffer, part.byteOffset, part.byteLength)
        else if (typeof part === 'string') {
          const text = half + part
          half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : ''
          yield encoder.encode(half ? text.slice(0, -1) : text)
        } else throw new TypeError(`${NO_SOURCE} This one gives values that are already parsed.`)
      }
    } catch (error) {
      opened.failure = { error }
    }
  }
  const { ok, status } = Object(source) as Partial<Response>
  const opened: Opened = {
    chunks: chunks(),
    status: ok === false ? status : undefined,
    close: () => void Promise.resolve(release?.()).catch(() => {}),
  }
  return opened
}

import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'

export type Decoder = Pick<TextDecoder, 'decode'>

const MARK_BYTES = 3

export class UnknownEncoding extends Error {
  constructor() {
    super('the file is not UTF-8, or UTF-16 with a byte-order mark. Save it as UTF-8')
  }
}

/** Makes the first chunk long enough to hold a byte-order mark. */
async function* withWholeMark(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let start: Uint8Array | undefined = new Uint8Array()
  for await (const chunk of chunks) {
    const bytes: Uint8Array = start?.length ? Uint8Array.of(...start, ...chunk.subarray(0, MARK_BYTES)) : chunk
    const rest = start?.length ? chunk.subarray(MARK_BYTES) : undefined
    start = start && bytes.length < MARK_BYTES ? bytes : undefined
    if (!start) yield* rest ? [bytes, rest] : [bytes]
  }
  if (start) yield start
}

/** Decodes UTF-8, or what a byte-order mark names. Anything else is ambiguous, and needs the person's choice as `chosen`. */
export async function* decodeText(chunks: AsyncIterable<Uint8Array>, chosen?: Decoder): AsyncGenerator<string> {
  let decoder: Decoder | undefined
  for await (const chunk of withWholeMark(chunks)) {
    const isFirst = !decoder
    const marked = isFirst ? getBOMEncoding(chunk) : null
    decoder ??= chosen && !marked ? chosen : new TextDecoder(marked ?? 'utf-8', { fatal: true })
    let text: string
    try {
      text = decoder.decode(chunk, { stream: true })
    } catch {
      throw new UnknownEncoding()
    }
    // UTF-16 with no mark, and UTF-32, decode without an error, into letters with NULs between them.
    if (isFirst && text.slice(0, 2).includes('\0')) throw new UnknownEncoding()
    yield text
  }
}

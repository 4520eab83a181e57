type Decode = (bytes: Uint8Array) => string

function standard(encoding: string): Decode {
  const decoder = new TextDecoder(encoding)
  return (bytes) => decoder.decode(bytes, { stream: true })
}

/** Stands for bytes that are not UTF-8. No valid text decodes to a lone surrogate, while it may well hold U+FFFD. */
export const NOT_TEXT = '\udc00'

function strictUtf8(): Decode {
  const lenient = standard('utf-8')
  const strict = new TextDecoder('utf-8', { fatal: true })
  let valid = true
  return (bytes) => {
    try {
      if (valid) strict.decode(bytes, { stream: true })
    } catch {
      valid = false
    }
    return valid ? lenient(bytes) : lenient(bytes).replaceAll('\ufffd', NOT_TEXT)
  }
}

/** The Encoding Standard leaves UTF-32 out, but PowerShell and iconv write it. */
function utf32(littleEndian: boolean): Decode {
  let rest = new Uint8Array()
  return (bytes) => {
    const all = concat(rest, bytes)
    const whole = all.length - (all.length % 4)
    const view = new DataView(all.buffer)
    rest = all.slice(whole)
    let text = ''
    for (let at = 0; at < whole; at += 4) {
      const point = view.getUint32(at, littleEndian)
      text += point > 0x10ffff ? '\ufffd' : String.fromCodePoint(point)
    }
    return text
  }
}

function concat(a: Uint8Array, b: Uint8Array): Uint8Array<ArrayBuffer> {
  const all = new Uint8Array(a.length + b.length)
  all.set(a)
  all.set(b, a.length)
  return all
}

/** By the byte-order mark, or by where the zeros fall: every format that Upshot reads starts with ASCII. */
function detect([a, b, c, d]: Uint8Array): Decode {
  if (a === 0 && b === 0) return utf32(false)
  if (c === 0 && d === 0) return utf32(true)
  if ((a === 0xfe && b === 0xff) || a === 0) return standard('utf-16be')
  if ((a === 0xff && b === 0xfe) || b === 0) return standard('utf-16le')
  return strictUtf8()
}

/** Decodes a file in any Unicode encoding. */
export async function* decodeText(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let start = new Uint8Array()
  let decode: Decode | undefined
  for await (const chunk of chunks) {
    if (decode) {
      yield decode(chunk)
      continue
    }
    start = concat(start, chunk)
    if (start.length < 4) continue
    decode = detect(start)
    yield decode(start)
  }
  if (!decode) yield new TextDecoder().decode(start)
}

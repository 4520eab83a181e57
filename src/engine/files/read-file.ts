import { loadReaders, type Readers } from '../../backends/any-decoder'
import type { Emit, FileItem, FormatReader } from '../../backends/format-reader'
import { createLineSplitter } from '../../backends/lines'
import { messageLogReader } from '../../backends/recorded'
import { LIMITS, MB } from '../../transcript/limits'
import { FORMAT } from '../storage/log-format'
import { type Decoder, decodeText, UnknownEncoding } from './decode-text'
import { readDocument, readLog, readStream } from './formats'

const SKIP: FormatReader = { line() {}, end() {} }

function chooseFormat(text: string, number: number, emit: Emit, readers: Readers): FormatReader {
  if (/^((data|event|id|retry)?:|error: ?\{)/.test(text)) return readStream(emit, number, readers)
  if (text.startsWith('{') && text.slice(0, 60).includes(FORMAT)) return readLog(emit, number)
  const messages = messageLogReader(text, emit)
  if (messages) return messages
  if (/^\s*[{[]/.test(text)) return readDocument(emit, number, readers)
  const what = /^\s*</.test(text) ? 'a page of HTML, not' : 'not'
  emit({ type: 'fault', line: number, message: `this is ${what} an event stream, a stored session or an Upshot log` })
  return SKIP
}

/** Passes over blank lines and blocks of HTTP headers, then lets the first other line choose the format. */
function readAny(emit: Emit, readers: Readers): FormatReader {
  let format: FormatReader | undefined
  let status: { text: string; line: number } | undefined
  let inHeaders = false
  const refusal = (body: string): FormatReader | undefined => {
    if (!status || /^\S+ 2/.test(status.text)) return undefined
    emit({
      type: 'fault',
      line: status.line,
      message: `the server answered ${status.text.replace(/^\S+ /, '').trim()} ${body.slice(0, 200)}`.trim(),
    })
    return SKIP
  }
  return {
    line(raw, number) {
      // Joining files leaves byte-order marks in the middle.
      const text = raw.startsWith('\ufeff') ? raw.slice(1) : raw
      if (/^HTTP\/[\d.]+ \d/.test(text)) status = { text, line: number }
      inHeaders = status?.line === number || (inHeaders && text.trim() !== '')
      if (inHeaders || (!format && text.trim() === '')) return
      format ??= refusal(text) ?? chooseFormat(text, number, emit, readers)
      format.line(text, number)
    },
    end(isBroken) {
      format ??= refusal('')
      if (format) format.end(isBroken)
      else
        emit({ type: 'fault', line: 1, message: status ? 'the response has headers but no body' : 'the file is empty' })
    },
  }
}

type Options = {
  /** Asked at the end whether the source failed. */
  isBroken?: () => boolean
  /** For a file whose encoding the person has named. */
  decoder?: Decoder
  /** Ends the sentence that reports an unknown encoding. */
  encodingHint?: string
}

/** Reads a recording, a stored session or a log, as shells and editors save them. A fault costs as little as it can. */
export async function* readFile(
  chunks: AsyncIterable<Uint8Array>,
  { isBroken, decoder, encodingHint = '' }: Options = {},
): AsyncGenerator<FileItem[]> {
  const items: FileItem[] = []
  // The first chunk is asked for before anything is awaited, since a Node stream that fails unheard ends the process.
  const start = async (): Promise<FormatReader> => readAny((item) => items.push(item), await loadReaders())
  let reader: FormatReader | undefined
  const splitter = createLineSplitter()
  let number = 0
  let unbroken = 0
  const givingUp = (message: string): FileItem[] => [...items, { type: 'fault', line: number + 1, message }]
  try {
    for await (const text of decodeText(chunks, decoder)) {
      reader ??= await start()
      const lines = splitter.push(text)
      for (const line of lines) reader.line(line, ++number)
      unbroken = lines.length > 0 ? 0 : unbroken + text.length
      if (unbroken > LIMITS.documentMB * MB)
        return yield givingUp(`this line is longer than ${LIMITS.documentMB} MB, which is the limit`)
      yield items.splice(0)
    }
  } catch (error) {
    if (error instanceof UnknownEncoding) return yield givingUp(error.message + encodingHint)
    throw error
  }
  reader ??= await start()
  for (const line of splitter.flush()) reader.line(line, ++number)
  reader.end(isBroken?.())
  yield items
}

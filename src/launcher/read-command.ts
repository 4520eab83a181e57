import { createReadStream } from 'node:fs'
import type { Decoder } from '../engine/files/decode-text'
import { readFile } from '../engine/files/read-file'
import { judge } from '../transcript/answer'
import { describeEnding } from '../transcript/endings'
import { EMPTY_LIST, itemAt, lastItem, withItem } from '../transcript/list'
import { EMPTY_TRANSCRIPT, type Exchange } from '../transcript/model'
import { reduce } from '../transcript/reduce'
import { type PayloadContext, stopPayload } from '../transcript/stop-payload'
import { escapeControlChars, tell, UsageError } from './terminal'

const FILE_ERRORS = new Map([
  ['ENOENT', 'there is no such file'],
  ['EISDIR', 'this is a folder, not a file'],
  ['EACCES', 'you may not read this file'],
])

type Print = (exchange: Exchange, context: PayloadContext) => void

function printPayload(exchange: Exchange, context: PayloadContext): void {
  const payload = stopPayload(exchange, context)
  if (payload) process.stdout.write(`${JSON.stringify(payload)}\n`)
}

function textPrinter(): Print {
  let count = 0
  let gap = ''
  return (exchange) => {
    const verdict = judge(exchange)
    const text = verdict.answer?.turn.text.trim()
    if (text) process.stdout.write(`${gap}${process.stdout.isTTY ? escapeControlChars(text) : text}\n`)
    gap = text ? '\n' : gap
    const remark = verdict.ending ? describeEnding(exchange, verdict) : { title: 'It has not ended', detail: '' }
    count++
    if (remark) tell(`upshot: exchange ${count}: ${remark.title}. ${remark.detail}`.trimEnd())
  }
}

/** Node's own decoder reads Windows-1252 as Latin-1, which loses the euro sign and curly quotes. */
async function decoderFor(encoding: string): Promise<Decoder> {
  const { TextDecoder } = await import('@exodus/bytes/encoding.js')
  try {
    return new TextDecoder(encoding)
  } catch {
    throw new UsageError(
      `"${encoding}" is not a known encoding. Use a name such as windows-1252, shift_jis or utf-16le.`,
    )
  }
}

/** Prints whatever can be read, and says whether that was everything. */
export async function printAnswers(files: readonly string[], json: boolean, encoding?: string): Promise<boolean> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1))
  const print = json ? printPayload : textPrinter()
  let transcript = EMPTY_TRANSCRIPT
  let exchangeContext: PayloadContext = { cwd: process.cwd() }
  let sound = true
  const report = (where: string, message: string): void => {
    sound = false
    tell(`upshot: ${where}: ${message}`)
  }

  for (const file of files) {
    const name = file === '-' ? 'standard input' : file
    let context: PayloadContext = { cwd: process.cwd() }
    const decoder = encoding === undefined ? undefined : await decoderFor(encoding)
    try {
      const options = { decoder, encodingHint: ', or name its encoding with --encoding' }
      for await (const items of readFile(file === '-' ? process.stdin : createReadStream(file), options)) {
        for (const item of items) {
          if (item.type === 'fault') report(`${name}:${item.line}`, item.message)
          else if (item.type === 'context') context = { cwd: item.cwd ?? context.cwd, sessionId: item.sessionId }
          else if (item.type !== 'frame') {
            transcript = reduce(transcript, item)
            // Only the latest exchange is kept, so memory does not grow with the conversation.
            const next = itemAt(transcript, 1)
            if (next) print(itemAt(transcript, 0) as Exchange, exchangeContext)
            if (next) transcript = withItem(EMPTY_LIST, 0, { ...next, index: 0 })
            exchangeContext = context
          }
        }
      }
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException
      report(name, FILE_ERRORS.get(code) ?? message)
    }
  }
  const last = lastItem(transcript)
  if (last) print(last, exchangeContext)
  return sound
}

import type { FileHandle } from 'node:fs/promises'
import type { AuditLine } from '../engine/audit/digest'

const CHUNK_BYTES = 96 * 1024
export const NEWLINE = 0x0a

/** Whole lines from `from` to `to`, as bytes that are valid until the next piece is asked for. The last may be torn. */
export async function* readPieces(file: FileHandle, from: number, to: number): AsyncGenerator<Buffer> {
  let buffer = Buffer.allocUnsafe(CHUNK_BYTES)
  for (let position = from; position < to; ) {
    const { bytesRead } = await file.read(buffer, 0, Math.min(buffer.length, to - position), position)
    if (bytesRead === 0) return
    const isLast = bytesRead < buffer.length || position + bytesRead === to
    const end = isLast ? bytesRead : buffer.lastIndexOf(NEWLINE) + 1
    if (end === 0) buffer = Buffer.allocUnsafe(buffer.length * 2)
    else yield buffer.subarray(0, end)
    position += end
  }
}

export type Cursor = { position: number; line: number }

/** Reads from the cursor, and moves it. Trimming drops a byte-order mark and a CR, and blank lines are passed over. */
export async function* readLines(file: FileHandle, cursor: Cursor, to: number): AsyncGenerator<AuditLine[]> {
  for await (const piece of readPieces(file, cursor.position, to)) {
    const lines = []
    for (let start = 0; start < piece.length; ) {
      const newline = piece.indexOf(NEWLINE, start)
      const end = newline < 0 ? piece.length : newline
      const text = piece.toString('utf8', start, end).trim()
      if (text) lines.push({ line: cursor.line, start: cursor.position + start, length: end - start, text })
      if (newline >= 0) cursor.line++
      start = end + 1
    }
    cursor.position += piece.length
    yield lines
  }
}

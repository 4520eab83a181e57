import { constants } from 'node:fs'
import { type FileHandle, open, rm } from 'node:fs/promises'
import type { EndingKind } from '../engine/api/audit-contract'
import type { AuditEntry } from '../engine/audit/digest'
import { entryOf, fieldsOf } from '../engine/audit/digest'
import { type Cursor, readLines, readPieces } from './file-lines'

// The index is a header of fixed width, then a JSON array and a comma for each line of the audit. The header is written
// last and holds the index's size, so an update that was cut short shows.

const HEADER_BYTES = 256
/** Change it whenever a digest's fields or meaning change. */
const VERSION = 3

type Header = { version: number; stamp: string; cursor: Cursor; size: number }
type Amount = number | null
type Figures = [durationMs: Amount, inputTokens: Amount, outputTokens: Amount, cost: Amount]
type Digested = [
  number,
  string,
  string,
  string | null,
  EndingKind,
  ...Figures,
  string[],
  string,
  deciders: string,
  isCostPartial?: true,
]
type Row = [line: number, start: number, length: number, digest?: Digested]

/** The audit at one moment. `stamps` are the states that it grew from by appends alone, and end with its own. */
export type Snapshot = { file: FileHandle; size: number; stamps: readonly string[] }
export type OpenIndex = { file: FileHandle; size: number }

function encode({ line, start, length, digest }: AuditEntry): string {
  if (!digest) return `${JSON.stringify([line, start, length])},\n`
  const { time, exchangeId, backend, agent, ending, tools, outcomes, deciders = '' } = digest
  const figures = [digest.durationMs, digest.inputTokens, digest.outputTokens, digest.cost]
  const flags = digest.isCostPartial ? [true] : []
  const row = [
    line,
    start,
    length,
    [time, exchangeId, backend, agent, ending, ...figures, tools, outcomes, deciders, ...flags],
  ]
  return `${JSON.stringify(row)},\n`
}

function decode(row: Row): AuditEntry {
  const kept = row[3]
  const digest = kept && {
    time: kept[0],
    exchangeId: kept[1],
    backend: kept[2],
    agent: kept[3] ?? undefined,
    ending: kept[4],
    durationMs: kept[5] ?? undefined,
    inputTokens: kept[6] ?? undefined,
    outputTokens: kept[7] ?? undefined,
    cost: kept[8] ?? undefined,
    tools: kept[9],
    outcomes: kept[10],
    deciders: kept[11] || undefined,
    isCostPartial: kept[12],
  }
  return { line: row[0], start: row[1], length: row[2], digest }
}

async function usableHeader(path: string, { stamps }: Snapshot): Promise<Header | undefined> {
  const file = await open(path).catch(() => undefined)
  if (!file) return undefined
  try {
    const { buffer } = await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0)
    const header = fieldsOf(buffer.toString()) as Header
    const { size } = await file.stat()
    return header.version === VERSION && header.size === size && stamps.includes(header.stamp) ? header : undefined
  } finally {
    await file.close()
  }
}

async function writeAt(file: FileHandle, position: number, text: string): Promise<number> {
  const { bytesWritten } = await file.write(text, position)
  if (bytesWritten < Buffer.byteLength(text)) throw new Error('the disk is full')
  return position + bytesWritten
}

/** Extends the index to the snapshot, or builds it anew. Calls must not overlap. The caller closes the file. */
export async function updateIndex(path: string, audit: Snapshot): Promise<OpenIndex> {
  const header = await usableHeader(path, audit)
  // Removed, not truncated, since another request may still be reading it.
  if (!header) await rm(path, { force: true })
  const file = await open(path, constants.O_RDWR | constants.O_CREAT, 0o600)
  try {
    const stamp = audit.stamps.at(-1)
    const cursor = header?.cursor ?? { position: 0, line: 1 }
    let size = header?.size ?? HEADER_BYTES
    if (header?.stamp === stamp) return { file, size }
    for await (const lines of readLines(audit.file, cursor, audit.size))
      size = await writeAt(file, size, lines.map(entryOf).map(encode).join(''))
    await writeAt(file, 0, `${JSON.stringify({ version: VERSION, stamp, cursor, size }).padEnd(HEADER_BYTES - 1)}\n`)
    return { file, size }
  } catch (error) {
    await file.close()
    await rm(path, { force: true })
    throw error
  }
}

export async function* readIndex({ file, size }: OpenIndex): AsyncGenerator<AuditEntry[]> {
  for await (const piece of readPieces(file, HEADER_BYTES, size))
    yield (JSON.parse(`[${piece.toString('utf8', 0, piece.length - 2)}]`) as Row[]).map(decode)
}

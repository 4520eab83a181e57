import { causeOf, type SessionSummary } from '../../backends/backend'
import { keepsHistory } from '../../backends/protocols'
import { ApiError } from '../api/api-error'
import type { ConversationSummary } from '../api/contract'
import { FORMAT, FORMAT_VERSION, type Header, type LogRecord, parseHeader, parseRecord, withMeta } from './log-format'
import { safeName } from './paths'

const TITLE_LENGTH = 60

export function titleFrom(prompt: string): string {
  const characters = Array.from(prompt.trimStart().slice(0, 1000).trim().replace(/\s+/g, ' '))
  const start = characters.slice(0, TITLE_LENGTH).join('')
  return characters.length > TITLE_LENGTH ? `${start.replace(/ \S{0,12}$/, '')}…` : start
}

export function forkTitle(title: string, others: readonly Header[]): string {
  const [base, taken] = [title.replace(/ \(\d+\)$/, ''), new Set(others.map((it) => it.title))]
  let number = 2
  while (taken.has(`${base} (${number})`)) number++
  return `${base} (${number})`
}

export function isDeleted(header: Header | undefined): boolean {
  return typeof header?.deletedAt === 'number'
}

export function summarise(header: Header): ConversationSummary {
  const { id, title, updatedAt, backend, agent, cwd, settings, forkOf } = header
  if (isDeleted(header))
    return { id, title: '', updatedAt, backend, deleted: true, ...(header.deletedAt === 0 && { erased: true }) }
  const { queue, paused, steering, handedOver, approves, approvesAll, pinned } = header
  return {
    id,
    title,
    updatedAt,
    backend,
    agent,
    cwd,
    unconfirmedCwd: header.unconfirmedCwd ?? undefined,
    settings,
    forkOf,
    queue,
    paused,
    steering: handedOver ? [...handedOver, ...(steering ?? [])] : steering,
    approves,
    approvesAll,
    pinned,
    hasBackendCopy: (keepsHistory(header.protocol) && !header.isSessionLost) || undefined,
  }
}

export function headerFor(backend: string, protocol: string, session: SessionSummary): Header {
  const { id: sessionId, title, createdAt: updatedAt, cwd, agent } = session
  return {
    format: FORMAT,
    version: FORMAT_VERSION,
    id: safeName(sessionId),
    protocol,
    sessionId,
    backend,
    title: title || 'Untitled',
    updatedAt,
    cwd,
    agent,
  }
}

export function withCwdUnconfirmed({ cwd, ...header }: Header): Header {
  return { ...header, unconfirmedCwd: cwd || header.unconfirmedCwd }
}

/** What can be known of a log whose first line is lost. Its backend is found again by its session. */
function salvagedHeader(id: string, title: string, records: readonly LogRecord[]): Header {
  const sessionId = records.find((record) => record.type === 'session')?.id ?? id
  return { format: FORMAT, version: FORMAT_VERSION, id, protocol: '', sessionId, backend: '', title, updatedAt: 0 }
}

/** Throws for a newer format, and for a file with nothing of ours in it. Both are left as they are. */
export function storedHeader(
  id: string,
  line: string,
  records: readonly LogRecord[],
): { header: Header; salvaged?: true } {
  try {
    return { header: { ...parseHeader(line), id } }
  } catch (error) {
    if (error instanceof ApiError) throw error
    const prompt = records.find((record) => record.type === 'prompt')
    const version = Number(/"version":\s*(\d+)/.exec(line)?.[1] ?? FORMAT_VERSION)
    if (prompt && version <= FORMAT_VERSION)
      return { header: salvagedHeader(id, titleFrom(prompt.text), records), salvaged: true }
    throw new ApiError(
      409,
      'damaged',
      `The first line of ${id}.jsonl cannot be read (${causeOf(error)}). The file was left as it is.`,
    )
  }
}

/** A log that cannot be read is listed too, so that opening it can say why. */
export function listedHeader(id: string, [first = '', ...metas]: readonly string[]): Header {
  const records = metas.flatMap((line) => {
    try {
      return parseRecord(line) ?? []
    } catch {
      return []
    }
  })
  try {
    return withMeta({ ...parseHeader(first), id }, records)
  } catch (error) {
    if (error instanceof ApiError) return salvagedHeader(id, 'From a newer Upshot', [])
    return withMeta(salvagedHeader(id, 'Damaged conversation', []), records)
  }
}

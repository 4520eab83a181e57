import type { Stats } from 'node:fs'
import { type FileHandle, mkdir, open, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { entryOf } from '../engine/audit/digest'
import { withoutWords } from '../engine/audit/record'
import { type AuditStore, findRecorded } from '../engine/audit/store'
import { type OpenIndex, readIndex, type Snapshot, updateIndex } from './audit-index'
import { createBlockedAnswers } from './blocked-answers'
import { NEWLINE, readLines, readPieces } from './file-lines'

/** An append waits this long for the index: enough to keep it current at exit, and too short to hold up a run. */
const INDEX_WAIT_MS = 50

const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino}:${size}:${mtimeMs}:${ctimeMs}`

function createQueue(): <Result>(job: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve()
  return (job) => {
    const result = last.then(job)
    last = result.catch(() => {})
    return result
  }
}

async function bytesAt(file: FileHandle, start: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, start)
  return buffer.subarray(0, bytesRead)
}

/** The file is opened afresh for each use, so it may be deleted, rotated or edited at any time. */
export function createFileAudit(path: string, beforeWrite = (): void => {}): AuditStore {
  const stem = path.replace(/\.jsonl$/, '')
  const indexPath = `${stem}.index`
  // Two queues, so that an append never waits behind the building of an index.
  const writing = createQueue()
  const indexing = createQueue()
  /** The file's stamp after each of our own appends. A change by another program empties the list. */
  let stamps: string[] = []

  async function sizeNow(file: FileHandle): Promise<number> {
    const stats = await file.stat()
    if (stamps.at(-1) !== stampOf(stats)) stamps = [stampOf(stats)]
    return stats.size
  }

  async function write(line: string): Promise<void> {
    beforeWrite()
    await mkdir(dirname(path), { recursive: true, mode: 0o700 })
    const file = await open(path, 'a+', 0o600)
    try {
      const size = await sizeNow(file)
      const isTorn = size > 0 && (await bytesAt(file, size - 1, 1))[0] !== NEWLINE
      await file.appendFile(isTorn ? `\n${line}` : line)
      await file.datasync()
      stamps.push(stampOf(await file.stat()))
    } finally {
      await file.close()
    }
  }

  const openIfThere = (): Promise<FileHandle | undefined> =>
    open(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error
      return undefined
    })

  /** The audit is replaced at once or not at all. */
  async function rewriteWithout(ids: ReadonlySet<string>): Promise<void> {
    const file = await openIfThere()
    if (!file) return
    beforeWrite()
    const next = await open(`${path}.new`, 'w', 0o600).catch((error: unknown) =>
      file.close().then(() => Promise.reject(error)),
    )
    try {
      for await (const piece of readPieces(file, 0, (await file.stat()).size))
        await next.appendFile(piece.toString().replace(/[^\r\n]+/g, (line) => withoutWords(line, ids)))
      await next.sync()
    } finally {
      await Promise.all([file.close(), next.close()])
    }
    await rename(`${path}.new`, path)
  }

  /** A snapshot is taken between appends, so it never ends in the middle of a record. */
  const snapshot = (): Promise<Snapshot | undefined> =>
    writing(async () => {
      const file = await openIfThere()
      return file && { file, size: await sizeNow(file), stamps: [...stamps] }
    })

  /** The index is only a cache: where it cannot be written, the audit is read without it. */
  const openIndex = (): Promise<OpenIndex | undefined> =>
    indexing(async () => {
      const audit = await snapshot()
      if (!audit) return rm(indexPath, { force: true }).then(() => undefined)
      const index = await updateIndex(indexPath, audit).finally(() => audit.file.close())
      stamps = stamps.slice(Math.max(0, stamps.indexOf(audit.stamps.at(-1) ?? '')))
      return index
    }).catch(() => undefined)

  const store: AuditStore = {
    async append(record) {
      await writing(() => write(`${JSON.stringify(record)}\n`))
      const indexed = openIndex().then((index) => index?.file.close().catch(() => {}))
      await Promise.race([indexed, setTimeout(INDEX_WAIT_MS)])
    },

    blocked: createBlockedAnswers(`${stem}.blocked`, () => store.lines()),

    eraseWords: async (ids) => (ids.size > 0 ? writing(() => rewriteWithout(ids)) : undefined),

    has: (exchangeIds) => findRecorded(store.entries(), exchangeIds),

    async *entries() {
      let reached = 0
      const index = await openIndex()
      if (index) {
        try {
          for await (const batch of readIndex(index)) {
            reached = batch.at(-1)?.line ?? reached
            yield batch
          }
          return
        } catch {
          await indexing(() => rm(indexPath, { force: true }))
        } finally {
          await index.file.close()
        }
      }
      for await (const lines of store.lines()) yield lines.filter(({ line }) => line > reached).map(entryOf)
    },

    async *lines() {
      const audit = await snapshot()
      try {
        if (audit) yield* readLines(audit.file, { position: 0, line: 1 }, audit.size)
      } finally {
        await audit?.file.close()
      }
    },

    async textAt({ start, length }) {
      const file = await openIfThere()
      return file ? (await bytesAt(file, start, length).finally(() => file.close())).toString().trim() : ''
    },
  }
  return store
}

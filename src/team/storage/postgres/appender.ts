import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Query } from './database'

/** Under load, the appends of this long go into one statement. */
const GATHER_MS = 10
const BUSY_FROM = 8
const MOST_BYTES = 16 * 2 ** 20

export const LEASE_IS_LOST = -1
export const FILE_IS_SHORTER = -2

type Append = { epoch: string; path: string; knownEnd: number; data: Buffer }
type Waiting = Append & { resolve(size: number): void; reject(error: unknown): void }

/** Writes the appends of all of a replica's runs in one statement, since a commit for each would swamp the database. */
export function createAppender(query: Query): (append: Append) => Promise<number> {
  const waiting: Waiting[] = []
  let isWriting = false

  /** A repeated statement recognises only each file's last write, so a batch has at most one for a file. */
  function takeBatch(): Waiting[] {
    const files = new Set<string>()
    let bytes = 0
    const end = waiting.findIndex(({ epoch, path, data }) => {
      const isFull = bytes > MOST_BYTES || files.has(`${epoch} ${path}`)
      files.add(`${epoch} ${path}`)
      bytes += data.length
      return isFull
    })
    return waiting.splice(0, end < 0 ? waiting.length : end)
  }

  async function writeAll(): Promise<void> {
    isWriting = true
    while (waiting.length > 0) {
      const batch = takeBatch()
      const columns = [
        batch.map((it) => it.epoch),
        batch.map((it) => it.path),
        batch.map((it) => it.knownEnd),
        batch.map(() => randomUUID()),
        batch.map((it) => it.data),
      ]
      try {
        const [row] = await query<{ sizes: string[] }>('select upshot.append($1, $2, $3, $4, $5) as sizes', columns)
        batch.forEach((it, index) => it.resolve(Number(row?.sizes[index])))
      } catch (error) {
        for (const it of batch) it.reject(error)
      }
      if (batch.length >= BUSY_FROM) await sleep(GATHER_MS)
    }
    isWriting = false
  }

  return (append) =>
    new Promise((resolve, reject) => {
      waiting.push({ ...append, resolve, reject })
      if (!isWriting) void writeAll()
    })
}

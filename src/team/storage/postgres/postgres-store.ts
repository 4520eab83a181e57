import { randomUUID } from 'node:crypto'
import type { Store } from '../../../engine/storage/store'
import type { StoreReader } from '../team-storage'
import { type createAppender, FILE_IS_SHORTER, LEASE_IS_LOST } from './appender'
import { never, type Query } from './database'

const PAGE_BYTES = 2 ** 20
const NEWLINE = 0x0a
/** In the "C" collation, every path in a folder sorts between its name with a slash and its name with a zero. */
const IN_FOLDER = `path > $2 || '/' and path < $2 || '0'`

/** One person's lease, as the statements that write need it. */
export type Held = { person: string; epoch: string; query: Query; lost: AbortController }

type File = { id: string; size: number }

async function fileAt(query: Query, person: string, path: string): Promise<File | undefined> {
  const [row] = await query<{ id: string; size: string }>(
    'select id, size from upshot.files where person = $1 and path = $2',
    [person, path],
  )
  return row && { id: row.id, size: Number(row.size) }
}

/** Chunks may be joined between two pages, so each page is asked for by its position. A page can run past the end. */
async function* bytesOf(query: Query, { id, size }: File, from: number): AsyncGenerator<Buffer> {
  for (let at = from; at < size; ) {
    const rows = await query<{ start: string; data: Buffer }>(
      `select start, data from upshot.chunks where file = $1 and start < $3
       and start >= (select max(start) from upshot.chunks where file = $1 and start <= $2) order by start`,
      [id, at, at + PAGE_BYTES],
    )
    const start = Number(rows[0]?.start ?? at)
    const page = Buffer.concat(rows.map(({ data }) => data)).subarray(at - start, size - start)
    if (page.length === 0) throw new Error('the file was replaced while it was read')
    yield page
    at += page.length
  }
}

async function wholeFrom(query: Query, file: File, from: number): Promise<Buffer> {
  const pages = []
  for await (const page of bytesOf(query, file, from)) pages.push(page)
  return Buffer.concat(pages)
}

export function createPostgresReader(query: Query, person: string): StoreReader {
  return {
    async stamp(path) {
      const file = await fileAt(query, person, path)
      return file && `${file.id}:${file.size}`
    },
    async *readText(path, from = 0) {
      const file = await fileAt(query, person, path)
      let [end, rest] = [from, Buffer.alloc(0)]
      for await (const page of file ? bytesOf(query, file, from) : []) {
        const bytes = Buffer.concat([rest, page])
        const length = end + bytes.length === file?.size ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1
        rest = bytes.subarray(length)
        if (length > 0) yield { text: bytes.toString('utf8', 0, length), end: (end += length) }
      }
    },
    async read(path) {
      // One statement, so that a file which is being replaced is read either as it was or as it is.
      const rows = await query<{ data: Buffer | null }>(
        'select data from upshot.files left join upshot.chunks on file = id where person = $1 and path = $2 order by start',
        [person, path],
      )
      return rows.length > 0 ? Buffer.concat(rows.flatMap(({ data }) => data ?? [])) : undefined
    },
  }
}

/** Every write names the lease's epoch, and the database refuses it once that lease has passed on. */
export function createPostgresStore(
  { person, epoch, query, lost }: Held,
  append: ReturnType<typeof createAppender>,
): Store {
  async function requireFile(sql: string, values: unknown[]): Promise<void> {
    const [row] = await query<{ found: boolean }>(`select ${sql} as found`, [epoch, ...values])
    if (!row?.found) throw new Error('there is no such file')
  }
  return {
    ...createPostgresReader(query, person),
    async list(folder) {
      const rows = await query<{ path: string; stamp: string }>(
        `select path, id || ':' || size as stamp from upshot.files where person = $1 and ${IN_FOLDER}`,
        [person, folder],
      )
      return rows
        .map(({ path, stamp }) => ({ name: path.slice(folder.length + 1), stamp }))
        .filter(({ name }) => !name.includes('/'))
    },
    async tail(path, bytes) {
      const file = await fileAt(query, person, path)
      return file && file.size > bytes ? (await wholeFrom(query, file, file.size - bytes)).toString() : undefined
    },
    async append(path, text, knownEnd = 0) {
      const size = await append({ epoch, path, knownEnd, data: Buffer.from(text) })
      if (size === FILE_IS_SHORTER) throw new Error('another program has shortened its file')
      if (size === LEASE_IS_LOST) lost.abort()
      return size === LEASE_IS_LOST ? never() : size
    },
    write: (path, data) => requireFile('upshot.write($1, $2, $3, null)', [path, Buffer.from(data)]),
    copy: (from, to) => requireFile('upshot.write($1, $2, null, $3)', [to, from]),
    move: (from, to) => requireFile('upshot.move($1, $2, $3, $4)', [from, to, randomUUID()]),
    async remove(path) {
      await query(
        `delete from upshot.files where person = (select upshot.fence($1)) and (path = $2 or (${IN_FOLDER}))`,
        [epoch, path],
      )
    },
    // Each write is durable already. A sync comes when an exchange ends, which is the time to tidy its chunks.
    async sync(path) {
      if (path.endsWith('.jsonl')) await query('select upshot.compact($1, $2)', [epoch, path])
    },
  }
}

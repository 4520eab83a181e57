import { appendFileSync, closeSync, createReadStream, fstatSync, mkdirSync, openSync, truncateSync } from 'node:fs'
import { readdir, readFile, rename, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { buffer, text as textOf } from 'node:stream/consumers'
import type { LogStore } from '../engine/log'

const EXTENSION = '.jsonl'

function orNothing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error
}

/** Searches the bytes, so that a list never decodes whole logs. */
function linesWith(bytes: Buffer, prefix: string): string[] {
  const lines = []
  let start = 0
  do {
    const end = bytes.indexOf('\n', start)
    lines.push(bytes.toString('utf8', start, end < 0 ? undefined : end))
    start = end < 0 ? 0 : bytes.indexOf(`\n${prefix}`, end) + 1
  } while (start > 0)
  return lines
}

function openToAppend(path: string): number {
  try {
    return openSync(path, 'a', 0o600)
  } catch {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    return openSync(path, 'a', 0o600)
  }
}

/** One file a conversation, readable only by its owner. The engine passes only ids that are safe as file names. */
export function createFileStore(folder: string): LogStore {
  const pathOf = (id: string): string => join(folder, id + EXTENSION)
  return {
    async *scan(prefix) {
      for (const name of await readdir(folder).catch(() => [])) {
        const bytes = name.endsWith(EXTENSION) ? await readFile(join(folder, name)).catch(() => undefined) : undefined
        if (bytes?.length) yield { id: name.slice(0, -EXTENSION.length), lines: linesWith(bytes, prefix) }
      }
    },
    async read(id, from = 0) {
      const bytes = await buffer(createReadStream(pathOf(id), { start: from, highWaterMark: 2 ** 20 })).catch(orNothing)
      return bytes && { text: bytes.toString(), end: from + bytes.length }
    },
    async tail(id, bytes) {
      const { size = 0 } = (await stat(pathOf(id)).catch(orNothing)) ?? {}
      return size > bytes
        ? textOf(createReadStream(pathOf(id), { start: size - bytes, highWaterMark: bytes }))
        : undefined
    },
    async erase(id, header) {
      const next = `${pathOf(id)}.new`
      await writeFile(next, header, { mode: 0o600 })
      await rename(next, pathOf(id))
    },
    // Four calls into the page cache cost far less than four trips through the thread pool, at 25 batches a second a run.
    async append(id, text) {
      const file = openToAppend(pathOf(id))
      try {
        const { size } = fstatSync(file)
        try {
          appendFileSync(file, text)
        } catch (error) {
          // The engine sends the same text again, so the part that fitted must not stay.
          truncateSync(pathOf(id), size)
          throw error
        }
        return size + Buffer.byteLength(text)
      } finally {
        closeSync(file)
      }
    },
  }
}

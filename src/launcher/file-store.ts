import { createReadStream } from 'node:fs'
import { type FileHandle, mkdir, open, readdir, readFile, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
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

/** One file a conversation, readable only by its owner. The engine passes only ids that are safe as file names. */
export function createFileStore(folder: string): LogStore {
  const pathOf = (id: string): string => join(folder, id + EXTENSION)
  return {
    async *scan(prefix) {
      for (const name of (await readdir(folder).catch(orNothing)) ?? []) {
        const bytes = name.endsWith(EXTENSION) ? await readFile(join(folder, name)).catch(() => undefined) : undefined
        if (bytes) yield linesWith(bytes, prefix)
      }
    },
    async read(id, from = 0) {
      const bytes = await buffer(createReadStream(pathOf(id), { start: from })).catch(orNothing)
      return bytes && { text: bytes.toString(), end: from + bytes.length }
    },
    async append(id, text) {
      const openLog = (): Promise<FileHandle> => open(pathOf(id), 'a', 0o600)
      const file = await openLog().catch(async (error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') throw error
        await mkdir(folder, { recursive: true, mode: 0o700 })
        return openLog()
      })
      try {
        const { size } = await file.stat()
        await file.appendFile(text).catch(async (error: unknown) => {
          // The engine sends the same text again, so the part that fitted must not stay.
          await truncate(pathOf(id), size)
          throw error
        })
        return size + Buffer.byteLength(text)
      } finally {
        await file.close()
      }
    },
  }
}

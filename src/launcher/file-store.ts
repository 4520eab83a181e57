import { appendFile, mkdir, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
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
    read: (id) => readFile(pathOf(id), 'utf8').catch(orNothing),
    async append(id, text) {
      const write = (): Promise<void> => appendFile(pathOf(id), text, { mode: 0o600 })
      await write().catch(async (error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') throw error
        await mkdir(folder, { recursive: true, mode: 0o700 })
        await write()
      })
    },
  }
}

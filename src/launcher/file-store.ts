import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, type Stats, truncateSync } from 'node:fs'
import { copyFile, link, mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import type { Store } from '../engine/storage/store'
import { readPieces } from './file-lines'

const FILE = { mode: 0o600 }
const FOLDER = { recursive: true, mode: 0o700 }

function orNothing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error
}

const stampOf = ({ size, mtimeMs }: Stats): string => `${size}:${mtimeMs}`

function openToAppend(path: string): number {
  try {
    return openSync(path, 'a', FILE.mode)
  } catch {
    mkdirSync(dirname(path), FOLDER)
    return openSync(path, 'a', FILE.mode)
  }
}

/** A new file's name is in its folder, so that is synced too. Windows cannot sync a folder, and has no need to. */
export async function syncFile(path: string): Promise<void> {
  for (const target of process.platform === 'win32' ? [path] : [path, dirname(path)]) {
    const file = await open(target, target === path ? 'r+' : 'r').catch(orNothing)
    await file?.sync().finally(() => file.close())
  }
}

/** The files of a data folder, readable only by their owner. `beforeWrite` throws if the folder must not be written. */
export function createFileStore(root: string, beforeWrite = (): void => {}): Store {
  // This runs for every append, and only a path that others will see needs `join` to tidy it.
  const at = (path: string): string => `${root}/${path}`
  async function prepared(path: string): Promise<string> {
    beforeWrite()
    await mkdir(dirname(at(path)), FOLDER)
    return at(path)
  }
  async function stamp(path: string): Promise<string | undefined> {
    const stats = await stat(at(path)).catch(orNothing)
    return stats?.isFile() ? stampOf(stats) : undefined
  }

  return {
    stamp,
    gzip: promisify(gzip),
    locate: (path) => join(root, path),
    async list(folder) {
      const names = (await readdir(at(folder)).catch(orNothing)) ?? []
      const stamps = await Promise.all(names.map((name) => stamp(`${folder}/${name}`).catch(() => undefined)))
      return names.flatMap((name, index) => (stamps[index] ? { name, stamp: stamps[index] } : []))
    },
    async *readText(path, from = 0) {
      const file = await open(at(path)).catch(orNothing)
      if (!file) return
      try {
        let end = from
        for await (const piece of readPieces(file, from, (await file.stat()).size))
          yield { text: piece.toString(), end: (end += piece.length) }
      } finally {
        await file.close()
      }
    },
    async tail(path, bytes) {
      const file = await open(at(path)).catch(orNothing)
      try {
        const size = (await file?.stat())?.size ?? 0
        return size > bytes
          ? (await file?.read(Buffer.alloc(bytes), 0, bytes, size - bytes))?.buffer.toString()
          : undefined
      } finally {
        await file?.close()
      }
    },
    // A few calls into the page cache cost far less than as many trips through the thread pool, at 20 batches a second a run.
    async append(path, text, knownEnd = 0) {
      beforeWrite()
      const file = openToAppend(at(path))
      try {
        const { size } = fstatSync(file)
        if (size < knownEnd) throw new Error('another program has shortened its file')
        try {
          appendFileSync(file, text)
        } catch (error) {
          // The engine sends the same text again, so the part that fitted must not stay.
          truncateSync(at(path), size)
          throw error
        }
        return size + Buffer.byteLength(text)
      } finally {
        closeSync(file)
      }
    },
    read: (path) => readFile(at(path)).catch(orNothing),
    async write(path, data) {
      const target = await prepared(path)
      await writeFile(`${target}.new`, data, FILE)
      await rename(`${target}.new`, target)
    },
    move: async (from, to) => rename(at(from), await prepared(to)),
    async copy(from, to) {
      const target = await prepared(to)
      await link(at(from), target).catch(() => copyFile(at(from), target))
    },
    async remove(path) {
      beforeWrite()
      // A crash can have left half a write beside the file.
      for (const target of [at(path), `${at(path)}.new`]) await rm(target, { recursive: true, force: true })
    },
    sync: (path) => syncFile(at(path)),
  }
}

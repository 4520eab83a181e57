import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb'
import { logPath } from '../engine/storage/paths'
import type { Store, Unlock } from '../engine/storage/store'

/** How many appends are read in one go. */
const BATCH = 2000

type Head = { end: number; stamp: string }
type Piece = string | Uint8Array

interface Schema extends DBSchema {
  /** Each append or write, under its file's path and its position there. */
  pieces: { key: [string, number]; value: Piece }
  heads: { key: string; value: Head }
}

type Writing = IDBPTransaction<Schema, ('pieces' | 'heads')[], 'readwrite' | 'versionchange'>

const piecesOf = (path: string, from = 0): IDBKeyRange =>
  IDBKeyRange.bound([path, from], [path, Number.POSITIVE_INFINITY])
const filesIn = (folder: string): IDBKeyRange => IDBKeyRange.bound(`${folder}/`, `${folder}/\uffff`)
const textOf = (piece: Piece): string => (typeof piece === 'string' ? piece : new TextDecoder().decode(piece))

async function add(transaction: Writing, path: string, piece: Piece, start: number): Promise<number> {
  const end = start + piece.length
  await transaction.objectStore('pieces').put(piece, [path, start])
  await transaction.objectStore('heads').put({ end, stamp: `${end}:${Math.random()}` }, path)
  return end
}

async function drop(transaction: Writing, path: string): Promise<void> {
  await transaction.objectStore('pieces').delete(piecesOf(path))
  await transaction.objectStore('heads').delete(path)
}

async function copy(transaction: Writing, from: string, to: string): Promise<void> {
  if (!(await transaction.objectStore('heads').get(from))) throw new Error('there is no such file')
  await drop(transaction, to)
  let end = 0
  for (const piece of await transaction.objectStore('pieces').getAll(piecesOf(from)))
    end = await add(transaction, to, piece, end)
}

/** Version 1 held only logs, under their ids. An upgrade is one transaction, so it happens whole or not at all. */
async function fileLogsByPath(transaction: Writing): Promise<void> {
  for (const id of await transaction.objectStore('heads').getAllKeys()) {
    await copy(transaction, id, logPath(id))
    await drop(transaction, id)
  }
}

async function openDatabase(name: string): Promise<IDBPDatabase<Schema>> {
  // Without locks, two tabs could not be kept from writing over each other.
  if (!navigator.locks) throw new Error('the page is not served over HTTPS or from localhost')
  if (typeof indexedDB === 'undefined' || !indexedDB) throw new Error('this browser gives the page no storage')
  const database = await openDB<Schema>(name, 2, {
    upgrade(created, oldVersion, _, transaction) {
      if (oldVersion === 1) return void fileLogsByPath(transaction).catch(() => transaction.abort())
      created.createObjectStore('pieces')
      created.createObjectStore('heads')
    },
    // A tab with a later release wants to upgrade the database.
    blocking: () => database.close(),
  })
  return database
}

function lock(name: string, signal?: AbortSignal): Promise<Unlock> {
  return new Promise((granted, refused) => {
    navigator.locks.request(name, { signal }, () => new Promise<void>((unlock) => granted(unlock))).catch(refused)
  })
}

/** The files in IndexedDB, shared by the tabs of one page. A store that cannot be opened reads as empty and refuses writes. */
export function createIndexedStore(name: string): Store {
  let opening: Promise<IDBPDatabase<Schema>> | undefined
  const database = (): Promise<IDBPDatabase<Schema>> => (opening ??= openDatabase(name))
  const ifThere = (): Promise<IDBPDatabase<Schema> | undefined> => database().catch(() => undefined)
  const channel = new BroadcastChannel(name)

  /** Other tabs hear of the change once it is stored. */
  async function change<Result>(
    path: string,
    work: (transaction: Writing) => Promise<Result>,
    text?: string,
  ): Promise<Result> {
    const transaction = (await database()).transaction(['pieces', 'heads'], 'readwrite')
    try {
      const [result] = await Promise.all([work(transaction), transaction.done])
      channel.postMessage({ path, text })
      return result
    } catch (error) {
      throw (error as Error | null)?.name === 'QuotaExceededError' ? new Error("the browser's storage is full") : error
    }
  }

  return {
    async list(folder) {
      const heads = (await ifThere())?.transaction('heads').store
      const range = heads && filesIn(folder)
      const [paths, all] = heads ? await Promise.all([heads.getAllKeys(range), heads.getAll(range)]) : [[], []]
      return all
        .map(({ stamp }, at) => ({ name: (paths[at] as string).slice(folder.length + 1), stamp }))
        .filter((file) => !file.name.includes('/'))
    },
    stamp: async (path) => (await (await ifThere())?.get('heads', path))?.stamp,
    async *readText(path, from = 0) {
      for (let end = from; ; ) {
        const pieces = (await (await ifThere())?.getAll('pieces', piecesOf(path, end), BATCH)) ?? []
        if (pieces.length === 0) return
        for (const { length } of pieces) end += length
        yield { text: pieces.map(textOf).join(''), end }
        if (pieces.length < BATCH) return
      }
    },
    append: (path, text, knownEnd = 0) =>
      change(
        path,
        async (transaction) => {
          const { end = 0 } = (await transaction.objectStore('heads').get(path)) ?? {}
          if (end < knownEnd) throw new Error('another tab has shortened its file')
          return add(transaction, path, text, end)
        },
        text,
      ),
    async read(path) {
      const pieces = (await (await ifThere())?.getAll('pieces', piecesOf(path))) ?? []
      const [first] = pieces
      return typeof first === 'string' ? new TextEncoder().encode(pieces.map(textOf).join('')) : first
    },
    write: (path, data) =>
      change(path, async (transaction) => {
        await drop(transaction, path)
        await add(transaction, path, data, 0)
      }),
    move: (from, to) => change(to, (transaction) => copy(transaction, from, to).then(() => drop(transaction, from))),
    copy: (from, to) => change(to, (transaction) => copy(transaction, from, to)),
    remove: (path) =>
      change(path, async (transaction) => {
        for (const file of [path, ...(await transaction.objectStore('heads').getAllKeys(filesIn(path)))])
          await drop(transaction, file)
      }),
    // The browser decides when a finished transaction reaches the disk.
    async sync() {},

    sharing: navigator.locks && {
      lock: (id, signal) => lock(`${name}:${id}`, signal),
      watch(listener) {
        channel.addEventListener('message', ({ data }: MessageEvent<{ path: string; text?: string }>) =>
          listener(data.path, data.text),
        )
      },
    },
  }
}

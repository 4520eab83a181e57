import { type DBSchema, type IDBPDatabase, openDB } from 'idb'
import { type LogStore, META_PREFIX, type Unlock } from '../engine/log'

interface Schema extends DBSchema {
  /** Each append, under its log's id and its position there. */
  pieces: { key: [string, number]; value: string }
  /** For each log, its length and the lines that a list needs. */
  heads: { key: string; value: { end: number; lines: string[] } }
}

async function openDatabase(name: string): Promise<IDBPDatabase<Schema>> {
  // Without locks, two tabs could not be kept from writing over each other.
  if (!navigator.locks) throw new Error('the page is not served over HTTPS or from localhost')
  if (typeof indexedDB === 'undefined' || !indexedDB) throw new Error('this browser gives the page no storage')
  return openDB<Schema>(name, 1, {
    upgrade(database) {
      database.createObjectStore('pieces')
      database.createObjectStore('heads')
    },
  })
}

function lock(name: string, signal?: AbortSignal): Promise<Unlock> {
  return new Promise((granted, refused) => {
    navigator.locks.request(name, { signal }, () => new Promise<void>((unlock) => granted(unlock))).catch(refused)
  })
}

/** The logs in IndexedDB, shared by the tabs of one page. A store that cannot be had reads as empty and refuses writes. */
export function createIndexedStore(name: string): LogStore {
  let opening: Promise<IDBPDatabase<Schema>> | undefined
  const database = (): Promise<IDBPDatabase<Schema>> => (opening ??= openDatabase(name))
  const ifThere = (): Promise<IDBPDatabase<Schema> | undefined> => database().catch(() => undefined)
  const channel = new BroadcastChannel(name)

  return {
    async *scan() {
      const heads = (await ifThere())?.transaction('heads').store
      const [ids, all] = heads ? await Promise.all([heads.getAllKeys(), heads.getAll()]) : [[], []]
      for (const [at, { lines }] of all.entries()) yield { id: ids[at] as string, lines }
    },

    async read(id, from = 0) {
      const pieces = await (await ifThere())?.getAll(
        'pieces',
        IDBKeyRange.bound([id, from], [id, Number.POSITIVE_INFINITY]),
      )
      const text = pieces?.join('') ?? ''
      return { text, end: from + text.length }
    },

    async append(id, text) {
      const transaction = (await database()).transaction(['pieces', 'heads'], 'readwrite')
      async function add(): Promise<{ end: number; listed: boolean }> {
        const { end, lines } = (await transaction.objectStore('heads').get(id)) ?? { end: 0, lines: [] }
        const listed = text
          .split('\n')
          .filter((line, index) => (end === 0 && index === 0) || line.startsWith(META_PREFIX))
        await transaction.objectStore('pieces').add(text, [id, end])
        await transaction.objectStore('heads').put({ end: end + text.length, lines: [...lines, ...listed] }, id)
        return { end: end + text.length, listed: listed.length > 0 }
      }
      try {
        const [{ end, listed }] = await Promise.all([add(), transaction.done])
        channel.postMessage({ id, listed })
        return end
      } catch (error) {
        throw (error as Error | null)?.name === 'QuotaExceededError'
          ? new Error("the browser's storage is full")
          : error
      }
    },

    async erase(id, header) {
      const transaction = (await database()).transaction(['pieces', 'heads'], 'readwrite')
      const pieces = transaction.objectStore('pieces')
      await Promise.all([
        pieces.delete(IDBKeyRange.bound([id, 0], [id, Number.POSITIVE_INFINITY])),
        pieces.add(header, [id, 0]),
        transaction.objectStore('heads').put({ end: header.length, lines: [header.trimEnd()] }, id),
        transaction.done,
      ])
      channel.postMessage({ id, listed: true })
    },

    sharing: navigator.locks && {
      lock: (id, signal) => lock(`${name}:${id}`, signal),
      watch(listener) {
        channel.addEventListener('message', ({ data }: MessageEvent<{ id: string; listed: boolean }>) =>
          listener(data.id, data.listed),
        )
      },
    },
  }
}

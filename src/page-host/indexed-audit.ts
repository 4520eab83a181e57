import { type DBSchema, type IDBPDatabase, openDB } from 'idb'
import type { Place } from '../engine/audit/digest'
import { type Digest, digestOf } from '../engine/audit/digest'
import { withoutWords } from '../engine/audit/record'
import { type AuditStore, blockedInMemory, findRecorded } from '../engine/audit/store'

const BATCH = 500

/** Both stores have a record's number as their key. The digests spare Insights the long texts. */
interface Schema extends DBSchema {
  lines: { key: number; value: string }
  digests: { key: number; value: Digest | undefined }
}

async function openDatabase(name: string, onClosed: () => void): Promise<IDBPDatabase<Schema>> {
  if (typeof indexedDB === 'undefined' || !indexedDB) throw new Error('this browser gives the page no storage')
  const database = await openDB<Schema>(name, 1, {
    upgrade(created) {
      created.createObjectStore('lines', { autoIncrement: true })
      created.createObjectStore('digests')
    },
    // Another tab wants to delete or upgrade the database.
    blocking() {
      database.close()
      onClosed()
    },
    terminated: onClosed,
  })
  return database
}

/** An append is one transaction, so tabs need no lock. A store that cannot be opened reads as empty and refuses writes. */
export function createIndexedAudit(name: string): AuditStore {
  let opening: Promise<IDBPDatabase<Schema>> | undefined
  const database = (): Promise<IDBPDatabase<Schema>> => (opening ??= openDatabase(name, () => (opening = undefined)))
  const ifThere = (): Promise<IDBPDatabase<Schema> | undefined> => database().catch(() => undefined)

  async function* batches<Name extends 'lines' | 'digests', Item>(
    storeName: Name,
    toItem: (place: Place, value: Schema[Name]['value']) => Item,
  ): AsyncGenerator<Item[]> {
    const opened = await ifThere()
    if (!opened) return
    for (let after: number | undefined = 0; after !== undefined; ) {
      const { store } = opened.transaction(storeName)
      const range = IDBKeyRange.lowerBound(after, true)
      const [keys, values] = await Promise.all([store.getAllKeys(range, BATCH), store.getAll(range, BATCH)])
      yield keys.map((key, index) => toItem({ line: key, start: key, length: 1 }, values[index]))
      after = keys[BATCH - 1] as number | undefined
    }
  }

  const store: AuditStore = {
    async append(record) {
      const transaction = (await database()).transaction(['lines', 'digests'], 'readwrite')
      async function add(): Promise<void> {
        const key = await transaction.objectStore('lines').add(JSON.stringify(record))
        await transaction.objectStore('digests').add(digestOf(record), key)
      }
      await Promise.all([add(), transaction.done]).catch((error: Error | null) => {
        throw error?.name === 'QuotaExceededError' ? new Error("the browser's storage is full") : error
      })
    },
    // A page runs no hooks.
    blocked: blockedInMemory(),
    async eraseWords(ids) {
      const lines = ids.size > 0 ? (await ifThere())?.transaction('lines', 'readwrite').store : undefined
      for (let cursor = await lines?.openCursor(); cursor; cursor = await cursor.continue()) {
        const line = withoutWords(cursor.value, ids)
        if (line !== cursor.value) await cursor.update(line)
      }
    },
    has: (exchangeIds) => findRecorded(store.entries(), exchangeIds),
    entries: () => batches('digests', (place, digest) => ({ ...place, digest })),
    lines: () => batches('lines', (place, text) => ({ ...place, text })),
    textAt: async ({ start }) => (await (await ifThere())?.get('lines', start)) ?? '',
  }
  return store
}

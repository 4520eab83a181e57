import { deleteDB, type IDBPDatabase, openDB } from 'idb'
import type { DraftFile } from './drafts'

const STORE = 'files'
const ABANDONED_MS = 7 * 24 * 3_600_000

/** `tab` is set for a new conversation's files, which belong to one tab. */
type Stored = { key: string; tab?: string; at: number; files: readonly DraftFile[] }

const idOf = ({ key, tab }: Pick<Stored, 'key' | 'tab'>): string => key + (tab ?? '')

async function inDatabase<Result>(name: string, work: (database: IDBPDatabase) => Promise<Result>): Promise<Result> {
  const database = await openDB(name, 1, { upgrade: (created) => void created.createObjectStore(STORE) })
  return work(database).finally(() => database.close())
}

/** Unsent attachments are too large for localStorage, so they are kept in IndexedDB. */
export function storeFiles(name: string, stored: Omit<Stored, 'at'>): Promise<unknown> {
  return inDatabase<unknown>(name, (database) =>
    stored.files.length > 0
      ? database.put(STORE, { ...stored, at: Date.now() }, idOf(stored))
      : database.delete(STORE, idOf(stored)),
  )
}

/** A tab cannot tidy up after it has closed, so this also removes what closed tabs left long ago. */
export function loadFiles(name: string, tab: string | undefined): Promise<Stored[]> {
  return inDatabase(name, async (database) => {
    const all = (await database.getAll(STORE)) as Stored[]
    const isOwn = (stored: Stored): boolean => !stored.tab || stored.tab === tab
    for (const stored of all)
      if (!isOwn(stored) && Date.now() - stored.at > ABANDONED_MS) await database.delete(STORE, idOf(stored))
    return all.filter(isOwn)
  })
}

export const removeAllFiles = (name: string): Promise<void> => deleteDB(name)

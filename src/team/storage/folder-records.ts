import { readJsonFile, type Store } from '../../engine/storage/store'
import { sha256 } from '../people'
import type { Kind, Records, TeamRecord } from './team-storage'

const FOLDER = 'team'

const pathOf = (kind: Kind, key: string): string => `${FOLDER}/${kind}-${sha256(key)}.json`
const isLive = (record?: TeamRecord): record is TeamRecord =>
  record !== undefined && (record.expiresAt ?? Infinity) > Date.now()

/** A file for each record. One process holds the folder, so they are read once and then kept in memory. */
export async function openFolderRecords(store: Store): Promise<Records> {
  const all = new Map<string, TeamRecord>()
  for (const { name } of await store.list(FOLDER)) {
    const record = name.endsWith('.json') ? await readJsonFile<TeamRecord>(store, `${FOLDER}/${name}`) : undefined
    if (record) all.set(`${FOLDER}/${name}`, record)
  }
  let writing: Promise<unknown> = Promise.resolve()
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = writing.then(work)
    writing = result.catch(() => {})
    return result
  }
  async function write(record: TeamRecord): Promise<string> {
    const path = pathOf(record.kind, record.key)
    await store.write(path, JSON.stringify(record))
    all.set(path, record)
    return record.person
  }
  async function remove(path: string): Promise<void> {
    await store.remove(path)
    // A power cut must not bring back a token that has been revoked.
    await store.sync(path)
    all.delete(path)
  }
  const get = (kind: Kind, key: string): TeamRecord | undefined => [all.get(pathOf(kind, key))].find(isLive)

  return {
    get: async (kind, key) => get(kind, key),
    present: async (kinds, keys) => new Set(keys.filter((key) => kinds.some((kind) => get(kind, key)))),
    list: async (kind, person) =>
      [...all.values()].filter((it) => it.kind === kind && it.person === (person ?? it.person) && isLive(it)),
    async put(record) {
      await inTurn(() => write(record))
    },
    add: (record) => inTurn(async () => get(record.kind, record.key)?.person ?? write(record)),
    remove: (kind, key) => inTurn(() => remove(pathOf(kind, key))),
    async removeExpired() {
      for (const [path, record] of new Map(all)) if (!isLive(record)) await inTurn(() => remove(path))
    },
  }
}

import type { AuditLine } from './digest'
import { entryOf } from './digest'
import { type AuditRecord, withoutWords } from './record'
import { type AuditStore, blockedInMemory, findRecorded } from './store'

export function createMemoryAudit(records: AuditRecord[] = []): AuditStore {
  const all = (): AuditLine[] =>
    records.map((record, start) => ({ line: start + 1, start, length: 1, text: JSON.stringify(record) }))
  const store: AuditStore = {
    append: async (record) => void records.push(record),
    blocked: blockedInMemory(),
    async eraseWords(ids) {
      for (const [at, record] of records.entries())
        records[at] = JSON.parse(withoutWords(JSON.stringify(record), ids)) as AuditRecord
    },
    has: (exchangeIds) => findRecorded(store.entries(), exchangeIds),
    async *entries() {
      yield all().map(entryOf)
    },
    async *lines() {
      yield all()
    },
    textAt: async ({ start }) => JSON.stringify(records[start] ?? {}),
  }
  return store
}

import type { AuditRecord } from './record'
import type { AuditStore } from './store'

export function createMemoryAudit(records: AuditRecord[] = []): AuditStore {
  return { append: async (record) => void records.push(record) }
}

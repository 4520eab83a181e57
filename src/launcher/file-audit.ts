import { appendFile } from 'node:fs/promises'
import type { AuditStore } from '../engine/audit/store'

export function createFileAudit(path: string): AuditStore {
  return { append: (record) => appendFile(path, `${JSON.stringify(record)}\n`, { mode: 0o600 }) }
}

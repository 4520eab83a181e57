import { createMemoryAudit } from '../engine/audit/memory-audit'
import type { AuditStore } from '../engine/audit/store'

export function createIndexedAudit(_name: string): AuditStore {
  return createMemoryAudit()
}

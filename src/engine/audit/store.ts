import type { AuditRecord } from './record'

export type AuditStore = {
  /** Rejects if the record could not be stored. Appends may overlap. */
  append(record: AuditRecord): Promise<void>
}

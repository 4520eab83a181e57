import type { ExportFormat } from '../api/audit-contract'
import { CSV_HEAD, csvRow } from './csv'
import { digestOf, fieldsOf, withVerdict } from './digest'
import type { Filter } from './filter'
import type { AuditReader } from './store'

export async function* exportRecords(
  audit: AuditReader,
  filter: Filter,
  format: ExportFormat,
): AsyncGenerator<string, void> {
  const blocked = await audit.blocked.all()
  if (format === 'csv') yield CSV_HEAD
  for await (const batch of audit.lines()) {
    let piece = ''
    for (const { text } of batch) {
      const fields = fieldsOf(text)
      const recorded = digestOf(fields)
      const digest = recorded && withVerdict(recorded, blocked)
      if (digest && filter.covers(digest) && filter.lists(digest))
        piece += format === 'csv' ? csvRow(fields, digest) : `${text}\n`
    }
    if (piece) yield piece
  }
}

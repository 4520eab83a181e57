import { CSV_HEAD, csvRow } from './csv'
import { digestOf, fieldsOf, withVerdict } from './digest'
import type { Filter } from './filter'
import type { AuditStore } from './store'

export type ExportFormat = 'jsonl' | 'csv'

async function* pieces(audit: AuditStore, filter: Filter, format: ExportFormat): AsyncGenerator<string, void> {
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

/** The audit is read only as fast as the stream is. */
export function exportRecords(audit: AuditStore, filter: Filter, format: ExportFormat): ReadableStream<Uint8Array> {
  const source = pieces(audit, filter, format)
  const encoder = new TextEncoder()
  return new ReadableStream({
    async pull(controller) {
      const next = await source.next()
      if (next.done) controller.close()
      else controller.enqueue(encoder.encode(next.value))
    },
    async cancel() {
      await source.return()
    },
  })
}

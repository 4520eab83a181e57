import { type Context, Hono } from 'hono'
import type { ExportFormat } from '../api/audit-contract'
import { exportRecords } from '../audit/export'
import { readFilter } from '../audit/filter'
import { gatherInsights } from '../audit/insights'
import type { AuditReader } from '../audit/store'
import { streamOf } from './stream-of'

/** docs/audit.md lists the filters. */
export function auditRoutes(audit: AuditReader): Hono {
  const exporting = (format: ExportFormat, type: string) => (c: Context) =>
    c.body(streamOf(exportRecords(audit, readFilter(c.req.query()), format)), 200, {
      'content-type': `${type}; charset=utf-8`,
      'content-disposition': `attachment; filename="upshot-audit.${format}"`,
      'cache-control': 'no-store',
    })
  return new Hono()
    .get('/insights', async (c) => c.json(await gatherInsights(audit, readFilter(c.req.query()))))
    .get('/export.jsonl', exporting('jsonl', 'application/jsonl'))
    .get('/export.csv', exporting('csv', 'text/csv'))
}

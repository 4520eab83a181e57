import { type Context, Hono } from 'hono'
import { type ExportFormat, exportRecords } from './export'
import { readFilter } from './filter'
import { gatherInsights } from './insights'
import type { AuditStore } from './store'

/** docs/audit.md lists the filters. */
export function auditRoutes(audit: AuditStore): Hono {
  const exporting = (format: ExportFormat, type: string) => (c: Context) =>
    c.body(exportRecords(audit, readFilter(c.req.query()), format), 200, {
      'content-type': `${type}; charset=utf-8`,
      'content-disposition': `attachment; filename="upshot-audit.${format}"`,
      'cache-control': 'no-store',
    })
  return new Hono()
    .get('/insights', async (c) => c.json(await gatherInsights(audit, readFilter(c.req.query()))))
    .get('/export.jsonl', exporting('jsonl', 'application/jsonl'))
    .get('/export.csv', exporting('csv', 'text/csv'))
}

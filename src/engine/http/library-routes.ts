import { Hono } from 'hono'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import { exportLog } from '../library/export'
import { importConversation } from '../library/import'
import type { Search } from '../library/search/search'
import type { Trash } from '../library/trash'
import { streamOf } from './stream-of'

/** Searching, deleting, exporting and importing conversations. */
export function libraryRoutes(services: Services, registry: Registry, trash: Trash, search: Search): Hono {
  return new Hono()
    .get('/search', async (c) => c.json(await search.query(c.req.query('q') ?? '')))
    .post('/imports', async (c) =>
      c.json({ id: (await importConversation(services, registry, c.req.raw)).header.id }, 201),
    )
    .get('/conversations/:id/log', async (c) => {
      const { log } = await registry.open(c.req.param('id'))
      return c.body(streamOf(exportLog(log)), 200, { 'content-type': 'application/jsonl; charset=utf-8' })
    })
    .delete('/conversations/:id', async (c) => {
      await registry.use(c.req.param('id'), (conversation) => trash.delete(conversation))
      return c.body(null, 204)
    })
    .post('/conversations/:id/restore', async (c) => {
      await trash.restore(c.req.param('id'))
      return c.body(null, 204)
    })
}

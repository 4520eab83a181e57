import { Hono } from 'hono'
import type { Conversations } from './conversations'
import { importConversation } from './new-conversations'
import { exportLog, readImport } from './portable-log'
import { Search } from './search/search'
import type { Services } from './services'
import type { Trash } from './trash'

/** Searching, deleting, exporting and importing conversations. */
export function libraryRoutes(services: Services, conversations: Conversations, trash: Trash): Hono {
  let search: Search | undefined
  return new Hono()
    .get('/search', async (c) => {
      search ??= new Search(services, conversations)
      return c.json(await search.query(c.req.query('q') ?? ''))
    })
    .post('/imports', async (c) => {
      const { header } = await importConversation(services, conversations, await readImport(c.req.raw))
      return c.json({ id: header.id }, 201)
    })
    .get('/conversations/:id/log', async (c) =>
      c.body(await exportLog(await conversations.open(c.req.param('id'))), 200, {
        'content-type': 'application/jsonl; charset=utf-8',
      }),
    )
    .delete('/conversations/:id', async (c) => {
      const { backend, sessionId } = (await conversations.open(c.req.param('id'))).header
      await trash.delete(c.req.param('id'))
      const { connections } = services
      // A backend that is away has nothing open.
      if (connections.inUse().includes(backend))
        connections
          .use(backend)
          .then((own) => own.backend.release?.(sessionId))
          .catch(() => {})
      return c.body(null, 204)
    })
    .post('/conversations/:id/restore', async (c) => {
      await trash.restore(c.req.param('id'))
      return c.body(null, 204)
    })
}

import { type Context, Hono } from 'hono'
import { ApiError } from '../../engine/api/api-error'
import type { Share, SharedConversation } from '../../engine/api/team-contract'
import { isDeleted, storedHeader } from '../../engine/storage/header'
import { isEvent, type LogRecord, withMeta } from '../../engine/storage/log-format'
import { blobPath, logPath, SAFE_ID } from '../../engine/storage/paths'
import { blobsOf } from '../../engine/storage/pictures'
import { LogReader } from '../../engine/storage/read-log'
import type { AgentEvent } from '../../transcript/events'
import { mergeAll } from '../../transcript/merge-deltas'
import { newSecret } from '../auth/identity'
import type { StoreReader, TeamRecord } from '../storage/team-storage'
import type { TeamEnv, TeamServices } from './route-context'

const notShared = (): ApiError =>
  new ApiError(404, 'not_found', 'This conversation is not shared, or is no longer there.')

/** The events alone: the queue, the rules, the frames and the secrets stay with the owner. */
async function readConversation(
  store: StoreReader,
  id: string,
): Promise<{ title: string; events: AgentEvent[] } | undefined> {
  const reader = new LogReader(store, id)
  const records: LogRecord[] = []
  for await (const lines of SAFE_ID.test(id) ? reader.read() : [])
    for (const { record } of lines) if (record) records.push(record)
  const header =
    reader.firstLine === undefined ? undefined : withMeta(storedHeader(id, reader.firstLine, records).header, records)
  return header && !isDeleted(header) ? { title: header.title, events: records.filter(isEvent) } : undefined
}

/** An owner shares a conversation by a link, which any signed-in colleague can read until the owner takes it back. */
export function shareRoutes({ storage }: TeamServices): Hono<TeamEnv> {
  const { records } = storage
  const sharesOf = async (c: Context<TeamEnv>): Promise<TeamRecord[]> =>
    (await records.list('share', c.env.identity.email)).filter(({ value }) => value.conversation === c.req.param('id'))

  async function find(c: Context<TeamEnv>): Promise<{ owner: string; id: string; store: StoreReader }> {
    const share = await records.get('share', c.req.param('share') ?? '')
    if (!share) throw notShared()
    return { owner: share.person, id: String(share.value.conversation), store: storage.readerOf(share.person) }
  }

  return new Hono<TeamEnv>()
    .get('/conversations/:id/share', async (c) => c.json({ id: (await sharesOf(c))[0]?.key } satisfies Share))
    .put('/conversations/:id/share', async (c) => {
      const [person, conversation] = [c.env.identity.email, c.req.param('id')]
      if (!(await readConversation(storage.readerOf(person), conversation)))
        throw new ApiError(404, 'not_found', 'You have no such conversation.')
      const key = (await sharesOf(c))[0]?.key ?? newSecret()
      await records.put({ kind: 'share', key, person, value: { conversation } })
      return c.json({ id: key } satisfies Share)
    })
    .delete('/conversations/:id/share', async (c) => {
      const shares = await sharesOf(c)
      if (shares.length === 0) throw notShared()
      for (const { key } of shares) await records.remove('share', key)
      return c.body(null, 204)
    })
    .get('/shared/:share', async (c) => {
      const { owner, id, store } = await find(c)
      const stamp = (await store.stamp(logPath(id))) ?? ''
      if (stamp && stamp === c.req.query('stamp')) return c.json({ owner, stamp } satisfies SharedConversation)
      const read = await readConversation(store, id)
      if (!read) throw notShared()
      return c.json({ owner, stamp, title: read.title, events: mergeAll(read.events) } satisfies SharedConversation)
    })
    .get('/shared/:share/files/:file', async (c) => {
      const [{ id, store }, file] = [await find(c), c.req.param('file')]
      // The attachments of a queued message are stored too, but have not been sent.
      const isShown = (await readConversation(store, id))?.events.some((event) => blobsOf(event).includes(file))
      const bytes = isShown ? await store.read(blobPath(id, file)) : undefined
      if (!bytes) throw notShared()
      return c.json({ data: Buffer.from(bytes).toString('base64') })
    })
}

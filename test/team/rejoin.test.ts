import { expect, onTestFinished, test, vi } from 'vitest'
import { eventStream } from '../support/adapters'
import { pageOf } from '../support/engine'
import { outline } from '../support/outline'
import { ADMIN, OWNER, startTeam } from '../support/team'
import { sse } from '../support/wire'
import { withPostgres } from './database'

const postgres = withPostgres()
const patiently = (check) => vi.waitFor(check, { timeout: 15_000, interval: 20 })
const FRAMES = [
  { type: 'response.created', response: { id: 'r', background: true } },
  ...['One ', 'two.'].map((delta) => ({ type: 'response.output_text.delta', item_id: 'm', delta })),
  { type: 'response.completed', response: {} },
]

/** A background response, whose first stream hangs after one word. A stream that rejoins it has the whole answer. */
function respond({ method, url }) {
  if (url.endsWith('/r/cancel')) return Response.json({})
  if (url.endsWith('/r?stream=true')) return eventStream(sse(FRAMES))
  if (method !== 'POST') return new Response(null, { status: 405 })
  const start = new TextEncoder().encode(sse(FRAMES.slice(0, 2)))
  return eventStream(new ReadableStream({ start: (stream) => stream.enqueue(start) }))
}

/** No page stays open, since its feed would make the next replica open the person's engine. */
async function startRun() {
  const database = await postgres.newDatabase()
  const app = await startTeam({ fetch: respond, path: '/v1/responses' }, onTestFinished, {
    team: { database, failover_seconds: 2, drain_seconds: 0.1 },
    backend: { protocol: 'responses', model: 'm' },
  })
  const { id } = await app.as(OWNER).request('POST', '/conversations', { text: 'Go.' })
  const stored = async (sql) => (await postgres.query(database, sql)).map(({ text }) => String(text))
  await patiently(async () =>
    expect((await stored('select data as text from upshot.chunks')).join('')).toContain('One '),
  )
  const audit = async () => (await stored('select line as text from upshot.audit')).map((line) => JSON.parse(line))
  const posts = () => app.server.requests.flatMap(({ method, url }) => (method === 'POST' ? url.split('/').at(-1) : []))
  return { app, id, audit, posts }
}

test.each(['SIGKILL', 'SIGTERM'])('after %s another replica rejoins the run, with no page open', async (signal) => {
  const { app, id, audit, posts } = await startRun()
  const second = await app.addReplica()
  await app.stop(signal)
  await patiently(async () => expect(await audit()).toMatchObject([{ person: OWNER, response: 'One two.' }]))
  const chat = pageOf(app.as(OWNER, () => second).send).open(id)
  expect([outline(await chat.ended()), posts()]).toEqual(['=> final "One two."', ['responses']])
})

test('taking someone out of allow cancels their run at the backend', async () => {
  const { app, audit, posts } = await startRun()
  app.configure({ allow: [ADMIN] })
  await patiently(() => expect(posts()).toEqual(['responses', 'cancel']))
  await patiently(async () => expect(await audit()).toMatchObject([{ person: OWNER, response: 'One' }]))
})

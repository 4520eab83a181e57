import { expect, test } from 'vitest'
import { createMemoryAudit } from '../../src/engine/audit/memory-audit'
import { mockOf, openSession } from '../mock/client'
import { eventually, startEngine } from '../support/engine'
import { R, replayAgent, sse } from '../support/wire'

function spy(status = 'passed') {
  const responses = []
  const run = async ({ payload: { response } }) => (responses.push(response), { status, text: 'Again.' })
  return { responses, hooks: [{ event: 'Stop', name: 'spy', maxBlocks: 0, run }] }
}

test("an exchange that another client's follow-up overtakes gets its payload at the end, and cannot be blocked", async () => {
  const { responses, hooks } = spy('blocked')
  const app = startEngine(replayAgent({ runs: [sse(R.open(), R.says('A'), R.user('More'), R.says('B'))] }), { hooks })
  const chat = await app.start()
  await chat.until(() => chat.exchanges().filter((it) => it.hooks[0]?.unsent).length === 2)
  expect(chat.exchanges().map((it) => it.hooks[0].unsent)).toEqual(['overtaken', 'limit'])
  expect([responses, app.audited.map(({ exchange_id, cwd }) => `${exchange_id} ${cwd}`)]).toEqual([
    ['A', 'B'],
    ['R:1 /launcher', 'R:2 /launcher'],
  ])
})

test('exchanges that come from history fire nothing and are not audited', async () => {
  const { responses, hooks } = spy()
  const mock = mockOf([{ text: 'A' }])
  const session = await openSession(mock)
  await (await session.post()).text()
  const app = startEngine(mock.fetch, { hooks })
  await app.open(session.id).ended()
  await app.engine.close()
  expect([responses, app.audited]).toEqual([[], []])
})

test('a record that cannot be written is a warning, and the next start writes only what is missing', async () => {
  const audited = []
  const memory = createMemoryAudit(audited)
  let failures = 1
  const audit = {
    ...memory,
    append: (record) => (failures-- > 0 ? Promise.reject(new Error('disk full')) : memory.append(record)),
  }
  const mock = mockOf([{ text: 'A' }])
  const app = startEngine(mock.fetch, { audit })
  const chat = await app.start()
  expect(await chat.until((last) => last?.notes[0]?.text)).toMatch(/audit cannot be written \(disk full\)/)
  await chat.send('Go.')
  await chat.ended(2)
  await app.engine.close()
  startEngine(mock.fetch, { files: app.files, audit })
  await eventually(() => expect(audited.map(({ exchange_id }) => exchange_id.at(-1))).toEqual(['2', '1']))
})

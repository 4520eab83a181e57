import { expect, test } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { describeEnding } from '../../src/transcript/endings'
import { read } from '../support/outline'
import { sse } from '../support/wire'

const exchangeOf = async (...frames) => (await read(sse(frames))).exchanges[0]
const labelOf = (exchange) => describeEnding(exchange, judge(exchange))?.title
const run = (...frames) =>
  exchangeOf(
    ...['RUN_STARTED', 'RUN_FINISHED'].map((type) => ({ type, threadId: 'T', runId: 'r' })).toSpliced(1, 0, ...frames),
  )

test('a data part replaces the one with its id, and a reply of data alone is an answer', async () => {
  const exchange = await exchangeOf(
    { type: 'data-weather', id: 'w', data: 'loading' },
    { type: 'data-note', data: 1 },
    { type: 'data-note', data: 2 },
    { type: 'data-weather', id: 'w', data: { celsius: 18 } },
    { type: 'finish' },
  )
  expect(exchange.data.map(({ name, value }) => [name, value])).toEqual([
    ['weather', { celsius: 18 }],
    ['note', 1],
    ['note', 2],
  ])
  expect(labelOf(exchange)).toBeUndefined()
})

test('a transient part is no answer', async () => {
  const status = (data) => ({ type: 'data-status', data, transient: true })
  const exchange = await exchangeOf(status('a'), status('b'), { type: 'finish' })
  expect([exchange.data.length, labelOf(exchange)]).toEqual([1, 'No answer'])
})

test("AG-UI's state is patched, and shown without the framework's bookkeeping", async () => {
  const exchange = await run(
    { type: 'STATE_SNAPSHOT', snapshot: { messages: [{}], items: [] } },
    { type: 'STATE_DELTA', delta: [{ op: 'add', path: '/items/-', value: 'milk' }] },
  )
  expect([exchange.state, labelOf(exchange)]).toEqual([{ items: ['milk'] }, undefined])
  expect((await run({ type: 'STATE_SNAPSHOT', snapshot: { messages: [{}] } })).state).toBeUndefined()
})

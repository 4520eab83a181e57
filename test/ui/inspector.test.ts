import { expect, test } from 'vitest'
import { explain } from '../../src/transcript/explain'
import { turnsInOrder } from '../../src/transcript/view'
import { excerptOf } from '../../src/ui/inspector/excerpt'
import { stretchesOf } from '../../src/ui/inspector/lanes'
import { deciderKey, Trace } from '../../src/ui/inspector/trace'
import { capture, EXPECTED } from '../support/captures'
import { startEngine } from '../support/engine'
import { fold, read } from '../support/outline'
import { R, replayAgent, sse } from '../support/wire'
import { ask, call, child, end, finish, result, root, text, timed } from '../transcript/events'

function traceOf(entries) {
  const trace = new Trace()
  for (const entry of entries) trace.push(entry)
  return trace.exchanges
}

async function explained(...names) {
  const files = await Promise.all(names.map((name) => read(capture(name))))
  const traces = traceOf(files.flatMap(({ items }) => items.filter(({ type }) => type !== 'context')))
  return fold(files.flatMap(({ events }) => events)).map((exchange) =>
    turnsInOrder(exchange).map(({ session, turn }) => {
      const { decider, ...why } = explain(exchange, session, turn)
      return { ...why, text: turn.text, row: traces[exchange.index].deciders.get(deciderKey(session.id, decider)) }
    }),
  )
}

test.each([
  ['subagent', 0, 'It calls `transfer_task`, so it is a step on the way.', 'partial_tool_call'],
  ['subagent', 2, '`stop`, but from the child session of researcher.', 'token_usage'],
  ['subagent', 3, '`stop` from the root session, so it is the answer.', 'token_usage'],
  ['forced-handoff', 0, '`stop` from the root, but it went on with no new prompt.', 'agent_choice'],
  ['length', 0, '`length` from the root session, so it is the answer, cut off at the output limit.', 'token_usage'],
  ['no-usage', 0, 'No finish reason came, but the run ended cleanly on this text.', 'end'],
  ['empty-last-turn', 0, "The run ended cleanly on a call, so the root's last text stands in for an answer.", 'end'],
  ['disconnect', 0, 'The run was lost before a clean end, so this text is kept as interrupted.', 'end'],
])('%s, turn %i', async (name, turn, sentence, type) => {
  expect((await explained(`${name}.sse`))[0][turn]).toMatchObject({ sentence, row: { type } })
})

test.each(EXPECTED.filter(({ payloads }) => payloads.length > 0))(
  '$name: the one turn explained as the answer is the response, and every turn has its deciding row',
  async ({ files, payloads }) => {
    const exchanges = await explained(...files)
    expect(
      exchanges.map((turns) => turns.flatMap((turn) => (turn.isAnswer ? turn.text.trim() : [])).join('|')),
    ).toEqual(payloads.map(({ response }) => response))
    expect(exchanges.flat().filter(({ row }) => !row)).toEqual([])
  },
)

test("in an engine's log, merged deltas keep their frames, and Upshot's own events have none", async () => {
  const app = startEngine(
    replayAgent({ runs: [sse(R.started, R.text('a'), { type: 'novel' }, R.text('b'), R.usage('stop'))] }),
  )
  const chat = await app.start()
  await chat.ended()
  const page = (from) => app.client.request('GET', `/conversations/${chat.id}/entries?from=${from}`)
  const { entries, to } = await page(0)
  expect(
    traceOf(entries)[0].rows.map(
      ({ type, data, merged, events }) =>
        `${data ? type : '-'} > ${merged ? 'merged' : events.map((it) => it.delta ?? it.type)}`,
    ),
  ).toEqual([
    '- > prompt',
    'stream_started > session',
    'agent_choice > merged',
    'novel > ',
    'agent_choice > ab',
    'token_usage > finish',
    '- > end',
  ])
  expect(await page(to)).toEqual({ from: to, to, entries: [] })
})

test("a follow-up's prompt is filed under the exchange that it begins", async () => {
  const traces = traceOf((await read(capture('follow-up.sse'))).items)
  expect(traces.map(({ rows }) => rows.filter(({ type }) => type === 'user_message').length)).toEqual([1, 1])
})

test('a text from the stored session is explained as that', () => {
  const [exchange] = fold(timed({ type: 'revise', sessionId: 'R', text: 'Four.' }, end()))
  const [{ session, turn }] = turnsInOrder(exchange)
  expect(explain(exchange, session, turn)).toMatchObject({
    sentence: expect.stringMatching(/never streamed/),
    decider: { by: 'revise' },
  })
})

test('each lane divides its time between the model, tools, children and the person', () => {
  const reply = { type: 'reply', askId: 'ask-2', reply: { decision: 'approve' } }
  const asking = { type: 'ask', ask: { ...ask('2').ask, sessionId: 'C' } }
  const work = [
    call('2', 'shell', 'C'),
    finish('tool_calls', 'C'),
    asking,
    reply,
    result('2'),
    text('x', 'C'),
    finish('stop', 'C'),
  ]
  const [{ lanes }] = traceOf(
    timed(
      call('1'),
      finish('tool_calls'),
      child('C', '1'),
      work,
      result('1'),
      root(),
      text('A'),
      finish('stop'),
      end(),
    ),
  )
  const seconds = (id, now = 17_000) =>
    stretchesOf(lanes.get(id), now).map(({ from, to, busy }) => `${busy} ${from / 1000}-${to / 1000}`)
  expect(seconds('R')).toEqual(['model 2-4', 'tool 4-5', 'child 5-13', 'model 13-16'])
  expect(seconds('C')).toEqual(['model 5-7', 'tool 7-8', 'person 8-9', 'tool 9-10', 'model 10-12'])
  expect(seconds('C', 8500)).toEqual(['model 5-7', 'tool 7-8', 'person 8-8.5'])
})

test("a frame's row starts at its words", () => {
  const update = {
    sessionUpdate: 'agent_message_chunk',
    messageId: 'm'.repeat(36),
    content: { type: 'text', text: 'Hi' },
  }
  expect(excerptOf(JSON.stringify({ params: { update } }), 'agent_message_chunk')).toMatch(/^"text":"Hi"/)
  expect(excerptOf('{"type":"stop","session_id":"a","reason":"x"}', 'stop')).toBe('"reason":"x"}')
})

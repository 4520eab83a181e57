import { expect, test } from 'vitest'
import { toArray } from '../../src/transcript/list'
import { EMPTY_TRANSCRIPT } from '../../src/transcript/model'
import { reduceAll } from '../../src/transcript/reduce'
import { call, child, end, finish, prompt, result, root, timed } from './events'

const fold = (...events) => toArray(reduceAll(EMPTY_TRANSCRIPT, timed(...events)))
const used = (inputTokens, cost?) => ({
  inputTokens,
  outputTokens: 1,
  cost,
  contextTokens: inputTokens + 1,
  contextLimit: 1000,
})
const compaction = (sessionId) => ({ type: 'compaction', sessionId, summary: 'So far.' })
const delegated = [
  call('a'),
  finish('tool_calls', 'R', used(100, 0.5)),
  child('C', 'a'),
  finish('stop', 'C', used(700)),
]

test('each turn is booked once, to its own agent, and unpriced tokens are kept apart', () => {
  const [{ tally }] = fold(delegated, result('a'), finish('stop', 'R', used(200, 0.25)))
  expect(Object.fromEntries(tally.spent)).toEqual({
    root: { input: 300, output: 2, cost: 0.75, unpriced: 0 },
    helper: { input: 700, output: 1, cost: 0, unpriced: 701 },
  })
})

test.each([
  ['a child’s turn', [], { tokens: 101, limit: 1000 }, 0],
  ['a child’s compaction', [compaction('C')], { tokens: 101, limit: 1000 }, 0],
  ['its own compaction', [compaction('R')], { limit: 1000 }, 1],
  ['the next prompt', [end(), prompt()], { tokens: 101, limit: 1000 }, 0],
])('the root’s context after %s', (_, events, context, compactions) => {
  expect(
    fold(delegated, events)
      .map((it) => [it.context, it.tally.compactions])
      .at(-1),
  ).toEqual([context, compactions])
})

test.each([
  ['pending', true],
  ['done', false],
])('a plan that is %s outlasts its exchange: %s', (status, outlasts) => {
  const entries = [{ text: 'Ship', status }]
  const exchanges = fold({ type: 'plan', entries }, end(), prompt(), root(), end(), prompt())
  expect(exchanges[2].earlierPlan).toEqual(outlasts ? entries : undefined)
})

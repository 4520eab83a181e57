import fc from 'fast-check'
import { expect, test } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { itemAt, lastItem, toArray } from '../../src/transcript/list'
import { mergeAll } from '../../src/transcript/merge-deltas'
import { EMPTY_TRANSCRIPT, rootOf } from '../../src/transcript/model'
import { reduce, reduceAll } from '../../src/transcript/reduce'
import { currentWork, previewOf, tailOf } from '../../src/transcript/view'
import { fold, outline, payloadsOf } from '../support/outline'
import { ask, call, child, end, finish, prompt, reasoning, result, root, step, text, timed } from './events'

const sessionId = fc.constantFrom('R', 'R', 'C', 'D')
const callId = fc.constantFrom('1', '2', '3')
/** Any order at all, sensible or not. A session's text is made of its own id, which shows whose an answer is. */
const anyEvent = fc.oneof(
  { weight: 6, arbitrary: sessionId.map((id) => text(id, id)) },
  {
    weight: 4,
    arbitrary: fc
      .tuple(fc.constantFrom('stop', 'stop', 'tool_calls', 'length', ''), sessionId)
      .map(([reason, id]) => finish(reason, id)),
  },
  { weight: 3, arbitrary: fc.tuple(callId, sessionId).map(([id, owner]) => call(id, 'tool', owner)) },
  { weight: 2, arbitrary: fc.tuple(sessionId, callId).map(([id, parent]) => child(id, parent)) },
  sessionId.map((id) => reasoning('hm', id)),
  sessionId.map((id) => ({ type: 'discard', sessionId: id })),
  callId.map((id) => result(id)),
  callId.map(ask),
  callId.map((id) => ({ type: 'output', callId: id, delta: 'x' })),
  callId.map((id) => ({ type: 'retract', callId: id })),
  fc
    .tuple(callId, sessionId, fc.nat(1))
    .map(([id, owner, turn]) => ({ type: 'move', callId: id, sessionId: owner, turn })),
  fc.constantFrom('user', 'steer').map((from) => [prompt('More', from), root()]),
  fc.constantFrom('done', 'cancelled', 'failed', 'rejected').map((kind) => [end(kind), prompt(), root()]),
)
const anyStream = fc.array(anyEvent, { maxLength: 60, size: 'max' }).map((events) => timed(...events))
const SEEDED = { seed: 2254, numRuns: 1000 }

test("an exchange has at most one answer and one payload, and they are always the root's", () => {
  let answers = 0
  fc.assert(
    fc.property(anyStream, (events) => {
      let transcript = EMPTY_TRANSCRIPT
      for (const event of events) {
        transcript = reduce(transcript, event)
        const exchange = lastItem(transcript)
        const { answer } = judge(exchange)
        if (!answer) continue
        answers++
        expect(answer.turn.text).toMatch(/^R*$/)
        expect(toArray(rootOf(exchange).steps).filter((turn) => turn === answer.turn)).toHaveLength(1)
      }
      const exchanges = toArray(transcript)
      expect(payloadsOf(exchanges.slice(0, -1))).toHaveLength(exchanges.length - 1)
    }),
    SEEDED,
  )
  expect(answers).toBeGreaterThan(1000)
})

test('any batching, with its deltas merged, gives the same transcript', () => {
  fc.assert(
    fc.property(anyStream, fc.infiniteStream(fc.integer({ min: 1, max: 12 })), (events, sizes) => {
      let transcript = EMPTY_TRANSCRIPT
      for (const left = [...events]; left.length > 0; )
        transcript = reduceAll(transcript, mergeAll(left.splice(0, sizes.next().value)))
      expect(toArray(transcript)).toEqual(fold(events))
    }),
    SEEDED,
  )
})

test('whatever a stream claims, the sessions stay a tree that can be drawn', () => {
  fc.assert(
    fc.property(anyStream, (events) => {
      for (const exchange of fold(events))
        expect(() => [outline(exchange), tailOf(exchange, undefined, 4), currentWork(exchange)]).not.toThrow()
    }),
    { ...SEEDED, numRuns: 5000 },
  )
})

test('a delta leaves every other exchange, turn and chunk identical', () => {
  const earlier = Array.from({ length: 200 }, () => [text('A'), finish('stop'), end(), prompt(), root()]).flat()
  const steps = Array.from({ length: 200 }, (_, index) => step(String(index))).flat()
  const before = reduceAll(EMPTY_TRANSCRIPT, timed(earlier, steps, text('A')))
  const after = reduce(before, { at: 0, ...text('B') })
  const changed = (a, b) => a.filter((item, index) => item !== b[index]).length
  const [was, is] = [before, after].map((transcript) => rootOf(itemAt(transcript, 200)).steps)
  expect([changed(before.chunks, after.chunks), changed(toArray(before), toArray(after))]).toEqual([1, 1])
  expect([changed(was.chunks, is.chunks), changed(toArray(was), toArray(is))]).toEqual([1, 1])
})

test('an id that a later turn uses again is a new call', () => {
  const [exchange] = fold(timed(step('0', 'first'), call('0', 'second'), finish('tool_calls'), result('0', 'error')))
  expect(outline(exchange)).toBe('first:ok second:error => nothing')
})

test.each([
  ['a reply', { type: 'reply', askId: 'ask-1', reply: { decision: 'approve' } }, 0],
  ['its call starting', { type: 'execute', callId: '1' }, 0],
  ['the end', end('cancelled'), 0],
  ['another call starting', { type: 'execute', callId: '2' }, 1],
  ['a run that ends to wait', end('waiting'), 1],
])('open asks after %s', (_, event, open) => {
  expect(fold(timed(call('1'), call('2'), ask('1'), event))[0].asks).toHaveLength(open)
})

test.each([
  ['a table', '| a |\n'.repeat(12), true],
  ['a long paragraph', 'word '.repeat(80), true],
  ['narration', 'Let me save that.', false],
])('%s before a last call', (_, prose, previewed) => {
  const [exchange] = fold(
    timed(
      text(prose),
      Array.from({ length: 9 }, (_, id) => step(`${id}`, 'add_memory')).flat(),
      text('Saved.'),
      finish('stop'),
      end(),
    ),
  )
  expect(previewOf(exchange, judge(exchange).answer)?.text).toBe(previewed ? prose : undefined)
  expect(payloadsOf([exchange])[0].response).toBe('Saved.')
})

test("the tail holds the last steps, with a working child's under its call", () => {
  const early = [step('1'), step('2'), step('3'), call('4', 'delegate'), finish('tool_calls'), child('C', '4')]
  const [exchange] = fold(timed(early.flat(), text('Reading.', 'C'), call('5', 'read', 'C')))
  expect(tailOf(exchange, undefined, 4).map((row) => `${row.depth} ${row.call?.id ?? row.turn.text}`)).toEqual([
    '0 3',
    '0 4',
    '1 Reading.',
    '1 5',
  ])
  expect(currentWork(exchange, 'R')).toMatchObject({ agent: 'helper', call: { name: 'read' } })
})

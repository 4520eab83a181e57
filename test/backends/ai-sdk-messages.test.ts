import { expect, test } from 'vitest'
import { buildHistory } from '../../src/backends/ai-sdk/messages'

function saved(chunks, reply) {
  const history = buildHistory([{ prompt: { text: 'Go' }, reply }])
  for (const chunk of chunks) history.push({ type: 'frame', data: JSON.stringify(chunk) })
  return history.save()
}
const step = { type: 'start-step' }
const reset = { type: 'reset-step' }
const call = (toolCallId) => ({ type: 'tool-input-available', toolCallId, toolName: 'read', input: {} })
const output = (toolCallId, value) => ({ type: 'tool-output-available', toolCallId, output: value })
const note = (id, data, type = 'data-note') => ({ type, id, data })
const valuesIn = ({ data }) => data.parts.filter(({ type }) => type !== 'step-start').map((it) => it.output ?? it.data)

test.each([
  ['an output goes to its own call', [call('a'), call('b'), output('a', 1), output('b', 2)], [1, 2]],
  ['a reused id means its last call', [call('a'), output('a', 1), call('a'), output('a', 2)], [1, 2]],
  ['a reset uncovers the earlier call of an id', [step, call('a'), step, call('a'), reset, output('a', 1)], [1]],
  ['a data part replaces the one of its type and id', [note('a', 1), note('a', 2, 'data-x'), note('a', 3)], [3, 2]],
  ['data parts with no id are all kept', [note(undefined, 1), note(undefined, 2)], [1, 2]],
  ['a data part that was reset can come again', [step, note('a', 1), reset, note('a', 2)], [2]],
])('in the message that is sent back, %s', (_, chunks, values) => {
  expect(valuesIn(saved(chunks))).toEqual(values)
})

test('a resumed message takes the output of a call from before the wait', () => {
  const before = saved([call('a'), note('n', 1)])
  expect(valuesIn(saved([output('a', 2), note('n', 3)], before))).toEqual([2, 3])
})

import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { causeIn } from '../../src/backends/error-text'
import { finishReasonOf } from '../../src/backends/finish-reasons'
import { Turns } from '../../src/backends/turns'
import { toArray } from '../../src/transcript/list'
import { mergeAll } from '../../src/transcript/merge-deltas'
import { rootOf } from '../../src/transcript/model'
import { fold, outline } from '../support/outline'

/** `a:text` is text of the message a, `:text` has no id, `/a` ends a, `+c` starts a call and `-c:output` is its result. */
function play(steps) {
  const events = []
  const turns = new Turns((event) => events.push({ at: 0, ...event }))
  for (const step of steps) {
    const [, mark, id, text] = /^([-+/]?)(\w*):?([^]*)/.exec(step)
    if (mark === '+') turns.startCall('R', id, id, id === 'exit' ? { isControl: true } : {})
    else if (mark === '-') turns.answer(id, 'ok', text)
    else if (mark === '/') turns.endMessage('R', id)
    else turns.say('text', 'R', text, id || undefined)
  }
  turns.conclude('R', 'stop', {})
  const [exchange] = fold(mergeAll([...events, { at: 0, type: 'end', kind: 'done' }]))
  return exchange
}

test.each([
  [
    'a result ends the text before it',
    ['+c', ':Two files.', '-c', ':It found two.'],
    'c:ok "Two files." => final "It found two."',
  ],
  ['also under one id', ['a:Looking.', '+c', '-c', 'a:Found.'], '"Looking." c:ok => final "Found."'],
  ['a background result cuts no message', ['+c', 'a:It is twe', '-c:done', 'a:lve.'], 'c:ok => final "It is twelve."'],
  [
    'unless it repeats it',
    ['+c', 'a:There are two.', '-c:"There are two."', 'a:So: two.'],
    'c:ok "There are two." => final "So: two."',
  ],
  [
    'nor a sentence with no id',
    ['+c', ':The build is ', '-c', ':still running.'],
    'c:ok => final "The build is still running."',
  ],
  [
    'text inside a call is the answer if none follows',
    ['+c', 'a:Two files.', '-c:Two files.'],
    'c:ok => final "Two files."',
  ],
  ['the last message is the answer', ['a:billing', '/a', 'b:Friday.', '/b'], '"billing" => final "Friday."'],
  ['a blank one is not', ['a:Friday.', '/a', 'b:\n', '/b'], '=> final "Friday."'],
  ['a reopened id goes on', ['a:twe', '/a', 'b:Note.', '/b', 'a:lve'], '"twe" "Note." => final "twelve"'],
  [
    'overlapping messages are all the answer',
    ['a:One', 'b:Two', 'a: more.', 'b: too.'],
    '=> final "One more.\n\nTwo too."',
  ],
  ['also if only an end shows it', ['a:One.', 'b:Two.', '/a', '/b'], '=> final "One.\n\nTwo."'],
  ['unless another follows', ['a:One', 'b:Two', 'a:.', '/a', '/b', 'c:Sum.'], '"One.\n\nTwo" => final "Sum."'],
  ['a control call demotes nothing', ['a:Final.', '/a', '+exit', '-exit'], 'exit:ok => final "Final."'],
  ['any other closing call does', ['a:Final.', '/a', '+c', '-c'], 'c:ok => stand-in "Final."'],
])('%s', (_, steps, expected) => expect(outline(play(steps))).toBe(expected))

test('however messages interleave, each stays whole and none is lost', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 20 }), (ids) => {
      const pieces = ids.map((id, at) => `${id}${at},`)
      const exchange = play(ids.map((id, at) => `${id}:${pieces[at]}`))
      const texts = toArray(rootOf(exchange).steps).flatMap(({ text }) => (text ? text.split('\n\n') : []))
      expect(texts).toEqual([...new Set(ids)].map((id) => pieces.filter((it) => it.startsWith(id)).join('')))
    }),
    { seed: 1 },
  )
})

test('long messages that take turns stay whole, and each is logged about once', () => {
  const events = []
  const turns = new Turns((event) => events.push({ at: 0, ...event }))
  const words = Array.from({ length: 6000 }, (_, index) => `word${index} `)
  for (const [index, word] of words.entries()) {
    turns.say('text', 'R', word, `m${index % 2}`)
    turns.endMessage('R', `m${index % 2}`)
  }
  turns.conclude('R', 'stop', {})
  const expected = [0, 1].map((side) => words.filter((_, index) => index % 2 === side).join('')).join('\n\n')
  expect(toArray(rootOf(fold(events)[0]).steps).at(-1).text).toBe(expected)
  expect(events.map(({ delta = '' }) => delta).join('').length).toBeLessThan(expected.length + 100)
})

describe('tagged reasoning', () => {
  test.each([
    ['<think>Hmm.</think>\n\n42', 'Hmm.', '42'],
    ['\n<thinking>Hmm.</thinking>42', 'Hmm.', '42'],
    ['[THINK]Hmm.[/THINK]42', 'Hmm.', '42'],
    ['<think>a</think>\n<think>b</think>42', 'ab', '42'],
    ['<|channel>thought\nHmm.<channel|>42', '\nHmm.', '42'],
    ['<|START_THINKING|>Hmm.<|END_THINKING|>42', 'Hmm.', '42'],
    ['<|begin_of_thought|>Hmm.<|end_of_thought|>42', 'Hmm.', '42'],
    ['Hmm.\n</think>', 'Hmm.\n', ''],
    ['Hmm.\n</think>\n\n42', 'Hmm.\n', '42'],
    ['Hmm.\n</think>\n42\n</think>\n43', 'Hmm.\n', '42\n</think>\n43'],
    ['Write </think>\nto close it.', '', 'Write </think>\nto close it.'],
    ['So:\n```\n</think>\n```\nDone.', '', 'So:\n```\n</think>\n```\nDone.'],
    ['Use <think> tags.', '', 'Use <think> tags.'],
    ['[Docs](a) say <th', '', '[Docs](a) say <th'],
    ['<th', '', '<th'],
  ])('in %j, however it is cut', (whole, reasoning, text) => {
    for (const size of [1, 2, 3, 7, whole.length]) {
      const pieces = whole.match(new RegExp(`[^]{1,${size}}`, 'g')).map((piece) => `a:${piece}`)
      expect(toArray(rootOf(play(pieces)).steps)).toMatchObject([{ reasoning, text }])
    }
  })
})

test.each([
  ['refusal', ['content_filter: RECITATION', 'SAFETY', 'content-filter', 'guardrail_intervened', 'PROHIBITED_CONTENT']],
  ['length', ['MAX_TOKENS', 'max_output_tokens', 'model_context_window_exceeded', 'model_length']],
  ['stop', ['eos', 'end_turn', 'endTurn', 'FinishReason.STOP', 'stop_sequence', 'COMPLETE']],
  ['tool_calls', ['tool-calls', 'tool_use', 'function_call']],
  ['', ['other', 'unknown', 'FINISH_REASON_UNSPECIFIED']],
  ['pause_turn', ['pause_turn']],
])('the family %j has %j', (family, words) => expect(new Set(words.map(finishReasonOf))).toEqual(new Set([family])))

test.each([
  'No such key.',
  '{"error":{"message":"litellm.BadRequestError: OpenAIException - No such key.\\n\\nNo fallback."}}',
  `Error code: 401 - {'error': {'message': 'No such key.', 'type': 'auth'}}`,
  'Internal error: API Error: 401 [{"error":{"message":"No such key."}}]',
  'Traceback (most recent call last):\n  File "a.py", line 1\nopenai.AuthenticationError: No such key.',
  'No such key.\n    at run (agent.js:1:1)',
])('the cause in %j', (raw) => expect(causeIn(raw)).toBe('No such key.'))

test.each([
  'Invalid arguments for get_weather: {"message":"hello"} does not match the schema',
  "1 validation error for Out\nname\n  Field required [type=missing, input_value={'message': 'hi'}]",
  'Request failed.\n\nThe API key has expired.',
])('all of %j is its cause', (raw) => expect(causeIn(raw)).toBe(raw.replace(/\s+/g, ' ')))

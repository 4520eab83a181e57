// Streams of the shapes that agent frameworks can send, each with the one right reading.
import { describe, expect, test } from 'vitest'
import { connect, eventStream, runOn, URL_OF_AGENT } from '../support/adapters'
import { outline, read } from '../support/outline'
import { sse } from '../support/wire'
import { chunk } from './dialects'

/** Checks the stream live, and then what the server sent as a recording. Gives the body of the next request. */
async function expectOutline(protocol, frames, expected) {
  const sent = []
  async function server(request) {
    if (request.method !== 'POST') return new Response('', { status: 404 })
    sent.push(sse(frames).replaceAll('"runId":"r"', `"runId":"${(await request.json()).runId}"`))
    return eventStream(sent.at(-1))
  }
  const { backend, posts } = await connect(server, protocol, { url: `${URL_OF_AGENT}/chat/completions` })
  const live = await runOn(backend)
  expect([live.outline, ...(await read(sent[0])).exchanges.map(outline)]).toEqual([expected, expected])
  await runOn(backend, { log: live.log })
  return posts().at(-1).body
}

describe('AG-UI', () => {
  const started = (runId = 'r') => ({ type: 'RUN_STARTED', threadId: 't', runId })
  const finished = (runId = 'r') => ({ type: 'RUN_FINISHED', threadId: 't', runId })
  const start = (messageId, role = 'assistant') => ({ type: 'TEXT_MESSAGE_START', messageId, role })
  const text = (messageId, delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })
  const end = (messageId) => ({ type: 'TEXT_MESSAGE_END', messageId })
  const says = (id, delta) => [start(id), text(id, delta), end(id)]
  const call = (id) => [
    { type: 'TOOL_CALL_START', toolCallId: id, toolCallName: id },
    { type: 'TOOL_CALL_END', toolCallId: id },
  ]
  const result = (toolCallId, content = 'ok') => ({ type: 'TOOL_CALL_RESULT', toolCallId, content })
  const snapshot = (...messages) => ({ type: 'MESSAGES_SNAPSHOT', messages })
  const PROMPT = { id: 'u', role: 'user', content: 'Go.' }
  const stored = (id, content) => ({ id, role: 'assistant', content })
  const storedCall = (id) => ({ ...stored('k', ''), toolCalls: [{ id, function: { name: id, arguments: '{}' } }] })
  const storedResult = (toolCallId, content = 'ok') => ({ id: 'o', role: 'tool', toolCallId, content })
  const THOUGHT = { type: 'REASONING_MESSAGE_CONTENT', messageId: 't', delta: 'Hmm.' }

  test.each([
    [
      'narration that is stored last stays narration',
      [says('a', 'Look.'), call('ls'), result('ls'), says('b', 'Two.')],
      snapshot(PROMPT, storedCall('ls'), storedResult('ls'), stored('a', 'Look.')),
      '"Look." ls:ok => final "Two."',
    ],
    [
      'narration that is stored after its call is no answer',
      [says('a', 'Saving.'), call('save')],
      snapshot(PROMPT, storedCall('save'), stored('a', 'Saving.')),
      'save:not_run => stand-in "Saving."',
    ],
    [
      'a call outdates the snapshot before it',
      [says('a', 'Saving.'), snapshot(PROMPT, stored('a', 'Saving.'))],
      [call('save'), result('save')],
      'save:ok => stand-in "Saving."',
    ],
    [
      'text that only that snapshot had is kept',
      snapshot(PROMPT, stored('a', 'Saving.')),
      [call('save'), result('save')],
      'save:ok => stand-in "Saving."',
    ],
    [
      'a snapshot of other messages changes nothing',
      says('b', 'New.'),
      snapshot(stored('old', 'Hi.')),
      '=> final "New."',
    ],
    [
      "a stored answer may equal a tool's output",
      [call('due'), result('due', 'Friday.'), says('a', 'FINISH')],
      snapshot(PROMPT, storedCall('due'), storedResult('due', 'Friday.'), stored('z', 'Friday.')),
      'due:ok "FINISH" => final "Friday."',
    ],
    [
      'stored tags are reasoning',
      [THOUGHT, says('a', '42')],
      snapshot(PROMPT, stored('a', '<think>Hmm.</think>42')),
      '=> final "42"',
    ],
    [
      'stored parts are one text, without the reasoning',
      [THOUGHT, says('a', '42')],
      snapshot(PROMPT, stored('a', [{ type: 'thinking' }, { type: 'text', text: '4' }, { type: 'text', text: '2' }])),
      '=> final "42"',
    ],
    ['the reasoning role is reasoning', start('a', 'reasoning'), text('a', 'Hmm.'), '=> no_tool_calls'],
    [
      'messages that were open together overlap',
      [start('a'), start('b')],
      [text('a', 'Flights.'), end('a'), text('b', 'Hotels.'), end('b')],
      '=> final "Flights.\n\nHotels."',
    ],
    [
      'so do messages that reopen in turns',
      [says('a', 'Flights are '), says('b', 'Hotels are ')],
      [says('a', 'cheap.'), says('b', 'dear.')],
      '=> final "Flights are cheap.\n\nHotels are dear."',
    ],
    [
      'a child does not cut an open message',
      [start('a'), text('a', 'It is '), { type: 'TEXT_MESSAGE_CHUNK', messageId: 'b', delta: 'x', subagentRunId: 's' }],
      text('a', 'five.'),
      'stray["x"] => final "It is five."',
    ],
    [
      'a result cuts text that began before its call, also in mid-sentence',
      [start('a'), text('a', 'Let me check '), call('ls'), result('ls')],
      text('a', 'npm is at 10.'),
      '"Let me check " ls:ok => final "npm is at 10."',
    ],
    [
      'a result that quotes a short text cuts it',
      [call('task'), start('a'), text('a', '42'), result('task', '{"status":"success","result":"42"}')],
      text('a', 'It is 42.'),
      'task:ok "42" => final "It is 42."',
    ],
    [
      'a run inside a call is part of its run',
      [call('task'), started('k'), says('a', 'Child.'), finished('k')],
      [result('task'), says('b', 'Root.')],
      'task:ok "Child." => final "Root."',
    ],
  ])('%s', async (_, first, then, expected) => {
    await expectOutline('ag-ui', [started(), first, then, finished()], expected)
  })

  test.each([
    [[says('a', 'One.'), finished()], '"One." => final "Two."'],
    [{ type: 'RUN_ERROR', message: 'Failed.' }, '=> final "Two."'],
  ])('a second run in the response counts, %#', async (first, expected) => {
    const next = await expectOutline(
      'ag-ui',
      [started(), first, started('k'), says('b', 'Two.'), finished('k')],
      expected,
    )
    expect(next.messages.at(-2).content).toBe('Two.')
  })

  test('the next request leaves out what a server would refuse', async () => {
    const prompt = { ...PROMPT, content: [{ type: 'text', text: 'Go.' }, { type: 'hologram' }] }
    const orphan = { type: 'REASONING_ENCRYPTED_VALUE', entityId: 'absent', encryptedValue: 'x' }
    const next = await expectOutline('ag-ui', [started(), snapshot(prompt), orphan, finished()], '=> no_tool_calls')
    expect(next.messages.map(({ content }) => content)).toEqual([[{ type: 'text', text: 'Go.' }], 'Go.'])
  })
})

describe('the AI SDK', () => {
  const [STEP, STEP_END] = [{ type: 'start-step' }, { type: 'finish-step' }]
  const FINISH = { type: 'finish', finishReason: 'stop' }
  const open = (id, delta) => [{ type: 'text-start', id }, text(id, delta)]
  const text = (id, delta) => ({ type: 'text-delta', id, delta })
  const end = (id) => ({ type: 'text-end', id })
  const says = (id, delta) => [open(id, delta), end(id)]
  const CALL = { type: 'tool-input-available', toolCallId: 'c', toolName: 'ls', input: {} }
  const RESULT = { type: 'tool-output-available', toolCallId: 'c', output: 'ok' }

  test.each([
    ['a result inside a step', [says('0', 'Look.'), CALL, RESULT, says('1', 'Two.')], '"Look." ls:ok => final "Two."'],
    ['text inside a call', [says('0', 'Look.'), CALL, says('1', 'Two.'), RESULT], '"Look." ls:ok => final "Two."'],
    ['a part with no end', [open('0', 'billing'), STEP_END, STEP, open('0', 'Due.')], '"billing" => final "Due."'],
    ['another id after it', [open('a', 'billing'), STEP_END, STEP, says('b', 'Due.')], '"billing" => final "Due."'],
    ['parts that end late', [open('0', 'At '), open('1', 'nine.'), end('0'), end('1')], '=> final "At nine."'],
    [
      'a finish while another agent writes',
      [
        open('a', 'A1 '),
        STEP,
        open('b', 'B1 '),
        text('a', 'A2.'),
        end('a'),
        STEP_END,
        FINISH,
        text('b', 'B2.'),
        end('b'),
      ],
      '=> final "A1 A2.\n\nB1 B2."',
    ],
  ])('%s', async (_, frames, expected) => {
    await expectOutline('ai-sdk', [{ type: 'start' }, STEP, frames, STEP_END, FINISH, '[DONE]'], expected)
  })
})

describe('Chat Completions', () => {
  const CALL = { tool_calls: [{ index: 0, id: 'c', function: { name: 'ls', arguments: '{}' } }] }
  test.each([
    [[CALL, { role: 'tool', tool_call_id: 'c', content: 'a.txt' }], 'ls:ok => final "42"'],
    [[{ content: [{ type: 'reasoning', text: 'Hmm.' }] }], '=> final "42"'],
    [[{ content: [{ type: 'thinking', thinking: 'Hmm.' }] }], '=> final "42"'],
  ])('%j is no part of the answer', async (deltas, expected) => {
    const frames = [...deltas, { content: '42' }].map((delta) => chunk(delta))
    await expectOutline('openai', [frames, chunk({}, 'stop'), '[DONE]'], expected)
  })

  test('an unknown finish reason keeps its spelling', async () => {
    const { events } = await read(sse(chunk({ content: '42' }), chunk({}, 'MALFORMED_CALL'), '[DONE]'))
    expect(events.find(({ type }) => type === 'finish').reason).toBe('MALFORMED_CALL')
  })
})

describe('ACP', () => {
  const update = (sessionUpdate, rest) => ({
    method: 'session/update',
    params: { sessionId: 's', update: { sessionUpdate, ...rest } },
  })
  const says = (text, messageId?) => update('agent_message_chunk', { content: { type: 'text', text }, messageId })
  const CALL = update('tool_call', { toolCallId: 'c', title: 'ls', status: 'in_progress' })
  const result = (text = 'ok') => update('tool_call_update', { toolCallId: 'c', status: 'completed', rawOutput: text })
  const between = (other) => [says('First.'), other, says('Second.')]

  test.each([
    ['one id across a call', [says('Look.', 'a'), CALL, says('Two.', 'a')], '"Look." ls:unreported => final "Two."'],
    [
      'an id for each chunk',
      ['The ', 'total ', 'is ', 'five.', '\n\nBye.'].map((text, index) => says(text, `m${index}`)),
      '=> final "The total is five.\n\nBye."',
    ],
    ['an id and then none', [says('The total ', 'a'), says('is five.')], '=> final "The total is five."'],
    [
      'warnings around the answer',
      [says('Warning: no metadata.'), says('Five.', 'a'), says('Warning: long thread.')],
      '"Warning: no metadata." => final "Five."',
    ],
    ['a plan between texts', between(update('plan', { entries: [] })), '"First." => final "Second."'],
    [
      'a prompt between texts',
      between(update('user_message_chunk', { content: { type: 'text', text: 'Go on.' } })),
      '"First." => final "Second."',
    ],
    [
      'a compaction between texts',
      between(update('compaction_update', { compactionId: 'x', status: 'completed' })),
      '"First." (compaction) => final "Second."',
    ],
    [
      'a plan inside a sentence',
      [says('The total '), update('plan', { entries: [] }), says('is five.')],
      '=> final "The total is five."',
    ],
    [
      'narration with no full stop',
      [says('Let me check '), CALL, result(), says('npm is at 10.')],
      '"Let me check " ls:ok => final "npm is at 10."',
    ],
    [
      'a report with no full stop',
      [CALL, says('Found 2 files '), result('Found 2 files'), says('so there are 2.')],
      'ls:ok "Found 2 files " => final "so there are 2."',
    ],
  ])('%s', async (_, updates, expected) => {
    const messages = [
      { id: 1, method: 'session/prompt', params: { sessionId: 's', prompt: [{ type: 'text', text: 'Go.' }] } },
      ...updates,
      { id: 1, result: { stopReason: 'end_turn' } },
    ]
    const log = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('')
    expect((await read(log)).exchanges.map(outline)).toEqual([expected])
  })
})

import { describe, expect, test } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { describeEnding } from '../../src/transcript/endings'
import { toArray } from '../../src/transcript/list'
import { rootOf } from '../../src/transcript/model'
import { connect, eventStream, runOn } from '../support/adapters'
import { capture } from '../support/captures'
import { outline, payloadsOf, read } from '../support/outline'
import { sse } from '../support/wire'
import { ag, ai, chunk, serverOf, toolCall } from './dialects'

async function play(protocol, ...frames) {
  const connected = await connect(serverOf(protocol, sse(frames)), protocol)
  const played = await runOn(connected.backend)
  const reasoning = toArray(rootOf(played.exchange).steps).map((step) => step.reasoning)
  async function next(input = { text: 'Next.' }) {
    await runOn(connected.backend, { log: played.log, ...input })
    return connected.posts().at(-1).body
  }
  return { ...played, reasoning: reasoning.join('|'), next }
}

test.each([
  ['ag-ui/encoder/subagent.sse', /researcher:ok\[.+\] => final/],
  ['ai-sdk/v7/subagent.sse', /researcher:ok\[.+\] => final/],
  ['ag-ui/strands/multi-step.sse', /:unreported .*:ok => final/],
  ['ai-sdk/v7/tool-error.sse', /:error => final/],
  ['openai/ollama/multi-step-1.sse', /^\w+:not_run \w+:not_run => stand-in/],
  ['openai/llama.cpp/multi-step-1.sse', /^\w+:not_run \w+:not_run => stand-in/],
])('the tree of %s', async (file, tree) => {
  expect((await read(capture(file))).exchanges.map(outline)).toEqual([expect.stringMatching(tree)])
})

test.each(
  ['ag-ui/encoder', 'ag-ui/strands', 'ai-sdk/v7'].flatMap((folder) => [
    [`${folder}/approval-approve`, 'approve'],
    [`${folder}/approval-deny`, 'reject'],
  ]),
)('after %s-1, the reply goes as the recorded client sent it', async (name, decision) => {
  const recorded = JSON.parse(capture(`${name}-2.request.json`))
  const call = (body) => body.messages.at(-1).parts?.find(({ approval }) => approval)
  const { log, exchange, next } = await play(name.split('/')[0], capture(`${name}-1.sse`))
  expect(exchange.asks).toMatchObject([{ kind: 'approval', tool: 'delete_file', args: '{"path":"old.log"}' }])
  log.push({
    at: 0,
    type: 'reply',
    askId: exchange.asks[0].id,
    reply: { decision, reason: call(recorded)?.approval.reason },
  })
  const sent = await next({ text: '' })
  expect(sent.resume ?? call(sent)).toEqual(recorded.resume ?? call(recorded))
})

describe('Chat Completions', () => {
  const done = [chunk({}, 'stop'), '[DONE]']
  const letters = (text) => [...text].map((content) => chunk({ content }))

  test.each([
    ['reasoning_content', [chunk({ reasoning_content: 'Hm', content: 'A' })], 'Hm', 'A'],
    ['reasoning', [chunk({ reasoning: 'Hm', content: '' }), chunk({ content: 'A', tool_calls: [] })], 'Hm', 'A'],
    ['both fields', [chunk({ reasoning: 'Hm', reasoning_content: 'Hm' }), chunk({ content: 'A' })], 'Hm', 'A'],
    ['a leading block', letters('\n<think>1 < 2</think>\n\nA'), '1 < 2', 'A'],
    ['a tag further on', letters('Use <think> tags'), '', 'Use <think> tags'],
    ['half a tag', letters('<thi'), '', '<thi'],
  ])('reasoning in %s', async (_, frames, thought, response) => {
    const { reasoning, payloads } = await play('openai', frames, done)
    expect([reasoning, payloads[0].response]).toEqual([thought, response])
  })

  test('usage comes after the finish reason', async () => {
    const usage = { choices: [], usage: { prompt_tokens: 7, completion_tokens: 2 } }
    const { payloads } = await play('openai', chunk({ content: 'A' }, 'stop'), usage, '[DONE]')
    expect(payloads[0].usage).toEqual({ input_tokens: 7, output_tokens: 2 })
  })

  test('a new id is a new call, and calls that nobody ran stay out of the next request', async () => {
    const calls = [
      chunk(toolCall('a', 'first')),
      chunk(toolCall('b', 'second')),
      chunk(toolCall('c', 'third', '{}', null)),
    ]
    const { outline, next, exchange } = await play('openai', chunk({ content: 'Looking.' }), calls, done)
    expect(describeEnding(exchange, judge(exchange)).detail).toContain('a tool call that nobody ran')
    expect(outline).toBe('first:not_run second:not_run third:not_run => stand-in "Looking."')
    expect((await next()).messages).toEqual([
      { role: 'user', content: 'Go.' },
      { role: 'assistant', content: 'Looking.' },
      { role: 'user', content: 'Next.' },
    ])
  })

  test('a server that runs its own tools answers after them', async () => {
    const { outline } = await play(
      'openai',
      chunk({ content: 'Looking.' }),
      chunk(toolCall('a', 'search')),
      chunk({ content: 'A' }),
      done,
    )
    expect(outline).toBe('"Looking." search:unreported => final "A"')
  })

  test("a prompt that is too long gives llama.cpp's words, and does not spoil the next", async () => {
    const refusal = new Response(capture('openai/llama.cpp/overflow.400.json'), { status: 400 })
    const replies = [refusal, eventStream(sse(chunk({ content: 'A' }), done))]
    const server = (request) => serverOf('openai', request.method === 'POST' && replies.shift())(request)
    const { backend, posts } = await connect(server, 'openai')
    const { log, payloads } = await runOn(backend)
    expect(payloads[0].error_message).toMatch(/exceeds the available context size.*start a new conversation/)
    await runOn(backend, { log, text: 'Next.', settings: { all: { model: 'other' }, changed: {} } })
    expect(posts()[1].body).toMatchObject({ model: 'other', messages: [{ content: 'Next.' }] })
  })

  test("a recording that holds only llama.cpp's error line is a failure", async () => {
    const { exchanges, faults } = await read('error: {"code":400,"message":"Too long.","type":"invalid_request"}\n\n')
    expect([faults, exchanges]).toMatchObject([[], [{ end: { kind: 'failed', message: 'Too long.' } }]])
  })

  test('the first model that can chat is offered', async () => {
    const { backend } = await connect(() => Response.json({ data: [{ id: 'nomic-embed' }, { id: 'tiny' }] }), 'openai')
    expect((await backend.offer({})).settings).toMatchObject([{ id: 'model', value: 'tiny' }])
  })
})

describe('AG-UI', () => {
  test('the older THINKING events are reasoning', async () => {
    const thinking = [{ type: 'THINKING_START' }, { type: 'THINKING_TEXT_MESSAGE_CONTENT', delta: 'Hm' }]
    expect(await play('ag-ui', ag.started, thinking, ag.text('A'), ag.finished())).toMatchObject({
      reasoning: 'Hm',
      outline: '=> final "A"',
    })
  })

  test('an agent that only sends a snapshot still answers', async () => {
    const snapshot = ag.snapshot(
      { id: '1', role: 'assistant', toolCalls: [{ id: 'c', function: { name: 'search', arguments: '{}' } }] },
      { id: '2', role: 'tool', toolCallId: 'c', content: 'ok' },
      { id: '3', role: 'assistant', content: 'A' },
    )
    expect((await play('ag-ui', ag.started, snapshot, ag.finished())).outline).toBe('search:ok => final "A"')
  })

  test('state goes back with its changes applied', async () => {
    const state = [
      { type: 'STATE_SNAPSHOT', snapshot: { step: 1 } },
      { type: 'STATE_DELTA', delta: [{ op: 'replace', path: '/step', value: 2 }] },
    ]
    const { next } = await play('ag-ui', ag.started, state, ag.text('A'), ag.finished())
    expect((await next()).state).toEqual({ step: 2 })
  })

  test('one resume answers every interrupt', async () => {
    const interrupts = ['a', 'b'].map((id) => ({ id: `i-${id}`, reason: 'tool_call', toolCallId: id }))
    const { log, next } = await play(
      'ag-ui',
      ag.started,
      ag.call('a', 'rm'),
      ag.call('b', 'mv'),
      ag.finished({ type: 'interrupt', interrupts }),
    )
    log.push(
      { at: 0, type: 'reply', askId: 'i-a', reply: { decision: 'approve' } },
      { at: 0, type: 'reply', askId: 'i-b', reply: { decision: 'reject', reason: 'No.' } },
    )
    expect((await next({ text: '' })).resume).toEqual([
      { interruptId: 'i-a', status: 'resolved', payload: { approved: true } },
      { interruptId: 'i-b', status: 'resolved', payload: { approved: false, reason: 'No.' } },
    ])
  })
})

describe('AI SDK', () => {
  test('an abort is no success, though the stream ends in order', async () => {
    const { payloads } = await play('ai-sdk', ai.step, ai.text('Half'), { type: 'abort' }, '[DONE]')
    expect(payloads).toMatchObject([{ error_type: 'cancelled', response: 'Half' }])
  })

  test('a step that is reset leaves the page and the history', async () => {
    const { outline, next } = await play(
      'ai-sdk',
      ai.step,
      ai.text('Oops'),
      { type: 'reset-step' },
      ai.step[1],
      ai.text('A'),
      ai.finish('stop'),
    )
    expect(outline).toBe('=> final "A"')
    expect((await next()).messages[1].parts).toMatchObject([{ type: 'step-start' }, { text: 'A' }])
  })

  test('sources and files come with the answer', async () => {
    const attached = [
      { type: 'source-url', sourceId: 's', url: 'https://example.com/a', title: 'A page' },
      { type: 'file', url: 'https://example.com/a.csv', mediaType: 'text/csv' },
      { type: 'file', url: 'data:image/png;base64,AA/A', mediaType: 'image/png' },
    ]
    const { log } = await play('ai-sdk', ai.step, ai.text('A'), attached, ai.finish('stop'))
    expect(log.filter(({ type }) => type === 'source')).toMatchObject([
      { title: 'A page' },
      { title: 'a.csv', mediaType: 'text/csv' },
      { title: 'image/png' },
    ])
  })
})

describe('Chat Completions, as gateways bend it', () => {
  const words = (content, finish_reason) => ({ choices: [{ delta: { content }, finish_reason }] })
  const whole = { choices: [{ message: { content: 'A' }, finish_reason: 'stop' }] }
  const done = 'data: [DONE]\n\n'

  test.each([
    ['"null" is no finish reason', [words('A', 'null'), words('B', 'null'), words('', 'stop'), done], 'final "AB"'],
    ['"null" does not end a cut stream', [words('A', 'null')], 'interrupted "A"'],
    ['a limit in capitals', [words('A', 'MAX_TOKENS'), done], 'cut-off "A"'],
    ['a failure as the reason', [words('A', 'network_error'), done], 'interrupted "A"'],
    ['a bare error object', [words('A'), { object: 'error', message: 'No memory' }, done], 'interrupted "A"'],
    ['a whole message', [whole, done], 'final "A"'],
    ['a whole message after its deltas', [words('A'), whole, done], 'final "A"'],
  ])('%s', async (_, frames, answer) => {
    expect((await play('openai', ...frames)).outline).toContain(`=> ${answer}`)
  })
})

describe.each([
  ['openai', { choices: [{ delta: { content: 'A' } }] }],
  ['ai-sdk', { type: 'text-delta', id: '1', delta: 'A' }],
  ['ag-ui', { type: 'TEXT_MESSAGE_CHUNK', messageId: '1', delta: 'A' }],
])('on %s, live and recorded', (protocol, words) => {
  test.each(['Gone', '{"message":"Gone"}', '{"error":"Gone"}'])(
    'an event named error fails the run: %s',
    async (data) => {
      const frames = [words, `event: error\ndata: ${data}\n\n`, 'data: [DONE]\n\n']
      const failure = [{ hook_event_name: 'StopFailure', error_message: 'Gone', response: 'A' }]
      expect((await play(protocol, ...frames)).payloads).toMatchObject(failure)
      expect(payloadsOf((await read(sse(frames))).exchanges)).toMatchObject(failure)
    },
  )
})

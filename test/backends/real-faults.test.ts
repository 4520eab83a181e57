import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { describeEnding } from '../../src/transcript/endings'
import { toArray } from '../../src/transcript/list'
import { rootOf } from '../../src/transcript/model'
import { connect, eventStream, runOn, URL_OF_AGENT } from '../support/adapters'
import { capture } from '../support/captures'
import { outline, read } from '../support/outline'
import { sse } from '../support/wire'
import { chunk } from './dialects'

const fixture = (name) => readFileSync(join(import.meta.dirname, '../fixtures/streams', name), 'utf8')
const PROTOCOLS = { agui: 'ag-ui', aisdk: 'ai-sdk', openai: 'openai' }

/** A server that gives these bodies in turn, under the run id of the request. */
async function talkTo(protocol, ...bodies) {
  const url = `${URL_OF_AGENT}/chat/completions`
  async function server(request) {
    if (request.method !== 'POST') return new Response('', { status: 404 })
    const { runId } = await request.json()
    const body = bodies.length > 1 ? bodies.shift() : bodies[0]
    return typeof body === 'string' ? eventStream(body.replace(/(?<="runId": ?")[^"]*/g, runId)) : body
  }
  const { backend, posts } = await connect(server, protocol, { url })
  const first = await runOn(backend)
  async function next(input, ...entries) {
    first.log.push(...entries.map((entry) => ({ at: 0, ...entry })))
    return { ...(await runOn(backend, { log: first.log, ...input })), body: posts().at(-1).body }
  }
  const reply = (given, ask = first.exchange.asks[0]) =>
    next({ text: '' }, { type: 'reply', askId: ask.id, reply: given })
  return { ...first, next, reply, body: posts()[0].body }
}
const live = (name) => talkTo(PROTOCOLS[name.split('-')[0]], fixture(`${name}.sse`))
const run = (...events) =>
  sse([{ type: 'RUN_STARTED', threadId: 't', runId: 'r' }, ...events, { type: 'RUN_FINISHED' }])
const DONE = run({ type: 'TEXT_MESSAGE_CHUNK', messageId: 'z', delta: 'Done.' })

test.each([
  ['agui-router-word', '"billing" => final "Your invoice is due on Friday."'],
  ['agui-reopened', '=> final "It costs **twelve** euros."'],
  ['agui-late-error', '=> interrupted "Saved."'],
  ['agui-new-outcome', '=> final "Finished."'],
  ['agui-new-role', '=> final "Finished."'],
  ['agui-activity', '(notice) => no_tool_calls'],
  ['openai-closing-think', '=> final "42"'],
  ['openai-gemini-thought', '=> final "42"'],
  ['openai-gemini-filter', '=> refused "The poem begins"'],
  ['openai-calls-without-ids', 'find_stock:not_run find_stock:not_run => tool_calls'],
])('%s is %s, live and as a recording', async (name, expected) => {
  expect((await live(name)).outline).toBe(expected)
  expect((await read(fixture(`${name}.sse`))).exchanges.map(outline)).toEqual([expected])
})

test.each([
  ['aisdk-citation', [{ url: 'https://example.com/hours' }]],
  ['openai-citations', [{ title: 'Spring tides' }, { title: 'Orbit', url: 'https://moon.example/orbit' }]],
  ['openai-picture', [{ mediaType: 'image/png' }]],
])('%s has its sources', async (name, sources) => expect((await live(name)).exchange.sources).toMatchObject(sources))

test('reasoning is not sent back as history', async () => {
  const { body } = await (await live('openai-closing-think')).next({ text: 'And?' })
  expect(body.messages[1]).toEqual({ role: 'assistant', content: '42' })
})

test('a call that is announced again after its approval is one call', async () => {
  const whole = fixture('aisdk-approved-twice.sse')
  const chat = await talkTo('ai-sdk', ...whole.split(/(?<=\[DONE\]\n\n)/))
  expect((await chat.reply({ decision: 'approve' })).outline).toBe('pay:ok => final "Paid."')
  expect((await read(whole)).exchanges.map(outline)).toEqual(['pay:ok => final "Paid."'])
})

describe('an error', () => {
  const refusal = (status, error) => Response.json({ error }, { status })
  test.each([
    [fixture('openai-unframed-error.sse'), /^Prompt is longer than the context window$/],
    [
      new Response(fixture('openrouter-400.json'), { status: 400 }),
      /^This model takes no pictures\. \S+ answered 400\./,
    ],
    [refusal(429, { message: 'No more.', code: 'insufficient_quota' }), /^No more\. .* The account's quota[^.]*\.$/],
    [refusal(429, { message: 'You exceeded your current quota. Please retry in 4s.' }), /Try again/],
    [refusal(404, { message: 'The model `large` does not exist' }), /exist\. .* Choose another model[^.]*\.$/],
    ...[
      { message: 'models/gemini-9 is not found for API version v1beta' },
      { type: 'not_found_error', message: 'model: claude-9' },
      { message: 'No endpoints found for foo/bar.' },
      { code: 'DeploymentNotFound', message: 'The API deployment does not exist.' },
      { code: 'model_not_found', message: 'Nope' },
    ].map((error) => [refusal(404, error), /Choose another model[^.]*\.$/]),
    [refusal(400, { message: 'This model has no tools: tool_choice is not available' }), /log may say more\.$/],
    [refusal(429, { message: "You've hit your usage limit." }), /quota or credit is used up/],
    [refusal(429, { message: 'Quota exceeded for "Requests per day"' }), /quota or credit is used up/],
    [refusal(403, { message: 'Key limit exceeded (total limit).' }), /quota or credit is used up/],
    [
      Response.json({ detail: [{ loc: ['body', 'model'], msg: 'Field required' }] }, { status: 422 }),
      /^Field required: "model"\. /,
    ],
  ])('%# names its cause, with advice that fits', async (body, message) => {
    expect((await talkTo('openai', body)).exchange.end.message).toMatch(message)
  })

  test("keeps the agent's raw text apart", async () => {
    const [{ end }] = (await read(capture('acp/codex-error.jsonl'))).exchanges
    expect(end).toMatchObject({
      message: 'The scripted model refused this request.',
      raw: expect.stringMatching(/^\{"error"/),
    })
  })
})

describe('a Chat Completions server', () => {
  const answer = () => eventStream(sse([chunk({ content: 'Hi.' }, 'stop'), '[DONE]']))
  test.each([undefined, 'openai'])('on a route of its own works, with the protocol %s', async (protocol) => {
    const server = ({ url, method }) =>
      url.endsWith('/chat') && method === 'POST'
        ? answer()
        : new Response('', { status: url.endsWith('/chat') ? 405 : 404 })
    const { backend, posts } = await connect(server, protocol, { url: `${URL_OF_AGENT}/chat` })
    const { log } = await runOn(backend)
    expect((await runOn(backend, { log })).outline).toBe('=> final "Hi."')
    expect(posts().map(({ body }) => [body.stream, body.messages.length])).toEqual([
      [true, 1],
      [true, 3],
    ])
  })

  test('that lists its models as a bare array is detected', async () => {
    const server = ({ url }) =>
      url.endsWith('/v1/models') ? Response.json([{ id: 'm' }]) : new Response('', { status: 404 })
    expect((await connect(server)).backend.protocol).toBe('openai')
  })
})

describe('over AG-UI', () => {
  test.each([
    ['langgraph-approval', { decision: 'approve' }, { decisions: [{ type: 'approve' }] }],
    ['langgraph-approval', { decision: 'reject', reason: 'No.' }, { decisions: [{ type: 'reject', message: 'No.' }] }],
    ['adk-approval', { decision: 'approve' }, { approved: true }],
  ])('%s is one approval, and %j resumes it', async (name, reply, payload) => {
    const chat = await talkTo('ag-ui', capture(`ag-ui/${name}.sse`), DONE)
    expect(chat.outline).toBe('"I need to delete old.log." delete_file:open => nothing')
    expect(chat.exchange.asks).toMatchObject([
      { kind: 'approval', tool: 'delete_file', args: '{"path":"old.log"}', message: undefined },
    ])
    expect((await chat.reply(reply)).body.resume).toMatchObject([{ status: 'resolved', payload }])
  })

  test.each([
    ['strands-question', { kind: 'form', message: 'Which database?' }, 'ask_person'],
    ['mastra-approval', { kind: 'approval', args: '{"path":"old.log"}' }, 'delete_file'],
    ['agent-framework-approval', { kind: 'approval' }, 'delete_file'],
  ])('%s asks %j', async (name, ask, tool) => {
    const { exchange, outline: line } = await talkTo('ag-ui', capture(`ag-ui/${name}.sse`))
    expect([exchange.asks, line.match(/\w+(?=:open)/g)]).toMatchObject([[ask], [tool]])
  })

  const PAUSE = run({
    type: 'CUSTOM',
    name: 'on_interrupt',
    value: 'Send it?',
    rawEvent: { id: 'i', value: 'Send it?' },
  })
  test("LangGraph's interrupt is a question", async () => {
    const chat = await talkTo('ag-ui', PAUSE, DONE)
    expect(chat.exchange.asks).toMatchObject([{ kind: 'form', message: 'Send it?' }])
    const { body } = await chat.reply({ decision: 'approve', content: { response: 'Yes' } })
    expect(body.resume).toEqual([{ interruptId: 'i', status: 'resolved', payload: 'Yes' }])
  })

  test('a graph that was stopped while it asked is never resumed, and the conversation goes on', async () => {
    const chat = await talkTo('ag-ui', PAUSE, DONE)
    const { body } = await chat.next({ text: 'Something else.' }, { type: 'end', kind: 'cancelled' })
    expect([body.resume, body.threadId === chat.body.threadId, body.messages.length]).toEqual([undefined, false, 2])
    expect((await chat.next({ text: 'More.' })).body.threadId).toBe(body.threadId)
  })

  test('a handoff that waits for the next message gets the next prompt', async () => {
    const { body } = await (await talkTo('ag-ui', capture('ag-ui/msaf-handoff.sse'), DONE)).next({ text: 'Thanks.' })
    expect(body.resume).toMatchObject([{ status: 'resolved', payload: [{ contents: [{ text: 'Thanks.' }] }] }])
  })

  const says = (messageId, delta) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId, delta })
  const stores = (...texts) => ({
    type: 'MESSAGES_SNAPSHOT',
    messages: [
      { id: 'u', role: 'user', content: 'Go.' },
      ...texts.map(([id, content]) => ({ id, role: 'assistant', content })),
    ],
  })
  test.each([
    [
      'outranks a later streamed text',
      [says('a', 'Friday.'), says('b', 'A title'), stores(['a', 'Friday.'])],
      'Friday.',
    ],
    ['corrects the stream', [says('a', 'Fri'), stores(['a', 'Friday.'])], 'Friday.'],
    ['brings an answer that was not streamed', [says('a', 'billing'), stores(['b', 'Friday.'])], 'Friday.'],
    ['with no answer changes nothing', [says('a', 'Friday.'), stores()], 'Friday.'],
    ['yields to what is streamed after it', [stores(['a', 'Draft.']), says('b', 'Friday.')], 'Friday.'],
    [
      'that joins narration and answer adds nothing',
      [says('a', 'Hm.'), says('b', 'Friday.'), stores(['c', 'Hm.Friday.'])],
      'Friday.',
    ],
  ])('a snapshot %s', async (_, events, response) => {
    expect((await talkTo('ag-ui', run(...events))).payloads).toMatchObject([{ response }])
  })

  test.each([
    [[{ type: 'STATE_SNAPSHOT', snapshot: null }], { state: null }],
    [
      [
        {
          type: 'STATE_DELTA',
          delta: [
            { op: 'later', path: '/a' },
            { op: 'add', path: '/b', value: 1 },
          ],
        },
      ],
      { state: { b: 1 } },
    ],
    [
      [
        { ...says('a', 'A'), metadata: { one: 1, two: 1 } },
        { type: 'TEXT_MESSAGE_END', messageId: 'a', metadata: { two: 2 } },
        { type: 'TOOL_CALL_START', toolCallId: 'c', toolCallName: 'f', parentMessageId: 'a' },
        { type: 'TOOL_CALL_END', toolCallId: 'c', metadata: { three: 3 } },
      ],
      { messages: [{}, { metadata: { one: 1, two: 2 }, toolCalls: [{ metadata: { three: 3 } }] }, {}, {}] },
    ],
  ])('the next request keeps what %j said', async (events, body) => {
    expect((await (await talkTo('ag-ui', run(...events))).next({ text: 'More.' })).body).toMatchObject(body)
  })
})

describe('over ACP', () => {
  const exchangeIn = async (name) => (await read(capture(`acp/${name}.jsonl`))).exchanges.at(-1)
  const callsIn = (exchange) => toArray(rootOf(exchange).steps).flatMap(({ calls }) => (calls ? toArray(calls) : []))

  test.each([
    ['qwen-subagent', 'agent:ok["Let me count them." run_shell_command:ok "There are 2 files."] => final'],
    ['claude-subagent', 'Agent:ok[Bash:ok] => final'],
  ])("in %s the child's work is nested", async (name, tree) => expect(outline(await exchangeIn(name))).toContain(tree))

  test.each([
    ['codex-tool', { output: 'apples.txt\npears.txt\nplums.txt\n', exitCode: 0 }],
    ['claude-edit-shell', { output: '5' }],
  ])('in %s the last call has its own output', async (name, result) => {
    expect(callsIn(await exchangeIn(name)).at(-1).result).toMatchObject(result)
  })

  test('a compaction is labelled as one', async () => {
    const exchange = await exchangeIn('claude-compact')
    expect(describeEnding(exchange, judge(exchange)).title).toBe('Compacted')
  })

  test.each(['claude-question', 'qwen-question'])('%s is a form', async (name) => {
    const { events } = await read(capture(`acp/${name}.jsonl`))
    expect(events.filter(({ type }) => type === 'ask')).toMatchObject([{ ask: { kind: 'form' } }])
  })

  test('a log of bare messages, as the inspector saves it, reads the same', async () => {
    const log = capture('acp/claude-edit-shell.jsonl')
    const bare = log.replace(/.+/g, (line) => JSON.stringify(JSON.parse(line).msg))
    expect((await read(bare)).events).toEqual((await read(log)).events)
  })
})

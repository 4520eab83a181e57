// The frames follow the types in the vendors' SDKs. Gateways, which the recordings come from, send none of these.
import { describe, expect, test } from 'vitest'
import { connect, eventStream, runOn, URL_OF_AGENT } from '../support/adapters'
import { sse } from '../support/wire'

function serving(path, replies, options = {}, protocol?) {
  const server = ({ method, url }) =>
    method === 'POST'
      ? eventStream(sse(replies.shift()))
      : new Response(null, { status: url.endsWith(path) ? 405 : 404 })
  return connect(server, protocol, { url: URL_OF_AGENT + path, model: 'm', ...options })
}

describe('Responses', () => {
  const message = (id, text, phase?, annotations = []) => ({
    type: 'message',
    id,
    role: 'assistant',
    phase,
    content: [{ type: 'output_text', text, annotations }],
  })
  const response = (...output) => [
    { type: 'response.created', response: { id: 'r' } },
    ...output.flatMap((item, output_index) => [
      { type: 'response.output_item.added', output_index, item: { ...item, content: [] } },
      ...(item.content ?? []).map(({ text }) => ({
        type: 'response.output_text.delta',
        output_index,
        item_id: item.id,
        delta: text,
      })),
      { type: 'response.output_item.done', output_index, item },
    ]),
    { type: 'response.completed', response: { status: 'completed', output } },
  ]
  const [working, answer] = [message('1', 'Looking.', 'commentary'), message('2', 'A', 'final_answer')]
  const search = { type: 'web_search_call', id: 'w', status: 'completed', action: { query: 'q' } }

  test.each([
    [[working, answer], '"Looking." => final "A"'],
    [[answer, working], '"Looking." => final "A"'],
    [[working], '=> stand-in "Looking."'],
    [[message('0', 'First.'), search, message('3', 'A')], '"First." web_search:ok => final "A"'],
  ])('phases and server tools %#', async (output, expected) => {
    expect((await runOn((await serving('/v1/responses', [response(...output)])).backend)).outline).toBe(expected)
  })

  test('phases and reasoning go back with the history, and citations are sources', async () => {
    const thought = { type: 'reasoning', id: 't', summary: [{ text: 'Hm' }], encrypted_content: 'x' }
    const cited = message('2', 'A', 'final_answer', [{ type: 'url_citation', url: 'https://a.test', title: 'T' }])
    const { backend, posts } = await serving('/v1/responses', [response(thought, working, cited), response(answer)])
    const { log, exchange } = await runOn(backend)
    expect([exchange.sources, exchange.tally.reasoned]).toMatchObject([[{ title: 'T' }], true])
    await runOn(backend, { log, text: 'More.' })
    expect(posts()[1].body.input).toEqual([
      { role: 'user', content: 'Go.' },
      thought,
      working,
      cited,
      { role: 'user', content: 'More.' },
    ])
  })

  test('an MCP approval is an ask, and its call is shown once', async () => {
    const request = { type: 'mcp_approval_request', id: 'a', name: 'rm', arguments: '{}', server_label: 's' }
    const call = { type: 'mcp_call', id: 'c', name: 'rm', arguments: '{}', approval_request_id: 'a', output: 'ok' }
    const { backend, posts } = await serving('/v1/responses', [response(request), response(call, answer)])
    const { log, exchange } = await runOn(backend)
    expect(exchange.asks).toMatchObject([{ kind: 'approval', tool: 'rm' }])
    log.push({ at: 0, type: 'reply', askId: 'a', reply: { decision: 'approve' } })
    expect((await runOn(backend, { log, text: '' })).outline).toBe('rm:ok => final "A"')
    expect(posts()[1].body.input.at(-1)).toEqual({
      type: 'mcp_approval_response',
      approval_request_id: 'a',
      approve: true,
    })
  })
})

describe('Anthropic Messages', () => {
  const reply = (stop_reason, ...blocks) => [
    { type: 'message_start', message: { content: [], usage: { input_tokens: 1, cache_read_input_tokens: 2 } } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 5 } },
    { type: 'message_stop' },
  ]
  const text = (words, ...more) => [{ type: 'text', text: '' }, { type: 'text_delta', text: words }, ...more]

  test('cited blocks are one text, and thinking goes back with its signature', async () => {
    const thinking = [{ type: 'thinking', thinking: '' }, { thinking: 'Hm' }, { signature: 's' }]
    const cited = text('18 C', { citation: { url: 'https://a.test', title: 'T' } })
    const replies = [reply('end_turn', thinking, text('It is '), cited, text('.')), reply('refusal')]
    const { backend, posts } = await serving('/v1/messages', replies)
    const { log, outline, exchange, payloads } = await runOn(backend)
    expect([outline, exchange.sources.length, payloads[0].usage]).toEqual([
      '=> final "It is 18 C."',
      1,
      { input_tokens: 3, output_tokens: 5 },
    ])
    expect((await runOn(backend, { log, text: 'More.' })).payloads).toMatchObject([{ stop_reason: 'refusal' }])
    expect(posts()[1].body.messages[1].content[0]).toEqual({ type: 'thinking', thinking: 'Hm', signature: 's' })
  })

  test('a paused turn goes on in the next request', async () => {
    const use = { type: 'server_tool_use', id: 'u', name: 'web_search', input: {} }
    const result = [{ type: 'web_search_tool_result', tool_use_id: 'u', content: [] }]
    const replies = [
      reply('pause_turn', text('Searching.'), [use, { partial_json: '{"query":"q"}' }]),
      reply('end_turn', result, text('A')),
    ]
    const { backend, posts } = await serving('/v1/messages', replies)
    const { log, payloads } = await runOn(backend)
    expect([payloads, log.at(-1).kind]).toEqual([[], 'waiting'])
    expect((await runOn(backend, { log, text: '' })).outline).toBe('"Searching." web_search:ok => final "A"')
    expect(posts()[1].body.messages.at(-1).content.at(-1)).toEqual({ ...use, input: { query: 'q' } })
  })
})

test.each([
  ['openai', '/v1/chat/completions', { messages: [{ role: 'system', content: 'Be brief.' }, { role: 'user' }] }],
  [
    'ag-ui',
    '/agent',
    { messages: [{ role: 'system', content: 'Be brief.' }, { role: 'user' }], forwardedProps: { model: 'm' } },
  ],
  ['ai-sdk', '/chat', { system: 'Be brief.' }],
  ['responses', '/v1/responses', { instructions: 'Be brief.' }],
  ['anthropic', '/v1/messages', { system: 'Be brief.' }],
  ['sse', '/chat', { messages: [{ role: 'system', content: 'Be brief.' }, { role: 'user' }] }],
])('%s sends the system prompt and the extra fields', async (protocol, path, expected) => {
  const body = { temperature: 0.2, forwardedProps: { user: 'u' } }
  const { backend, posts } = await serving(path, [[]], { system: 'Be brief.', body }, protocol)
  await runOn(backend)
  expect(posts()[0].body).toMatchObject(expected)
  expect(posts()[0].body).toMatchObject(body)
})

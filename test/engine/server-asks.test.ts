// Asks that need both the adapter and the engine. The frames have the shapes that the real servers send.
import { describe, expect, test } from 'vitest'
import { eventStream } from '../support/adapters'
import { startEngine } from '../support/engine'
import { outline } from '../support/outline'
import { sse } from '../support/wire'

describe("at LangGraph's static breakpoint", () => {
  const update = (json) => `event: updates\ndata: ${JSON.stringify(json)}\n\n`
  const says = (id, content, tool_calls = []) =>
    update({ agent: { messages: [{ id, type: 'ai', content, tool_calls }] } })

  async function pausedBefore(...commands) {
    const calls = commands.map((command, at) => ({ id: `c${at}`, name: 'shell', args: { command } }))
    const runs = [says('a', '', calls) + update({ __interrupt__: [] }), says('b', 'Done.')]
    const agent = ({ url }) =>
      url.endsWith('/runs/stream') ? eventStream(runs.shift()) : Response.json(url.endsWith('/state') ? {} : [])
    const rules = { allow: ['shell(ls *)'], ask: [], deny: ['shell(rm *)'] }
    const app = startEngine(agent, { protocol: 'langgraph', rules })
    return { chat: await app.start('Go.', { agent: 'graph' }), runCount: () => app.sent('/runs/stream').length }
  }

  test('a rule that allows one call does not let a denied one run', async () => {
    const { chat, runCount } = await pausedBefore('ls', 'rm x')
    expect([(await chat.ended()).end.kind, runCount()]).toEqual(['rejected', 1])
  })

  test('the graph goes on once every call is approved', async () => {
    const { chat, runCount } = await pausedBefore('ls', 'pwd')
    const ask = await chat.until((last) => last?.asks.length === 1 && last.asks[0].args.includes('pwd') && last.asks[0])
    expect(runCount()).toBe(1)
    await chat.reply(ask, { decision: 'approve' })
    expect(outline(await chat.ended())).toContain('=> final "Done."')
  })
})

test('a hook checks each ask, also when the agent uses an id again', async () => {
  const asking = (command) =>
    sse(
      { type: 'start' },
      { type: 'tool-input-available', toolCallId: command, toolName: 'shell', input: { command } },
      { type: 'tool-approval-request', toolCallId: command, approvalId: 'same' },
      { type: 'finish' },
    )
  const runs = [asking('ls'), asking('pwd'), sse({ type: 'start' }, { type: 'finish' })]
  const checked = []
  async function run({ payload }) {
    checked.push(payload.tool_input.command)
    return { status: 'passed', decision: 'allow' }
  }
  const agent = ({ method }) => (method === 'POST' ? eventStream(runs.shift()) : new Response(null, { status: 405 }))
  const hooks = [{ event: 'PreToolUse', name: 'guard', maxBlocks: 1, run }]
  await (
    await startEngine(agent, { protocol: 'ai-sdk', url: 'http://agent.test/chat', hooks }).start('Go.', {})
  ).ended()
  expect(checked).toEqual(['ls', 'pwd'])
})

test("an ADK workflow's question shows its payload, and declining it sends nothing that fails its schema", async () => {
  const args = {
    interruptId: 'q',
    message: 'How many?',
    payload: 'Two are left.',
    response_schema: { type: 'integer' },
  }
  const event = { author: 'w', content: { parts: [{ functionCall: { id: 'q', name: 'adk_request_input', args } }] } }
  const agent = ({ url }) =>
    url.endsWith('/run_sse')
      ? eventStream(sse(event))
      : Response.json(url.endsWith('/list-apps') ? ['w'] : { id: 's', appName: 'w', events: [event] })
  const app = startEngine(agent, { protocol: 'adk' })
  const chat = await app.start('Go.', { agent: 'w' })
  const ask = await chat.asked()
  expect(ask.message).toBe('How many?\n\nTwo are left.')
  await chat.reply(ask, { decision: 'reject' })
  expect([(await chat.ended()).end.kind, app.sent('/run_sse').length]).toEqual(['rejected', 1])
})

test("each request carries the replies that rules gave to the previous request's asks, and no older one", async () => {
  function confirming(id, command) {
    const originalFunctionCall = { id: `call-${id}`, name: 'shell', args: { command } }
    const calls = [originalFunctionCall, { id, name: 'adk_request_confirmation', args: { originalFunctionCall } }]
    return { author: 'a', content: { parts: calls.map((functionCall) => ({ functionCall })) } }
  }
  const runs = [
    confirming('1', 'ls'),
    confirming('2', 'rm x'),
    { author: 'a', content: { parts: [{ text: 'Done.' }] } },
  ]
  const agent = ({ url }) =>
    url.endsWith('/run_sse')
      ? eventStream(sse(runs.shift()))
      : Response.json(url.endsWith('/list-apps') ? ['a'] : { id: 's', appName: 'a' })
  const app = startEngine(agent, { protocol: 'adk', rules: { allow: ['shell(ls)'], ask: [], deny: ['shell(rm *)'] } })
  await (await app.start('Go.', { agent: 'a' })).ended()
  expect(app.sent('/run_sse').map(({ body }) => body.newMessage.parts)).toMatchObject([
    [{ text: 'Go.' }],
    [{ functionResponse: { id: '1', response: { confirmed: true } } }],
    [{ functionResponse: { id: '2', response: { confirmed: false } } }],
  ])
})

test("a rule's reply to an MCP approval follows its request in the input of Responses", async () => {
  const request = { type: 'mcp_approval_request', id: 'q', name: 'search', server_label: 's', arguments: '{}' }
  const runs = [[request], []].map((output) => sse({ type: 'response.completed', response: { output } }))
  const agent = ({ method }) => (method === 'POST' ? eventStream(runs.shift()) : new Response(null, { status: 405 }))
  const rules = { allow: ['search'], ask: [], deny: [] }
  const app = startEngine(agent, { protocol: 'responses', url: 'http://agent.test/v1/responses', rules })
  await (await app.start('Go.', {})).ended()
  expect(app.sent('POST')[1].body.input.slice(1)).toMatchObject([request, { approval_request_id: 'q', approve: true }])
})

import { readFileSync } from 'node:fs'
import { RunAgentInputSchema } from '@ag-ui/core/schemas'
import { convertToModelMessages, jsonSchema, streamText, tool, validateUIMessages } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import { expect, test } from 'vitest'
import { Session } from '../../src/react/session'

const tools = { zoom: { description: 'Zooms the map', run: () => ({ level: 2 }) } }
const exchangeWith = (options) =>
  new Promise((onStop) => new Session({ url: 'http://app.test/api/chat', ...options, onStop }).send('Go.'))

test("the AI SDK's own server takes a page tool's declaration and its result", async () => {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } }
  function* respond({ prompt, tools: [{ name }] }) {
    const { role, content } = prompt.at(-1)
    if (role === 'user') yield { type: 'tool-call', toolCallId: 'c', toolName: name, input: '{}' }
    else
      yield* [
        { type: 'text-start', id: 't' },
        { type: 'text-delta', id: 't', delta: `Level ${content[0].output.value.level}.` },
        { type: 'text-end', id: 't' },
      ]
    yield { type: 'finish', finishReason: { unified: role === 'user' ? 'tool-calls' : 'stop' }, usage }
  }
  const model = new MockLanguageModelV3({
    doStream: async (options) => ({ stream: ReadableStream.from(respond(options)) }),
  })
  async function fetch(_, init) {
    const body = JSON.parse(init.body)
    const declared = Object.entries(body.tools).map(([name, { description, parameters }]) => [
      name,
      tool({ description, inputSchema: jsonSchema(parameters) }),
    ])
    const messages = await convertToModelMessages(await validateUIMessages({ messages: body.messages }))
    return streamText({ model, messages, tools: Object.fromEntries(declared) }).toUIMessageStreamResponse()
  }
  expect(await exchangeWith({ protocol: 'ai-sdk', fetch, tools })).toMatchObject({
    response: 'Level 2.',
    tools: [{ name: 'zoom', outcome: 'ok' }],
  })
})

test("both requests around a page tool fit AG-UI's own schema", async () => {
  async function fetch(_, init) {
    const {
      threadId,
      runId,
      messages,
      tools: [{ name }],
    } = RunAgentInputSchema.parse(JSON.parse(init.body))
    const { role, content } = messages.at(-1)
    const event =
      role === 'user'
        ? { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: name, delta: '{}' }
        : { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: content }
    const events = [{ type: 'RUN_STARTED', threadId, runId }, event, { type: 'RUN_FINISHED', threadId, runId }]
    return new Response(events.map((it) => `data: ${JSON.stringify(it)}\n\n`).join(''))
  }
  expect((await exchangeWith({ protocol: 'ag-ui', fetch, tools })).response).toBe('{"level":2}')
})

// The fixture was saved by release 2.0.0. It is never edited, and every later release must open it whole.
test('a saved conversation of version 1 keeps its file, its state and its waiting ask', async () => {
  let sent
  const fetch = async (_, init) => ((sent = JSON.parse(init.body)), new Response('', { status: 503 }))
  const options = { url: 'http://app.test/api/chat', fetch }
  const fixture = new URL('../fixtures/saved-conversation-1.json', import.meta.url)
  const session = new Session({ ...options, initialConversation: JSON.parse(readFileSync(fixture, 'utf8')) })
  expect([session.fileData('f'), session.extras.getState().state]).toEqual([btoa('milk'), { items: ['tea'] }])
  const payload = new Promise((onStop) => session.setOptions({ ...options, onStop }))
  await session.reply(session.log.exchange.asks[0].id, { decision: 'approve' })
  await payload
  expect(sent.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user', 'assistant'])
  expect(sent.messages.at(-1).parts.at(-1)).toMatchObject({ type: 'tool-remove', approval: { approved: true } })
})

test('headers can be given as a Headers object', async () => {
  let sent
  async function fetch(_, init) {
    sent = init.headers
    return new Response(null, { status: 500 })
  }
  await exchangeWith({ protocol: 'ai-sdk', fetch, headers: new Headers({ Authorization: 'Bearer t' }) })
  expect(sent).toMatchObject({ authorization: 'Bearer t', 'content-type': 'application/json' })
})

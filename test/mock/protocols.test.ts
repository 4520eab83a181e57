import { EventSchemas } from '@ag-ui/core/schemas'
import { readUIMessageStream, uiMessageChunkSchema, validateUIMessages } from 'ai'
import { describe, expect, test } from 'vitest'
import { createMock } from '../../src/mock/create-mock'
import { approval } from '../../src/mock/scenarios/approval'
import { shell, transfer } from '../../src/mock/scenarios/calls'
import { SCENARIOS } from '../../src/mock/scenarios/catalog'
import { research } from '../../src/mock/scenarios/research'
import { never } from './client'

const rare = {
  id: 'rare',
  prompt: 'Do the rare things.',
  turns: [
    { retry: 'A false st', text: 'Asking.', calls: [{ name: 'broken', args: '{"a":' }] },
    {
      iterationLimit: 1,
      calls: [
        transfer('a', 'Ask.', 'A reply.', [{ calls: [{ ...shell('rm a', []), approval: true }] }, { text: 'Gone.' }]),
        transfer('b', 'Fail.', 'Nothing.', [{ text: 'Half', fail: { message: 'overloaded' } }]),
        { ...shell('rm b', []), approval: true },
      ],
    },
    {
      text: 'Done.',
      sources: [{ url: 'https://example.com', title: 'Example' }],
      files: [{ url: 'data:text/plain,hi', mediaType: 'text/plain' }],
      calls: [{ name: 'locate', args: {}, unrun: true }],
    },
  ],
}
const ALL = [...SCENARIOS, rare]
const mockIn = (protocol, options = {}) => createMock(protocol, { scenarios: ALL, speed: Infinity, ...options })
const call = (mock, path, init = {}) => mock.fetch(new Request(`http://mock.test${path}`, init))
const post = (mock, path, body, init = {}) => call(mock, path, { method: 'POST', body: JSON.stringify(body), ...init })
const dataOf = async (response) => (await response.text()).split('\n\n').flatMap((frame) => frame.slice(6) || [])

async function chunksOf(response) {
  const data = await dataOf(response)
  expect(data.pop()).toBe('[DONE]')
  return data.map((frame) => JSON.parse(frame))
}

const REQUESTS = {
  'ag-ui': ['/', (content) => ({ threadId: 't', runId: 'r', messages: [{ id: 'u', role: 'user', content }] })],
  'ai-sdk': [
    '/api/chat',
    (text) => ({ id: 'c', messages: [{ id: 'u', role: 'user', parts: [{ type: 'text', text }] }] }),
  ],
  openai: [
    '/v1/chat/completions',
    (content) => ({
      model: 'scripted',
      stream: true,
      stream_options: { include_usage: true },
      messages: [{ role: 'user', content }],
    }),
  ],
}

describe.each(Object.entries(REQUESTS))('%s', (protocol, [path, bodyFor]) => {
  test('admits any origin, and refuses a GET, a missing token and a bad field', async () => {
    const mock = mockIn(protocol, { token: 'secret' })
    const headers = { authorization: 'Bearer secret' }
    const preflight = await call(mock, path, { method: 'OPTIONS', headers: { origin: 'http://page.test' } })
    expect([preflight.status, preflight.headers.get('access-control-allow-origin')]).toEqual([204, '*'])
    const got = await call(mock, path, { headers })
    expect([got.status, got.headers.get('allow')]).toEqual([405, 'POST'])
    const anonymous = await post(mock, path, bodyFor('Hi'))
    expect([anonymous.status, anonymous.headers.get('access-control-allow-origin')]).toEqual([401, '*'])
    const bad = await post(mock, path, { ...bodyFor('Hi'), messages: [{ id: 'u', role: 'robot' }] }, { headers })
    expect(bad.status).toBe(protocol === 'ag-ui' ? 422 : 400)
    expect(await bad.text()).toContain('messages.0.role')
  })

  test('fails the body of a run that its caller aborts', async () => {
    const mock = mockIn(protocol, { scenarios: [{ id: 'held', prompt: 'Hi', turns: [{ text: 'A', hold: never }] }] })
    const stop = new AbortController()
    const response = await post(mock, path, bodyFor('Hi'), { signal: stop.signal })
    stop.abort(new Error('stopped'))
    await expect(response.text()).rejects.toThrow('stopped')
  })
})

describe('AG-UI', () => {
  const bodyFor = REQUESTS['ag-ui'][1]
  async function runsOf(prompt, payload) {
    const mock = mockIn('ag-ui')
    const runs = []
    let resume
    do {
      const data = await dataOf(await post(mock, '/', { ...bodyFor(prompt), resume }))
      runs.push(data.map((frame) => EventSchemas.parse(JSON.parse(frame))))
      const { interrupts } = runs.at(-1).at(-1).outcome ?? {}
      resume = interrupts?.map(({ id }) => ({ interruptId: id, status: 'resolved', payload }))
    } while (resume)
    return runs
  }
  const lastText = (events) =>
    events
      .slice(events.findLastIndex(({ type }) => type === 'TEXT_MESSAGE_START'))
      .map(({ type, delta }) => (type === 'TEXT_MESSAGE_CONTENT' ? delta : ''))
      .join('')

  test.each(ALL)('$id passes the official schemas, and a finished run leaves nothing open', async ({ prompt }) => {
    for (const events of await runsOf(prompt, { approved: true })) {
      const count = (pattern) => events.filter(({ type }) => pattern.test(type)).length
      expect([events[0].type, count(/^RUN_(FINISHED|ERROR)/)]).toEqual(['RUN_STARTED', 1])
      if (events.at(-1).type === 'RUN_FINISHED') expect(count(/_START(ED)?$/)).toBe(count(/_(END|FINISHED|ERROR)$/))
    }
  })

  test('a run ends once every branch waits, and the next goes on by the replies', async () => {
    const [, second, third] = await runsOf(rare.prompt, { approved: true })
    expect(second.at(-1).outcome.interrupts.map((it) => 'subagentRunId' in it)).toEqual([false, true])
    expect(third.at(-1).outcome.pendingToolCallIds).toHaveLength(1)
    expect(lastText((await runsOf(approval.prompt, { approved: false }))[1])).toMatch(/^I did not delete/)
  })

  test('refuses a run that leaves an interrupt unanswered', async () => {
    const mock = mockIn('ag-ui')
    await (await post(mock, '/', bodyFor(approval.prompt))).text()
    const response = await post(mock, '/', bodyFor('Something else.'))
    expect([response.status, (await response.json()).detail]).toEqual([422, expect.stringMatching(/^resume: /)])
  })
})

describe('the AI SDK', () => {
  /** Reads each run with the official client code, and answers its approvals. */
  async function messageOf(prompt, approved) {
    const mock = mockIn('ai-sdk')
    const body = REQUESTS['ai-sdk'][1](prompt)
    let message
    let asked
    do {
      const messages = [...body.messages, ...(message ? [message] : [])]
      const chunks = await chunksOf(await post(mock, '/api/chat', { ...body, messages }))
      for (const chunk of chunks) expect(await uiMessageChunkSchema().validate(chunk)).toMatchObject({ success: true })
      const stream = ReadableStream.from(chunks.filter(({ type }) => type !== 'error'))
      for await (const next of readUIMessageStream({ message, stream, terminateOnError: true })) message = next
      asked = message.parts.filter(({ state }) => state === 'approval-requested')
      for (const part of asked)
        Object.assign(part, { state: 'approval-responded', approval: { ...part.approval, approved } })
    } while (asked.length > 0)
    return message
  }

  test.each(ALL)('$id passes the chunk schema, and builds a valid message', async ({ prompt }) => {
    const message = await messageOf(prompt, true)
    const children = message.parts.flatMap(({ output }) => (output?.parts ? [output] : []))
    expect(await validateUIMessages({ messages: [message, ...children] })).toHaveLength(1 + children.length)
    expect(message.metadata.usage.outputTokens).toBeGreaterThan(0)
  })

  test('a denial changes the answer, and a sub-agent is the output of its call', async () => {
    const { parts } = await messageOf(approval.prompt, false)
    expect([parts.at(-3).state, parts.at(-1).text]).toEqual(['output-denied', expect.stringMatching(/^I did not/)])
    const child = (await messageOf(research.prompt)).parts.find(({ type }) => type === 'tool-transfer_task').output
    const script = research.turns.flatMap(({ calls = [] }) => calls).find((it) => it.child).child
    expect(child.parts.at(-1)).toEqual({ type: 'text', text: script.turns.at(-1).text, state: 'done' })
  })
})

describe('Chat Completions', () => {
  const [path, bodyFor] = REQUESTS.openai

  test.each([
    [approval, 'stop'],
    [rare, 'tool_calls'],
  ])('plays all of $0.id in one stream, with usage last', async ({ prompt, turns }, reason) => {
    const chunks = await chunksOf(await post(mockIn('openai'), path, bodyFor(prompt)))
    const choices = chunks.flatMap((chunk) => chunk.choices)
    expect(choices.map(({ delta }) => delta.content ?? '').join('')).toBe(turns.map(({ text }) => text).join(''))
    expect(choices.flatMap((choice) => choice.finish_reason ?? [])).toEqual([reason])
    expect(chunks.at(-1)).toMatchObject({ choices: [], usage: { total_tokens: expect.any(Number) } })
  })

  test('lists its model with and without /v1, and refuses a call with no result', async () => {
    const mock = mockIn('openai')
    for (const list of ['/v1/models', '/models'])
      expect((await (await call(mock, list)).json()).data[0].id).toBe('scripted')
    const messages = [{ role: 'assistant', tool_calls: [{ id: 'c' }] }, ...bodyFor('Hi').messages]
    const response = await post(mock, path, { ...bodyFor('Hi'), messages })
    expect([response.status, (await response.json()).error.message]).toEqual([
      400,
      expect.stringContaining('tool_calls'),
    ])
  })
})

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { describe, expect, test } from 'vitest'
import { createConversation, ReadError } from '../../src/core/core'
import { capture, EXPECTED, gist } from '../support/captures'

const frame = (delta, finish_reason = null) => `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`
const FRAMES = [
  frame({ reasoning_content: 'Hm.' }),
  frame({ content: 'Tw' }),
  frame({ content: 'o.' }, 'stop'),
  'data: [DONE]\n\n',
]

async function read(source, options?, conversation = createConversation({ cwd: '/shop' })) {
  const seen = []
  try {
    for await (const exchange of conversation.read(source, options)) seen.push(exchange)
  } catch (error) {
    return { seen, error, exchanges: conversation.exchanges }
  }
  return { seen, exchanges: conversation.exchanges }
}

test.each(EXPECTED)('$name gives its payloads', async ({ files, payloads }) => {
  const conversation = createConversation()
  for (const file of files) await read(capture(file), {}, conversation)
  expect(conversation.exchanges.flatMap(({ payload }) => (payload ? gist(payload) : []))).toEqual(payloads)
})

test('yields the draft as it grows, the answer once it is confirmed, and the payload at the end', async () => {
  const { seen } = await read(Readable.from(FRAMES), { prompt: 'How many?' })
  expect(seen.map(({ status, answer }) => [status, answer?.state, answer?.text].join(' ').trim())).toEqual([
    'working',
    'working',
    'working draft Tw',
    expect.stringMatching(/^working \w+ Two\.$/),
    ...seen.slice(4, -1).map(() => 'working final Two.'),
    'ended final Two.',
  ])
  expect(seen.slice(0, -1).filter(({ payload }) => payload)).toEqual([])
  expect(seen.at(-1)).toMatchObject({
    activity: [{ reasoning: 'Hm.', text: '' }],
    payload: { prompt: 'How many?', cwd: '/shop', response: 'Two.' },
  })
})

test("a child's turns are activity under the call that started it, and a prompt that the stream repeats counts once", async () => {
  const recording = capture('subagent.sse')
  const [plain] = (await read(recording)).exchanges
  const { exchanges } = await read(new Response(recording).body, { prompt: `/expands to ${plain.prompt}` })
  expect(exchanges).toHaveLength(1)
  const [{ activity, answer }] = exchanges
  const child = activity.find(({ parentCallId }) => parentCallId)
  expect(activity[0].calls).toMatchObject([{ id: child.parentCallId, name: 'transfer_task', outcome: 'ok' }])
  expect(activity.map(({ text }) => text)).not.toContain(answer.text)
  expect(JSON.parse(JSON.stringify(exchanges[0])).activity).toHaveLength(activity.length)
})

test('an exchange that has not changed keeps its identity', async () => {
  const conversation = createConversation()
  const [first] = (await read(FRAMES.join(''), { prompt: 'One' }, conversation)).exchanges
  const { exchanges } = await read(FRAMES.join(''), { prompt: 'Two' }, conversation)
  expect(exchanges.map(({ prompt }) => prompt)).toEqual(['One', 'Two'])
  expect(exchanges[0]).toBe(first)
  expect(conversation.exchanges).toBe(exchanges)
})

test('a source that breaks ends its exchange as lost, and then throws its own error', async () => {
  const cause = new Error('socket hang up')
  async function* breaking() {
    yield* FRAMES.slice(0, 2)
    throw cause
  }
  const { seen, error } = await read(breaking(), { prompt: 'Go.' })
  expect(error).toBe(cause)
  expect(seen.at(-1)).toMatchObject({
    answer: { state: 'interrupted', text: 'Tw' },
    payload: { error_type: 'disconnected' },
  })
})

test('a damaged frame costs only itself, and is named by its line', async () => {
  const { exchanges, error } = await read(FRAMES.toSpliced(1, 0, 'data: {"choi\n\n').join(''))
  expect(exchanges[0].answer.text).toBe('Two.')
  expect(error).toBeInstanceOf(ReadError)
  expect(error.faults).toMatchObject([{ line: 3 }])
})

test.each([
  ['<html>Bad gateway</html>', 'error', /a page of HTML/],
  ['{"error":{"message":"no such model"}}', 'error', /an error: no such model/],
  ['{"id":"1","choices":[]}', 'error', /not streamed/],
  [Response.json({ error: { message: 'slow down' } }, { status: 429 }), 'http_429', /429 slow down/],
  [Readable.from([{ choices: [] }]), 'disconnected', /already parsed/],
  [new ReadableStream({ pull: (it) => it.error(new Error('ECONNRESET')) }), 'disconnected', /ECONNRESET/],
  [new ReadableStream({ pull: (it) => it.error(AbortSignal.abort().reason) }), 'cancelled', /stopped|aborted/],
])('a source with no stream in it fails the prompt, and says why: %#', async (source, error_type, cause) => {
  const { exchanges, error } = await read(source, { prompt: 'Go.' })
  expect(error.message).toMatch(cause)
  expect(exchanges).toMatchObject([{ payload: { error_type, error_message: expect.stringMatching(cause) } }])
})

test('what is no source is refused before anything changes', async () => {
  expect(await read({}, { prompt: 'Go.' })).toMatchObject({ error: expect.any(TypeError), exchanges: [] })
})

test('text may be split anywhere, also inside a character', async () => {
  const { exchanges } = await read(Readable.from(`${frame({ content: '🙂' }, 'stop')}data: [DONE]\n\n`.split('')))
  expect(exchanges[0].answer.text).toBe('🙂')
})

test.each([1, 2])('leaving the loop at yield %i cancels the source', async (last) => {
  const node = Readable.from(FRAMES)
  let cancelled = false
  const web = new ReadableStream({
    start: (it) => it.enqueue(Buffer.from(FRAMES[0])),
    cancel: () => void (cancelled = true),
  })
  for (const source of [node, web]) {
    let count = 0
    for await (const _ of createConversation().read(source, { prompt: 'Go.' })) if (++count === last) break
  }
  expect([node.destroyed, cancelled]).toEqual([true, true])
})

test('a payload comes once, though a log goes on about its exchange', async () => {
  const lines = readFileSync(join(import.meta.dirname, '../fixtures/format-1.jsonl'), 'utf8').split(/(?<=\n)/)
  const { seen } = await read(Readable.from(lines))
  expect(seen.flatMap(({ number, payload }) => (payload ? number : []))).toEqual([1, 2, 3])
})

describe('a rejection that the stream does not show', () => {
  async function waiting() {
    const conversation = createConversation()
    const [{ asks }] = (await read(capture('ag-ui/encoder/approval-deny-1.sse'), { prompt: 'Go.' }, conversation))
      .exchanges
    expect(asks).toMatchObject([{ kind: 'approval', tool: 'delete_file' }])
    return { conversation, id: asks[0].id }
  }

  test('counts in the payload of the run that follows', async () => {
    const { conversation, id } = await waiting()
    expect(conversation.reply(id, { decision: 'reject' }).asks).toEqual([])
    const { exchanges } = await read(capture('ag-ui/encoder/approval-deny-2.sse'), {}, conversation)
    expect(exchanges).toMatchObject([{ payload: { tools: [{ name: 'delete_file', outcome: 'rejected' }] } }])
    expect(() => conversation.reply(id, { decision: 'approve' })).toThrow(/No ask/)
  })

  test('can end the exchange', async () => {
    const { conversation, id } = await waiting()
    expect(conversation.reply(id, { decision: 'reject', stop: true }).payload.stop_reason).toBe('tool_rejected')
  })
})

test('rejecting and stopping in the middle of a run ends the reading', async () => {
  const conversation = createConversation()
  for await (const { asks } of conversation.read(Readable.from(capture('approve.sse').split(/(?<=\n\n)/))))
    if (asks[0]) conversation.reply(asks[0].id, { decision: 'reject', stop: true })
  expect(conversation.exchanges).toMatchObject([{ payload: { stop_reason: 'tool_rejected' } }])
})

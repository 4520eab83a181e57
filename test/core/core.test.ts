import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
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
  const { exchanges } = await read(new Response(recording).body, { prompt: plain.prompt })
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

test('an error page fails the prompt, and what is no source is refused', async () => {
  const { exchanges, error } = await read('<html>Bad gateway</html>', { prompt: 'Go.' })
  expect(error.message).toMatch(/^Line 1: this is a page of HTML/)
  expect(exchanges).toMatchObject([{ status: 'ended', payload: { hook_event_name: 'StopFailure' } }])
  expect((await read(null)).error.message).toMatch(/A source is a stream/)
})

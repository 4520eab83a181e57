import { expect, test } from 'vitest'
import { Repeats } from '../../src/engine/conversation/repeats'
import { mergeAll } from '../../src/transcript/merge-deltas'
import { eventStream } from '../support/adapters'
import { capture } from '../support/captures'
import { AGENT_URL, eventually, startEngine } from '../support/engine'
import { fold, outline, read } from '../support/outline'
import { sse } from '../support/wire'

test.each(['langgraph/subagent.sse', 'responses/msaf-devui-tool.sse'])(
  'wherever the log of %s ends, a replay adds only the rest',
  async (name) => {
    const { events } = await read(capture(name))
    for (let length = 0; length < events.length; length++) {
      const logged = mergeAll(events.slice(0, length))
      const repeats = new Repeats(logged)
      const joined = [...logged, ...events.flatMap((event) => repeats.filter(event))]
      expect(fold(joined).map(outline)).toEqual(fold(events).map(outline))
    }
  },
)

const delta = (text) => ({ type: 'response.output_text.delta', item_id: 'm', delta: text })
const SERVERS = {
  responses: {
    url: `${AGENT_URL}/v1/responses`,
    resumes: /\/v1\/responses\/r\?stream=true$/,
    frames: [
      { type: 'response.created', response: { id: 'r', background: true } },
      delta('One '),
      delta('two.'),
      { type: 'response.completed', response: {} },
    ],
  },
  'ai-sdk': {
    url: `${AGENT_URL}/api/chat`,
    resumes: /\/api\/chat\/[\w-]+\/stream$/,
    frames: [
      { type: 'text-start', id: '1' },
      ...['One ', 'two.'].map((text) => ({ type: 'text-delta', id: '1', delta: text })),
      { type: 'finish' },
    ],
  },
}

/** Its first stream ends after two frames, or with `hangs` stays open there. `resume` answers for the whole run. */
function serverOf(protocol, resume, hangs = false) {
  const { url, resumes, frames } = SERVERS[protocol]
  let posts = 0
  const start = new TextEncoder().encode(sse(frames.slice(0, 2)))
  function agent(request) {
    if (request.method !== 'POST')
      return resumes.test(request.url) ? resume(sse(frames)) : new Response(null, { status: 405 })
    if (posts++ > 0) return eventStream(sse(frames))
    return eventStream(hangs ? new ReadableStream({ start: (stream) => stream.enqueue(start) }) : start)
  }
  return (options = {}) => startEngine(agent, { url, protocol, ...options })
}

test.each(Object.keys(SERVERS))(
  '%s: a lost stream is rejoined, and the history holds its words once',
  async (protocol) => {
    const { start, sent, audited } = serverOf(protocol, eventStream)()
    const conversation = await start('Go.', {})
    expect(outline(await conversation.ended())).toBe('=> final "One two."')
    await eventually(() => expect(audited).toHaveLength(1))
    await conversation.send('More.')
    await conversation.ended(2)
    expect(JSON.stringify(sent('POST').at(-1).body).match(/One[^"]*/g)).toEqual(['One two.'])
  },
)

test.each(Object.keys(SERVERS))('%s: the next engine rejoins a run that the last one left', async (protocol) => {
  const start = serverOf(protocol, eventStream, true)
  const first = start()
  const conversation = await first.start('Go.', {})
  await conversation.until((last) => last?.tally.texts)
  expect([first.engine.liveRuns(), first.engine.rejoinableRuns()]).toEqual([1, 1])
  await first.engine.close()
  const next = start({ files: first.files })
  expect(outline(await next.open(conversation.id).ended())).toBe('=> final "One two."')
  expect([first.audited, next.sent('POST')]).toEqual([[], []])
  await eventually(() => expect(next.audited).toHaveLength(1))
})

test('a run that the server no longer has ends as interrupted', async () => {
  const conversation = await serverOf('responses', () => new Response(null, { status: 404 }))().start('Go.', {})
  const exchange = await conversation.ended()
  expect([outline(exchange), exchange.end.kind]).toEqual(['=> interrupted "One "', 'disconnected'])
})

test('Stop while it reconnects cancels the run', async () => {
  const { start, sent } = serverOf('responses', () => new Response(null, { status: 503 }))()
  const conversation = await start('Go.', {})
  await conversation.until((last) => last?.isReconnecting)
  await conversation.stop()
  expect((await conversation.ended()).end.kind).toBe('cancelled')
  await eventually(() => expect(sent('POST /v1/responses/r/cancel')).toHaveLength(1))
})

test('an A2A task that does not stream is polled with pauses, until it has ended', async () => {
  const polls = []
  const task = (state, rest = {}) =>
    Response.json({ jsonrpc: '2.0', result: { id: 't', contextId: 'c', status: { state }, ...rest } })
  async function agent(request) {
    if (request.method === 'GET') return Response.json({ name: 'A', url: AGENT_URL, protocolVersion: '0.3.0' })
    if ((await request.json()).method === 'tasks/get') polls.push(Date.now())
    return polls.length < 2 ? task('working') : task('completed', { artifacts: [{ parts: [{ text: 'Done.' }] }] })
  }
  const conversation = await startEngine(agent, { protocol: 'a2a' }).start('Go.', {})
  expect(outline(await conversation.ended())).toBe('=> final "Done."')
  expect(polls[1] - polls[0]).toBeGreaterThan(400)
})

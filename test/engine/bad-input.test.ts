import { expect, test } from 'vitest'
import { mockOf } from '../mock/client'
import { startEngine } from '../support/engine'
import { outline, payloadsOf } from '../support/outline'
import { R, replayAgent, sse } from '../support/wire'

const answer = sse(R.open(), R.says('A'), R.stopped())
const refusal = (status, message = 'no') => Response.json({ message }, { status })
const page = (status) =>
  new Response('<html><title>Welcome to nginx</title></html>', { status, headers: { 'content-type': 'text/html' } })
const replay = async (...runs) => {
  const app = startEngine(replayAgent({ runs }))
  const chat = await app.start()
  return { app, chat, exchange: await chat.ended() }
}

test.each([
  ['401', [refusal(401)], 'http_401', /401.*token.*Connect/],
  ['409 that lasts', Array.from({ length: 9 }, () => refusal(409)), 'http_409', /busy.*new conversation/],
  ['413', [refusal(413)], 'http_413', /too large.*Shorten/],
  ["500, in the server's words", [refusal(500, 'agent not found: x')], 'http_500', /agent not found: x.*500/],
  [
    'a session that is gone',
    [refusal(500, 'failed to run session: session not found')],
    'unknown_session',
    /no longer has this session/,
  ],
  ['a page of HTML', [page(200)], 'not_an_agent', /page of HTML \("Welcome to nginx"\).*Check the address/],
  ["a proxy's error page", [page(502)], 'http_502', /502.*proxy/],
  [
    'a redirect',
    [new Response(null, { status: 302, headers: { location: 'http://elsewhere.test' } })],
    'http_302',
    /follows no redirect/,
  ],
  ['JSON in place of a stream', [Response.json({ hello: 1 })], 'not_a_stream', /other than an event stream/],
  ['an empty stream', [''], 'disconnected', /ended before the agent finished.*still running/],
])('%s names its cause and keeps the prompt', async (_, runs, type, message) => {
  const { exchange } = await replay(...runs)
  expect(payloadsOf([exchange])).toMatchObject([
    { error_type: type, error_message: expect.stringMatching(message), prompt: 'Go.' },
  ])
})

test('a 409 that passes is waited out', async () => {
  expect(outline((await replay(refusal(409), refusal(409), answer)).exchange)).toBe('=> final "A"')
})

test.each([
  [
    'is down',
    () => Promise.reject(new TypeError('fetch failed', { cause: new Error('connect ECONNREFUSED') })),
    /Cannot reach http:\/\/agent.test \(connect ECONNREFUSED\)/,
  ],
  ['is another service', async () => Response.json({ status: 'ok' }), /does not answer like docker-agent/],
  ['has no such route', async () => refusal(404), /404.*address of the agent's API/],
])('a server that %s starts no conversation', async (_, agent, message) => {
  const app = startEngine(agent)
  await expect(app.start()).rejects.toThrow(message)
  expect(app.files.size).toBe(0)
})

test('a folder that the server lacks is named', async () => {
  const app = startEngine(async () => refusal(500, 'failed to create session: stat /nope: no such file or directory'))
  await expect(app.start('Go.', { cwd: '/nope' })).rejects.toThrow(/cannot work in \/nope/)
})

test('a connection that breaks keeps the text, and nothing is sent again', async () => {
  const pieces = [sse(R.open(), R.text('It is safe to delete'))]
  const body = new ReadableStream(
    {
      pull: (stream) =>
        pieces.length > 0
          ? stream.enqueue(new TextEncoder().encode(pieces.pop()))
          : stream.error(new Error('other side closed')),
    },
    { highWaterMark: 0 },
  )
  const { app, exchange } = await replay(body)
  expect(outline(exchange)).toBe('=> interrupted "It is safe to delete"')
  expect(exchange.end.message).toMatch(/other side closed/)
  expect(app.sent('/agent/')).toHaveLength(1)
})

test.each([
  ['not JSON', 'data: {"type":"agent_choice",\n\n'],
  ['a field of the wrong type', { ...R.text(''), content: 7 }],
])('a frame that is %s is reported, and costs only itself', async (_, frame) => {
  const { exchange } = await replay(sse(R.open(), R.text('A'), frame, R.says('B')))
  expect(outline(exchange)).toBe('=> final "AB"')
  expect(exchange.notes).toMatchObject([{ level: 'warning', text: expect.stringMatching(/frame that cannot be read/) }])
})

test('an unknown event is kept as a frame and ignored', async () => {
  const { app, chat, exchange } = await replay(sse(R.open(), { type: 'weather', sky: 'clear' }, R.says('A')))
  expect([outline(exchange), exchange.notes]).toEqual(['=> final "A"', []])
  const { entries } = await app.client.request('GET', `/conversations/${chat.id}/entries`)
  expect(entries.map(({ data }) => data)).toContain('{"type":"weather","sky":"clear"}')
})

test('characters that arrive a byte at a time stay whole', async () => {
  const bytes = new TextEncoder().encode(sse(R.open(), R.says('żółw 港 🐙')))
  const { exchange } = await replay(ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte))))
  expect(payloadsOf([exchange])[0].response).toBe('żółw 港 🐙')
})

test('comments and empty events are neither errors nor messages', async () => {
  const { exchange } = await replay(
    sse(': still here\n\n', R.open(), R.text('A'), ': still here\n\n', 'data:\n\n', R.says('B')),
  )
  expect([outline(exchange), exchange.notes]).toEqual(['=> final "AB"', []])
})

test('Connect checks the token, and never writes it anywhere', async () => {
  const app = startEngine(mockOf([{ text: 'A' }], { token: 'sesame' }).fetch)
  const connect = (token) => app.client.request('PUT', '/backend', { url: 'other.test:1', token })
  await expect(connect('wrong')).rejects.toThrow(/needs a valid token/)
  await expect(connect('ses\name')).rejects.toThrow(/^The token holds a line break/)
  expect(await app.client.request('GET', '/backend')).toMatchObject({ id: 'http://agent.test' })
  const info = await connect(' sesame\n')
  const chat = await app.start()
  expect(outline(await chat.ended())).toBe('=> final "A"')
  expect(JSON.stringify([info, ...app.files])).not.toContain('sesame')
})

test.each([
  ['POST', '/conversations', { text: ' ' }, /"text"/],
  ['POST', '/conversations', undefined, /body is wrong/],
  ['POST', '/conversations/..%2Fx/prompts', { text: 'Hi' }, /no such conversation/],
  ['GET', '/nothing', undefined, /no route GET/],
])('the engine refuses %s %s', async (method, path, body, message) => {
  await expect(startEngine(mockOf([]).fetch).client.request(method, path, body)).rejects.toThrow(message)
})

import { expect, test } from 'vitest'
import { connect, eventStream, runOn, URL_OF_AGENT } from '../support/adapters'
import { capture } from '../support/captures'
import { outline, read } from '../support/outline'

const data = (...frames) => frames.map((it) => `data: ${typeof it === 'string' ? it : JSON.stringify(it)}\n\n`).join('')
const lines = (...frames) => frames.map((it) => `${JSON.stringify(it)}\n`).join('')
const url = `${URL_OF_AGENT}/chat`
const posting = (reply) => (request) =>
  request.method === 'POST' ? reply(request) : new Response(null, { status: request.url === url ? 405 : 404 })

test.each([
  ['{"text"}', data({ text: 'A ' }, { text: 'b' }), '=> final "A b"'],
  ['{"delta"}', data({ delta: 'A ' }, { delta: { content: 'b' } }, '[DONE]'), '=> final "A b"'],
  ['JSON strings', data('"A\\n"', '"b"'), '=> final "A\nb"'],
  [
    'tokens that look like JSON',
    data('It', ' is', ' ', '42', ' {}', 'true'),
    '=> final "It is42 {}true"'.replace('is', 'is '),
  ],
  ['JSON lines', lines({ token: 'A ' }, { token: 'b' }, { done: true }), '=> final "A b"'],
  [
    "Ollama's own lines",
    lines({ message: { content: 'A' } }, { message: { content: '' }, done: true }),
    '=> final "A"',
  ],
  ['an opening frame', data({ type: 'start' }, { type: 'token', content: 'A' }, { type: 'finish' }), '=> final "A"'],
  ['a status', data({ type: 'status', content: 'Searching' }, { token: 'A' }), '(notice) => final "A"'],
  ['an unknown type', data({ token: 'A' }, { type: 'debug', content: 'SELECT 1' }), '=> final "A"'],
  ['an unknown name', `event: trace\ndata: x\n\n${data('A')}`, '=> final "A"'],
  ['the whole text again', data({ token: 'A ' }, { token: 'b' }, { type: 'done', content: 'A b' }), '=> final "A b"'],
  ['a last token like the first', data({ token: 'ha' }, { token: 'ha', done: true }), '=> final "haha"'],
  ['a last delta that starts like the first', data({ delta: '1' }, { delta: '10', done: true }), '=> final "110"'],
  ['the only piece again', data({ content: 'Yes' }, { content: 'Yes', done: true }), '=> final "Yes"'],
  ['all tokens again', data({ token: 'A ' }, { token: 'b' }, { token: 'A b', done: true }), '=> final "A b"'],
  [
    'the whole text each time',
    data(...['A', 'A b', 'A b c', 'A b c d'].map((text) => ({ text }))),
    '=> final "A b c d"',
  ],
  ['reasoning', data({ type: 'thinking', content: 'Hm' }, { type: 'text', content: 'A' }), '=> final "A"'],
  ['an error', data({ token: 'A' }, { error: 'No credit.' }), '=> interrupted "A"'],
  ['a named error', `${data('A')}event: error\ndata: No credit.\n\n`, '=> interrupted "A"'],
])('%s, live and as a file', async (_, body, expected) => {
  const { backend } = await connect(
    posting(() => eventStream(body)),
    undefined,
    { url },
  )
  expect([(await runOn(backend)).outline, backend.protocol]).toEqual([expected, 'sse'])
  expect((await read(body)).exchanges.map(outline)).toEqual([expected])
})

test('plain text is read as it comes', async () => {
  const body = () => ReadableStream.from(['He', 'llo\n', 'data: b'].map((it) => new TextEncoder().encode(it)))
  const { backend } = await connect(
    posting(() => new Response(body())),
    undefined,
    { url },
  )
  expect((await runOn(backend)).outline).toBe('=> final "Hello\ndata: b"')
})

test.each([
  ['/chat', { method: 'POST', body: { message: 'Go.' } }],
  ['/messages', { method: 'POST', body: { messages: [{ role: 'user', content: 'Go.' }] } }],
  ['/text', { method: 'POST', body: { prompt: 'Go.' } }],
  ['/stream', { method: 'GET', url: `${URL_OF_AGENT}/stream?q=Go.` }],
])('the request for %s follows the OpenAPI description', async (path, expected) => {
  function server({ url: asked, method }) {
    if (asked.endsWith('/openapi.json')) return new Response(capture('sse/openapi.json'))
    if (method === 'POST' || asked.includes('?q=')) return eventStream(data('A'))
    return new Response(null, { status: asked === URL_OF_AGENT + path ? 405 : 404 })
  }
  const { backend, requests, posts } = await connect(server, undefined, { url: URL_OF_AGENT + path })
  await backend.check()
  expect(posts()).toEqual([])
  expect((await runOn(backend)).outline).toBe('=> final "A"')
  expect(requests.at(-1)).toMatchObject(expected)
})

test('a 422 names the fields, and the next prompt needs no second try', async () => {
  const detail = ['user_text', 'session_id'].map((name) => ({
    type: 'missing',
    loc: ['body', name],
    msg: 'Field required',
  }))
  const server = posting(async (request) =>
    (await request.json()).user_text ? eventStream(data('A')) : Response.json({ detail }, { status: 422 }),
  )
  const { backend, posts } = await connect(server, undefined, { url })
  await runOn(backend, { log: (await runOn(backend)).log, text: 'More.' })
  expect(
    posts()
      .slice(1)
      .map(({ body }) => body),
  ).toEqual(['Go.', 'More.'].map((user_text) => ({ user_text, session_id: 'R' })))
})

test('a stream that cannot be read gives its first frame and a configuration, which then works', async () => {
  const frames = data({ out: { piece: 'Hello' } }, { out: { piece: '!' } })
  const unread = await runOn(
    (
      await connect(
        posting(() => eventStream(frames)),
        undefined,
        { url },
      )
    ).backend,
  )
  expect(unread.payloads).toMatchObject([
    {
      response: '',
      error_message: expect.stringMatching(/\{"out":\{"piece":"Hello"\}\}.*\[\[backends\]\].*text = "out.piece"/s),
    },
  ])
  const options = { url, textPath: 'out.piece', endMarker: 'FIN', body: { ask: { words: 'Q: {{prompt}}' } } }
  const ended = await connect(
    posting(() => eventStream(frames + data('FIN'))),
    'sse',
    options,
  )
  expect([(await runOn(ended.backend)).outline, ended.posts()[0].body]).toEqual([
    '=> final "Hello!"',
    { ask: { words: 'Q: Go.' } },
  ])
  const unended = await connect(
    posting(() => eventStream(frames)),
    'sse',
    options,
  )
  expect((await runOn(unended.backend)).outline).toBe('=> interrupted "Hello!"')
})

test('a reset connection is no clean end', async () => {
  async function* breaking() {
    yield new TextEncoder().encode(data({ token: 'Half' }))
    throw new Error('other side closed')
  }
  const { backend } = await connect(
    posting(() => eventStream(ReadableStream.from(breaking()))),
    'sse',
    { url },
  )
  expect((await runOn(backend)).outline).toBe('=> interrupted "Half"')
})

test('a mistyped path fails where the server describes its routes, and is unproven elsewhere', async () => {
  const described = ({ url: asked }) =>
    asked.endsWith('/openapi.json') ? new Response(capture('sse/openapi.json')) : new Response(null, { status: 404 })
  await expect(connect(described, undefined, { url: `${URL_OF_AGENT}/chta` })).rejects.toThrow(/no such route.*\/chat/)
  for (const status of [404, 500]) {
    const { backend } = await connect(() => new Response(null, { status }), undefined, { url })
    expect(await backend.check()).toContain(`answered ${status}`)
  }
})

test('opencode serve is named, with the way to connect it', async () => {
  const server = ({ url: asked }) =>
    asked.endsWith('/global/health')
      ? Response.json({ healthy: true, version: '1.0.0' })
      : new Response('<title>OpenCode</title>', { headers: { 'content-type': 'text/html' } })
  await expect(connect(server)).rejects.toThrow(/opencode serve.*--acp/)
})

test('words at an unusual path are reported as unread, and a configured path finds them in every kind of frame', async () => {
  const frame = (type, t) => ({ type, payload: { t } })
  const server = posting(() => eventStream(data(frame('status', 'Searching'), frame('step', 'A '), frame('step', 'b'))))
  const unread = await runOn((await connect(server, 'sse', { url })).backend)
  expect(unread.payloads[0].error_message).toContain('text = "payload.t"')
  const configured = await runOn((await connect(server, 'sse', { url, textPath: 'payload.t' })).backend)
  expect(configured.outline).toBe('(notice) => final "A b"')
})

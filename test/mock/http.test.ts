import { expect, test } from 'vitest'
import { deltas, mockOf, never, openSession, PROMPT, request, sessionAt } from './client'

const hello = [{ text: 'Hello.' }]

async function refusal(pending: Promise<Response>): Promise<string> {
  const response = await pending
  return `${response.status} ${(await response.json()).message}`
}

test('sends no CORS headers, even to a preflight', async () => {
  for (const method of ['GET', 'OPTIONS']) {
    const response = await request(mockOf(hello), method, '/ping', undefined, { headers: { origin: 'http://a.test' } })
    expect(response.ok).toBe(true)
    expect([...response.headers.keys()].filter((name) => name.startsWith('access-control'))).toEqual([])
  }
})

test('with a token, only /health is open', async () => {
  const mock = mockOf(hello, { token: 'secret' })
  const ping = (headers: HeadersInit) => request(mock, 'GET', '/ping', undefined, { headers })
  expect(await refusal(ping({}))).toBe('401 missing Authorization header')
  expect(await refusal(ping({ authorization: 'Bearer wrong' }))).toBe('401 invalid token')
  expect(await (await ping({ authorization: 'Bearer secret' })).json()).toEqual({ status: 'ok' })
  expect((await mock.fetch(new Request('http://mock.test/health'))).status).toBe(200)
})

test('takes a body of 1 MiB, and not a byte more', async () => {
  const create = (bytes: number) => request(mockOf(hello), 'POST', '/sessions', '{"title":"é"}'.padEnd(bytes - 1))
  expect((await create(2 ** 20)).status).toBe(200)
  expect(await refusal(create(2 ** 20 + 1))).toBe('413 Request Entity Too Large')
})

test.each([
  ['GET', '', '404 session not found: session not found'],
  ['GET', '/status', '404 session not found: session nope not found'],
  ['DELETE', '', '500 failed to delete session: session not found'],
  ['PATCH', '/title', '500 failed to update session title: session not found'],
  ['POST', '/agent/dev-team', '500 failed to run session: session not found'],
  ['POST', '/resume', '500 failed to resume session: session not found'],
  ['POST', '/elicitation', '500 failed to resume elicitation: session not found'],
])('%s /sessions/:unknown%s is %s', async (method, path, expected) => {
  const body = method === 'GET' ? undefined : {}
  expect(await refusal(sessionAt(mockOf(hello), 'nope').call(method, path, body))).toBe(expected)
})

test('an unknown config or agent is a 500 on the first run, and ignored after it', async () => {
  const session = await openSession(mockOf(hello))
  expect(await refusal(session.post(PROMPT, 'nope'))).toBe('500 failed to run session: agent not found: nope')
  expect(await refusal(session.post(PROMPT, 'assistant/nope'))).toMatch(/^500 .*\(available agents: root\)$/)
  await (await session.run(PROMPT, 'dev-team/coder')).all()
  await (await session.run(PROMPT, 'nope')).all()
  expect((await session.history()).map((entry) => entry.agent_name)).toEqual(['', 'coder', '', 'coder'])
})

test('a body of the wrong shape is a 400', async () => {
  const session = await openSession(mockOf(hello))
  const run = (body: unknown) => refusal(session.call('POST', '/agent/dev-team', body))
  expect(await run('{')).toBe('400 invalid request body: unexpected EOF')
  expect(await run([])).toMatch(/^400 .* cannot unmarshal array into Go value of type api.RunAgentRequest$/)
  expect(await run({ messages: 1 })).toMatch(/^400 /)
})

test('a session is busy for as long as its run lasts, and others are not', async () => {
  const mock = mockOf([{ text: 'Hello.', hold: never }])
  const session = await openSession(mock)
  expect((await session.call('GET', '/status')).status).toBe(404)
  const run = await session.run()
  expect(await refusal(session.post())).toBe('409 session is already processing a request')
  expect(await session.get('/status')).toMatchObject({ streaming: true, agent: 'root' })
  expect((await (await openSession(mock)).post()).status).toBe(200)
  await run.cancel()
  expect(await session.get('/status')).toMatchObject({ streaming: false })
  expect((await session.post()).status).toBe(200)
})

test('lists configs, and gives each one its agents under a capitalised Name', async () => {
  const mock = mockOf(hello, { configs: [{ id: 'pair', description: 'Two', agents: ['root', 'writer'] }] })
  expect(await (await request(mock, 'GET', '/agents')).json()).toEqual([
    { name: 'pair', description: 'Two', multi: true },
  ])
  expect((await (await request(mock, 'GET', '/agents/pair')).json()).agents).toMatchObject([
    { Name: 'root', sub_agents: ['writer'] },
    { Name: 'writer' },
  ])
  expect(await refusal(request(mock, 'GET', '/agents/nope'))).toBe('404 Not Found')
})

test('a new session has null messages, and then none at all', async () => {
  const mock = mockOf(hello)
  const created = await (await request(mock, 'POST', '/sessions', {})).json()
  expect(created.messages).toBeNull()
  expect(await sessionAt(mock, created.id).get()).not.toHaveProperty('messages')
})

test('lists sessions newest first, as they are renamed and deleted', async () => {
  const mock = mockOf(hello)
  const list = async () => (await request(mock, 'GET', '/sessions')).json()
  const first = await openSession(mock, { title: 'First', working_dir: '/project' })
  const second = await openSession(mock, { title: 'Second' })
  await (await first.run()).all()
  await second.call('PATCH', '/title', { title: 'Renamed' })
  expect(await list()).toMatchObject([
    { title: 'Renamed', num_messages: 0 },
    { title: 'First', num_messages: 2, working_dir: '/project' },
  ])
  await second.call('DELETE')
  expect(await list()).toMatchObject([{ id: first.id }])
})

test('with keepsAnySession, an unknown session is empty until a run creates it', async () => {
  const mock = mockOf(hello, { keepsAnySession: true })
  const list = async () => (await request(mock, 'GET', '/sessions')).json()
  const session = sessionAt(mock, 'from-before')
  expect(await session.get()).toMatchObject({ id: 'from-before' })
  expect(await session.get('/status')).toMatchObject({ streaming: false })
  expect((await session.call('DELETE')).status).toBe(200)
  expect(await list()).toEqual([])
  expect(deltas(await (await session.run()).all())).toEqual(['Hello.'])
  expect(await list()).toMatchObject([{ id: 'from-before', num_messages: 2 }])
})

import { describe, expect, test } from 'vitest'
import { parseAddress } from '../../src/backends/address'
import { BackendError } from '../../src/backends/backend'
import { PROTOCOLS } from '../../src/backends/protocols'
import { createMock, MOCK_PROTOCOLS } from '../../src/mock/create-mock'
import { agUiServer } from '../official/ag-ui-server'
import { aiSdkServer } from '../official/ai-sdk-server'
import { recap } from '../official/script'
import { connect, runOn } from '../support/adapters'
import { sse } from '../support/wire'
import { ag, serverOf } from './dialects'

const mock = (protocol, options = {}) =>
  createMock(protocol, {
    speed: Infinity,
    scenarios: [{ id: 'go', prompt: 'Go.', turns: [{ text: 'A' }] }],
    ...options,
  }).fetch
const notFound = () => new Response(null, { status: 404 })

async function detected(server, typed, options = {}) {
  const found = await connect(server, undefined, { url: parseAddress(typed), ...options })
  const origins = new Set(found.requests.map(({ url }) => new URL(url).origin))
  expect([...origins].filter((origin) => origin !== 'http://agent.test:81')).toEqual([])
  expect(found.requests.filter(({ method }) => method !== 'GET' && method !== 'OPTIONS')).toEqual([])
  return found
}

async function hello(backend) {
  const session = await backend.create?.({ title: 'Go.' })
  return runOn(backend, { sessionId: session?.id, agent: (await backend.agents?.())?.[0].id })
}

describe.each([
  ['docker-agent', ['', '/api', '/v1', '/api/agents']],
  ['openai', ['', '/v1', '/v1/models', '/v1/chat/completions', '/chat/completions']],
  ['ag-ui', ['']],
  ['ai-sdk', ['', '/api/chat']],
])('%s', (protocol, paths) => {
  test.each(paths.flatMap((path) => [`agent.test:81${path}`, `http://agent.test:81${path}/`]))(
    'is found at %s, with no run and no other host',
    async (typed) => {
      const { backend } = await detected(mock(protocol), typed)
      await backend.check()
      expect([(await hello(backend)).outline, backend.protocol]).toEqual(['=> final "A"', protocol])
    },
  )

  test('a query goes with every request', async () => {
    const { backend, requests } = await detected(mock(protocol), 'agent.test:81/?api-version=2024-10-21')
    expect((await hello(backend)).outline).toBe('=> final "A"')
    expect(new Set(requests.map(({ url }) => new URL(url).search))).toEqual(new Set(['?api-version=2024-10-21']))
  })

  test('a missing key is named, and the right one is enough', async () => {
    const server = mock(protocol, { token: 'sesame' })
    await expect(detected(server, 'agent.test:81')).rejects.toThrow(/401.*none was given/)
    const { backend } = await detected(server, 'agent.test:81', { headers: { authorization: 'Bearer sesame' } })
    expect((await hello(backend)).outline).toBe('=> final "A"')
  })

  test.each(MOCK_PROTOCOLS.filter((other) => other !== protocol))(
    'mistaken for %s, it points to the protocol',
    async (other) => {
      const { backend } = await connect(mock(protocol), other)
      const message = await backend.check().then(
        async () => (await runOn(backend)).payloads[0].error_message,
        (error) => error.message,
      )
      const isTold = protocol === 'docker-agent' || protocol === 'openai'
      expect(message).toContain(isTold ? `speaks ${PROTOCOLS[protocol]}, not ${PROTOCOLS[other]}` : '--protocol')
    },
  )
})

test.each([
  ['ag-ui', agUiServer, '/agent'],
  ['ai-sdk', aiSdkServer, '/api/chat'],
  ['ai-sdk', aiSdkServer, ''],
])('the first prompt is one request, which the official %s packages accept', async (protocol, create, path) => {
  const server = create()
  const { backend, posts } = await detected(server.fetch, `agent.test:81${path}`)
  const { outline, log } = await runOn(backend)
  expect([outline, backend.protocol, posts().length]).toEqual([`=> final "${recap(1, [])}"`, protocol, 1])
  // After a restart, the log tells.
  const restarted = await detected(server.fetch, `agent.test:81${path}`)
  expect((await runOn(restarted.backend, { log })).outline).toBe(`=> final "${recap(2, [])}"`)
  expect(server.faults).toEqual([])
})

test('a server that refuses unknown fields gets the first prompt again without them', async () => {
  const { backend, posts } = await detected(async (request) => {
    if (request.method === 'POST' && 'trigger' in (await request.clone().json()))
      return Response.json({}, { status: 422 })
    return serverOf('ag-ui', sse(ag.started, ag.text('A'), ag.finished()))(request)
  }, 'agent.test:81')
  expect([(await runOn(backend)).outline, posts().length]).toEqual(['=> final "A"', 2])
})

test("FastAPI's description leads to its one AG-UI route", async () => {
  const paths = { '/health': { get: {} }, '/agent': { post: { $ref: '#/components/schemas/RunAgentInput' } } }
  const server = agUiServer()
  const { backend } = await detected(
    (request) => (request.url.endsWith('/openapi.json') ? Response.json({ paths }) : server.fetch(request)),
    'agent.test:81',
  )
  expect([backend.protocol, (await runOn(backend)).outline]).toEqual(['ag-ui', `=> final "${recap(1, [])}"`])
})

test('a web page and a server with no such route both name --protocol', async () => {
  const page = () => new Response('<title>Shop</title>', { headers: { 'content-type': 'text/html' } })
  await expect(detected(page, 'agent.test:81')).rejects.toThrow(/serves a web page.*--protocol/)
  const { backend } = await detected(notFound, 'agent.test:81')
  expect((await runOn(backend)).payloads[0].error_message).toMatch(/cannot tell.*404.*--protocol/)
})

test('in a page, a route that admits other origins only for POST and OPTIONS is found', async () => {
  const server = aiSdkServer()
  const blocked = () => Promise.reject(new BackendError('blocked', 'CORS'))
  const methods = { GET: blocked, OPTIONS: () => new Response(null, { status: 204 }), POST: server.fetch }
  const { backend } = await detected((request) => methods[request.method](request), 'agent.test:81/api/chat')
  await backend.check()
  expect((await runOn(backend)).outline).toBe(`=> final "${recap(1, [])}"`)
  await expect(detected(blocked, 'agent.test:81/api/chat')).rejects.toThrow('CORS')
})

test('a redirect to another host is not followed', async () => {
  const redirect = ({ url }) => Response.redirect(`http://elsewhere.test${new URL(url).pathname}/`, 307)
  const hosts = new Set()
  const noting = (request) => (hosts.add(new URL(request.url).host), redirect(request))
  await expect(detected(noting, 'agent.test:81')).rejects.toThrow(/follows no redirect/)
  expect([...hosts]).toEqual(['agent.test:81'])
})

test('a server that is away is asked once', async () => {
  let asked = 0
  const away = () => Promise.reject(new Error(`refused ${++asked}`))
  await expect(detected(away, 'agent.test:81')).rejects.toThrow(/Cannot reach .*refused 1/)
})

describe('a server with routes that only resemble docker-agent', () => {
  const app = (agents, protocol) => (request) =>
    new URL(request.url).pathname === '/api/agents' ? Response.json(agents) : mock(protocol)(request)

  test('an empty list of agents does not hide a list of models', async () => {
    expect((await detected(app([], 'openai'), 'agent.test:81')).backend.protocol).toBe('openai')
  })

  test.each(['/api/agents/weather', '/api/v1/chat'])('the endpoint %s is taken at its word', async (path) => {
    const listed = app([{ name: 'weather' }], 'ag-ui')
    const server = (request) => {
      if (new URL(request.url).pathname !== path) return listed(request)
      return request.method === 'POST'
        ? listed(new Request('http://agent.test', request))
        : new Response(null, { status: 405 })
    }
    const { backend } = await detected(server, `agent.test:81${path}`)
    expect([(await hello(backend)).outline, backend.protocol]).toEqual(['=> final "A"', 'ag-ui'])
  })
})

test('an endpoint that needs its final slash, and does not redirect to it, is found', async () => {
  const server = (request) => {
    if (new URL(request.url).pathname !== '/agent/') return notFound()
    return request.method === 'POST'
      ? mock('ag-ui')(new Request('http://agent.test', request))
      : new Response(null, { status: 405 })
  }
  expect((await hello((await detected(server, 'agent.test:81/agent/')).backend)).outline).toBe('=> final "A"')
  const told = await connect(server, 'ag-ui', { url: parseAddress('agent.test:81/agent/') })
  expect((await hello(told.backend)).outline).toBe('=> final "A"')
})

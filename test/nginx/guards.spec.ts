import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { LOGIN } from './nginx'
import { basic, test } from './proxy'

const body = { title: 'A test' }

test('everything needs the password', async ({ nginx }) => {
  const { send, agent } = await nginx()
  const [asset] = readdirSync(join(import.meta.dirname, '../../dist/static/assets'))
  for (const path of ['/', `/assets/${asset}`, '/upshot.json', '/api/ping']) {
    for (const authorization of [undefined, basic({ ...LOGIN, password: 'wrong' })])
      expect((await send(path, { headers: { authorization } })).status, path).toBe(401)
    expect((await send(path)).status, path).toBe(200)
  }
  expect(agent.requests).toHaveLength(1)
})

test('another Host is refused, and its port counts', async ({ nginx }) => {
  const { send, agent } = await nginx()
  for (const host of ['other.example.com', '127.0.0.1', '127.0.0.1:1'])
    for (const path of ['/', '/api/ping']) expect((await send(path, { headers: { host } })).status, host).toBe(421)
  expect(agent.requests).toHaveLength(0)
})

test('another Origin is refused, and its scheme and port count', async ({ nginx }) => {
  const { send, agent, host, url } = await nginx()
  for (const origin of ['https://other.example.com', 'https://127.0.0.1', `${url}0`, `http://${host}`, 'null']) {
    expect((await send('/api/sessions', { headers: { origin } })).status, origin).toBe(403)
    expect((await send('/api/sessions', { headers: { origin }, body })).status, origin).toBe(403)
  }
  expect(agent.requests).toHaveLength(0)
})

test('another site may link to the page, but not reach the API', async ({ nginx }) => {
  const { send, agent } = await nginx()
  for (const site of ['cross-site', 'same-site']) {
    const headers = { 'sec-fetch-site': site }
    expect((await send('/api/sessions', { headers })).status, site).toBe(403)
    expect((await send('/', { headers })).status, site).toBe(200)
  }
  expect(agent.requests).toHaveLength(0)
})

test("the agent sees its own Host, and none of the person's Origin, password or cookies", async ({ nginx }) => {
  const { send, agent, url } = await nginx()
  const headers = { origin: url, 'sec-fetch-site': 'same-origin', cookie: 'a=b' }
  expect((await send('/api/sessions', { headers, body })).status).toBe(200)
  const seen = agent.requests[0].headers
  expect(seen.host).toBe(new URL(agent.url).host)
  for (const name of ['origin', 'authorization', 'cookie']) expect(seen).not.toHaveProperty(name)
})

test("the agent's own token is added", async ({ nginx }) => {
  const { send, agent } = await nginx([], { token: 'agent-token' })
  expect((await send('/api/ping')).status).toBe(200)
  expect(agent.requests[0].headers.authorization).toBe('Bearer agent-token')
})

test("escapes in an agent's name reach the agent unchanged", async ({ nginx }) => {
  const { send, agent } = await nginx()
  const path = '/api/agents/https:%2F%2Fexample.com%2Fteam.yaml'
  await send(path)
  expect(agent.requests.map(({ url }) => url)).toEqual([path])
})

test('a body may be 1 MiB and no more', async ({ nginx }) => {
  const { send, agent } = await nginx()
  const ofSize = (bytes) => ({ body: { title: 'x'.repeat(bytes - '{"title":""}'.length) } })
  expect((await send('/api/sessions', ofSize(2 ** 20))).status).toBe(200)
  expect((await send('/api/sessions', ofSize(2 ** 20 + 1))).status).toBe(413)
  expect(agent.requests).toHaveLength(1)
})

test('nothing can be framed', async ({ nginx }) => {
  const { send } = await nginx()
  for (const path of ['/', '/index.html', '/upshot.json', '/api/ping', '/missing'])
    expect((await send(path)).headers['content-security-policy'], path).toBe("frame-ancestors 'none'")
})

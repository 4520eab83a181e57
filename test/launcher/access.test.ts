import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { mockOf } from '../mock/client'
import { eventually, pageOf } from '../support/engine'
import { serve, startUpshot } from '../support/launcher'
import { outline } from '../support/outline'

const SECRET = 'open-sesame-1234'
const HEADER = ['--header', `Authorization: Bearer ${SECRET}`]
const ROUTES = ['/', '/icon.svg', '/api/v1/feed', '/api/v1/conversations', '/api/v1/audit/export.csv']

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'upshot-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

async function launch(args = [], dataDir = join(scratch(), 'data')) {
  const launcher = await startUpshot([...args, '--port', '0', '--data-dir', dataDir])
  onTestFinished(() => launcher.stop())
  async function get(path, headers = {}) {
    const [response] = await once(request(launcher.url, { path, headers }).end(), 'response')
    response.destroy()
    return response
  }
  const statuses = async (headers?) => [
    ...new Set(await Promise.all(ROUTES.map(async (path) => (await get(path, headers)).statusCode))),
  ]
  const connect = (body) => launcher.fetch('/api/v1/backend', { method: 'PUT', body: JSON.stringify(body) })
  return { ...launcher, dataDir, get, statuses, connect, page: pageOf(launcher.fetch) }
}

async function agentOf(handler = mockOf([{ text: 'A' }]).fetch) {
  const agent = await serve(handler)
  onTestFinished(() => agent.stop())
  return agent
}

describe.each([
  ['holds a credential', async () => [(await agentOf()).url, ...HEADER]],
  ['listens beyond loopback', async () => ['--host', '0.0.0.0']],
  [
    "holds a webhook's credential",
    async () => {
      const file = join(scratch(), 'config.toml')
      writeFileSync(
        file,
        `[[hooks]]\nevent = "Stop"\nurl = "${(await agentOf()).url}"\nheaders = { Authorization = "x" }`,
      )
      return ['--config', file]
    },
  ],
])('a launcher that %s', (_, argsOf) => {
  test('needs its token on every route, which the printed address turns into a cookie', async () => {
    const app = await launch(await argsOf())
    const { port, search } = new URL(app.address)
    for (const headers of [
      {},
      { cookie: `upshot-${port}=x` },
      { cookie: `upshot-${port}=` },
      { authorization: `Bearer ${app.token}x` },
    ]) {
      expect(await app.statuses(headers)).toEqual([401])
    }
    expect([
      (await app.get('/?token=wrong')).statusCode,
      (await app.get(`/api/v1/conversations${search}`)).statusCode,
    ]).toEqual([401, 401])

    const { statusCode, headers } = await app.get(`//evil.test/c/x${search}&exchange=2`)
    expect([statusCode, headers.location]).toEqual([302, '/evil.test/c/x?exchange=2'])
    expect(headers['set-cookie'][0]).toMatch(/; HttpOnly; SameSite=Lax/)
    const cookie = `other=1; ${headers['set-cookie'][0].split(';')[0]}`
    expect(await app.statuses({ cookie })).toEqual([200])
    expect(await app.statuses({ cookie, origin: 'http://evil.test' })).toEqual([403])
    expect(await app.statuses({ cookie, host: `evil.test:${port}` })).toEqual([403])
  })
})

test('the token outlasts a restart, so that open tabs come back', async () => {
  const first = await launch(['--host', '0.0.0.0'])
  await first.stop()
  expect((await launch(['--host', '0.0.0.0'], first.dataDir)).token).toBe(first.token)
})

test('of several launchers that find one stale lock, one starts', async () => {
  const first = await launch()
  await first.stop('SIGKILL')
  const starts = await Promise.allSettled(Array.from({ length: 3 }, () => launch([], first.dataDir)))
  expect(starts.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected'])
})

test('a stale lock is left to the launcher that is taking it over, however slow that is', async () => {
  const folder = scratch()
  const lock = join(folder, 'launcher.json')
  const living = JSON.stringify({ pid: process.pid, since: Date.now() + 60_000 })
  writeFileSync(lock, '')
  writeFileSync(`${lock}.takeover`, living)
  const outcome = launch([], folder).catch((error) => error.message)
  await sleep(1500)
  writeFileSync(`${lock}.next`, living)
  renameSync(`${lock}.next`, lock)
  rmSync(`${lock}.takeover`)
  expect(await outcome).toContain(`It is process ${process.pid}`)
})

test('a launcher that died while taking over a lock keeps nobody out', async () => {
  const first = await launch()
  await first.stop('SIGKILL')
  const lock = join(first.dataDir, 'launcher.json')
  writeFileSync(`${lock}.takeover`, readFileSync(lock))
  await (await launch([], first.dataDir)).stop()
  expect(readdirSync(first.dataDir).filter((name) => name.startsWith('launcher'))).toEqual([])
})

test('beyond loopback the page can add no backend', async () => {
  const [app, agent] = [await launch(['--host', '0.0.0.0']), await agentOf()]
  expect([(await app.connect({ url: agent.url })).status, agent.requests]).toEqual([403, []])
})

test('Connect with a credential sets the cookie in its own response, and shuts everyone else out', async () => {
  const stored = await launch(['--host', '0.0.0.0'])
  await stored.stop()
  const [app, agent] = [await launch([], stored.dataDir), await agentOf(mockOf([], { token: SECRET }).fetch)]
  const earlier = (await app.fetch('/api/v1/feed')).text().catch(() => 'cut')
  expect((await app.connect({ url: agent.url, token: 'wrong' })).headers.get('set-cookie')).toBeNull()
  expect((await app.connect({ url: (await agentOf()).url })).headers.get('set-cookie')).toBeNull()
  expect(await app.statuses()).toEqual([200])

  const cookie = (await app.connect({ url: agent.url, token: SECRET })).headers.get('set-cookie').split(';')[0]
  expect([await app.statuses(), await app.statuses({ cookie }), await earlier]).toEqual([[401], [200], 'cut'])
  expect(cookie).not.toContain(stored.token)
})

test('a credential follows no redirect, and goes to no other backend', async () => {
  const other = await agentOf()
  const agent = await agentOf(() => Response.redirect(`${other.url}/api/agents`, 307))
  const app = await launch([agent.url, ...HEADER])
  await expect(app.page.client.request('GET', '/backend/agents')).rejects.toThrow(/follows no redirect/)
  expect(other.requests).toEqual([])
  await app.connect({ url: other.url })
  expect(new Set(other.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]))
})

test("a credential that the server repeats reaches no page, file or error, and every file is its owner's alone", async () => {
  const mock = mockOf([
    { calls: [{ name: 'shell', args: { cmd: 'env' }, result: `TOKEN=${SECRET}` }] },
    { text: [`It is ${SECRET}.`] },
  ])
  let refuses = false
  const agent = await agentOf((it) =>
    refuses ? Response.json({ message: `bad ${it.headers.get('authorization')}` }, { status: 403 }) : mock.fetch(it),
  )
  const app = await launch([agent.url, ...HEADER])
  const chat = await app.page.start()
  expect(outline(await chat.ended())).toBe('shell:ok => final "It is [hidden]."')
  refuses = true
  await chat.send('Again')
  expect((await chat.ended(2)).end.message).toContain('bad Bearer [hidden]')
  await eventually(() => expect(readFileSync(join(app.dataDir, 'audit.jsonl'), 'utf8')).toContain('http_403'))

  const paths = ['.', ...readdirSync(app.dataDir, { recursive: true })].map((name) => join(app.dataDir, name))
  expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([])
  expect(paths.filter((path) => statSync(path).isFile() && readFileSync(path).includes(SECRET))).toEqual([])
  expect(app.stderr()).not.toContain(SECRET)
})

test('no id names a file outside the data folder', async () => {
  const app = await launch()
  const chat = await app.page.start()
  await chat.stop()
  writeFileSync(
    join(app.dataDir, 'outside.jsonl'),
    readFileSync(join(app.dataDir, 'conversations', `${chat.id}.jsonl`)),
  )
  expect((await app.get('/api/v1/conversations/..%2Foutside/entries')).statusCode).toBe(404)
})

test('it forwards nothing, and no response can be framed or run a foreign script', async () => {
  const [app, agent] = [await launch(), await agentOf()]
  expect([(await app.get(`${agent.url}/api/agents`)).statusCode, agent.requests]).toEqual([403, []])
  for (const path of ROUTES) {
    expect((await app.get(path)).headers).toMatchObject({
      'x-frame-options': 'DENY',
      'x-content-type-options': 'nosniff',
    })
    expect((await app.get(path)).headers['content-security-policy']).toMatch(
      /^default-src 'self';(?!.*unsafe).*frame-ancestors 'none'/,
    )
  }
})

test('a data folder that cannot be written is a warning, and the chat goes on', async () => {
  const file = join(scratch(), 'a-file')
  writeFileSync(file, '')
  const app = await launch([(await agentOf()).url], join(file, 'data'))
  const chat = await app.page.start()
  expect(outline(await chat.ended())).toBe('=> final "A"')
  expect(await chat.until((last) => last.notes[0]?.text)).toMatch(/cannot be saved \(ENOTDIR/)
  expect(app.stderr()).toMatch(/warning: .* cannot be written/)
})

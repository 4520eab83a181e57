import { once } from 'node:events'
import { chmodSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { writeRedirectFile } from '../../src/launcher/open-browser'
import { mockOf } from '../mock/client'
import { eventually, pageOf } from '../support/engine'
import { assetPath, serve, startUpshot } from '../support/launcher'
import { outline } from '../support/outline'

const SECRET = 'open-sesame-1234'
const HEADER = ['--header', `Authorization: Bearer ${SECRET}`]
const ROUTES = ['/api/v1/host', '/api/v1/feed', '/api/v1/conversations', '/api/v1/audit/export.csv']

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

test.each([[[]], [['demo']], [['--host', '0.0.0.0']]])(
  'started with %j, only a bearer token opens the API',
  async (args) => {
    const app = await launch(args)
    const { port } = new URL(app.address)
    const bearer = { authorization: `Bearer ${app.token}` }
    for (const headers of [
      {},
      { cookie: `upshot-${port}=${app.token}` },
      { authorization: 'Bearer ' },
      { authorization: `Bearer ${app.token}x` },
    ]) {
      expect(await app.statuses(headers)).toEqual([401])
    }
    expect((await app.get(`/api/v1/conversations?token=${app.token}`)).statusCode).toBe(401)
    expect(await app.statuses(bearer)).toEqual([200])
    expect(await app.statuses({ ...bearer, origin: 'http://evil.test' })).toEqual([403])
    expect(await app.statuses({ ...bearer, host: `evil.test:${port}` })).toEqual([403])
    const { statusCode, headers } = await app.get(`/?token=${app.token}`)
    expect([statusCode, headers['set-cookie']]).toEqual([200, undefined])
  },
)

test('the token outlasts a restart, so that open tabs come back', async () => {
  const first = await launch()
  await first.stop()
  expect((await launch([], first.dataDir)).token).toBe(first.token)
})

test.each([
  ['was once sent in a cookie', 'a'.repeat(32), 0o600],
  ['others can read', 'a'.repeat(43), 0o644],
])('a stored token that %s is replaced', async (_, token, mode) => {
  const folder = scratch()
  writeFileSync(join(folder, 'token'), token)
  chmodSync(join(folder, 'token'), mode)
  const app = await launch([], folder)
  expect(await app.statuses({ authorization: `Bearer ${token}` })).toEqual([401])
  expect(statSync(join(folder, 'token')).mode & 0o077).toBe(0)
})

test('the browser is opened through a file that only its owner can read', () => {
  const file = writeRedirectFile('http://127.0.0.1:1/?token=sesame')
  onTestFinished(() => rmSync(dirname(file), { recursive: true }))
  expect([file.includes('sesame'), statSync(file).mode & 0o077, statSync(dirname(file)).mode & 0o077]).toEqual([
    false,
    0,
    0,
  ])
  expect(readFileSync(file, 'utf8')).toContain('url=http://127.0.0.1:1/?token=sesame')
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
  expect(await outcome).toContain(`process ${process.pid} to end`)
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
  expect((await app.fetch('/api/v1/conversations/..%2Foutside/entries')).status).toBe(404)
})

test('it forwards nothing, and no response can be framed or run a foreign script', async () => {
  const [app, agent] = [await launch(), await agentOf()]
  expect([(await app.get(`${agent.url}/api/agents`)).statusCode, agent.requests]).toEqual([403, []])
  for (const path of ['/', assetPath(), ...ROUTES]) {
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

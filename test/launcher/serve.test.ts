import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { mockOf, never } from '../mock/client'
import { eventually } from '../support/engine'
import { assetPath, runUpshot, serve, startUpshot } from '../support/launcher'

const dataDir = mkdtempSync(join(tmpdir(), 'upshot-'))
let agent
let launcher

const start = () =>
  startUpshot([agent.url, '--port', '0', '--data-dir', dataDir, '--header', 'Authorization: Bearer sesame'])

beforeAll(async () => {
  agent = await serve(mockOf([{ text: ['Half', never] }], { token: 'sesame' }).fetch)
  launcher = await start()
})

afterAll(async () => {
  await launcher.stop()
  agent.stop()
  rmSync(dataDir, { recursive: true })
})

/** `fetch` would not let these headers be set. */
async function statusOf(method, path, headers) {
  const { hostname, port } = new URL(launcher.url)
  const named = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, value.replace('PORT', port)]))
  const [response] = await once(
    request({ hostname, port, method, path, headers: { authorization: `Bearer ${launcher.token}`, ...named } }).end(),
    'response',
  )
  response.destroy()
  return response.statusCode
}

const ROUTES = [
  ['GET', '/'],
  ['GET', assetPath()],
  ['GET', '/api/v1/feed'],
  ['GET', '/api/v1/conversations'],
  ['POST', '/api/v1/conversations/x/stop'],
]

test.each([
  ['no origin', {}, true],
  ['its own origin', { origin: 'http://127.0.0.1:PORT', 'sec-fetch-site': 'same-origin' }, true],
  ['localhost', { host: 'localhost:PORT', origin: 'http://localhost:PORT' }, true],
  ['a rebound name', { host: 'evil.test:PORT', origin: 'http://evil.test:PORT' }, false],
  ['a name that starts like loopback', { host: '127.0.0.1.evil.test:PORT' }, false],
  ['another site', { origin: 'http://evil.test' }, false],
  ['another port', { origin: 'http://127.0.0.1:1' }, false],
  ['an opaque origin', { origin: 'null' }, false],
  ["another site's image or script", { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'image' }, false],
  ["another port's frame", { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'iframe' }, false],
])('every route judges %s alike', async (_, headers, allowed) => {
  const statuses = await Promise.all(ROUTES.map(([method, path]) => statusOf(method, path, headers)))
  expect(statuses).toEqual(allowed ? [200, 200, 200, 200, 404] : ROUTES.map(() => 403))
})

test('a link from another site opens the page, but no route of the engine', async () => {
  const link = { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }
  expect([await statusOf('GET', '/c/x', link), await statusOf('GET', '/api/v1/conversations', link)]).toEqual([
    200, 403,
  ])
})

test('no path leaves the built page', async () => {
  expect(await statusOf('GET', '/assets/../../launcher/upshot.js', {})).toBe(404)
})

test('it listens on loopback, and sends its backend nothing but reads by itself', () => {
  expect([new URL(launcher.url).hostname, agent.requests.filter(({ method }) => method !== 'GET')]).toEqual([
    '127.0.0.1',
    [],
  ])
})

test('a second launcher on the same folder points to the first, and one that was killed is no obstacle', async () => {
  const second = await runUpshot(['demo', '--port', '0', '--data-dir', dataDir])
  expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining(`${launcher.url}/demo`) })
  await launcher.stop('SIGKILL')
  launcher = await start()
})

test('a run goes on with no reader, and Ctrl+C ends it in a private log that upshot read can read', async () => {
  const body = JSON.stringify({ text: 'Go.', agent: 'dev-team', cwd: '/srv/shop' })
  const { id } = await (await launcher.fetch('/api/v1/conversations', { method: 'POST', body })).json()
  const file = join(dataDir, 'conversations', `${id}.jsonl`)
  await eventually(() => expect(readFileSync(file, 'utf8')).toContain('"delta":"Half"'))
  await launcher.stop('SIGINT')
  expect(launcher.stderr()).toContain('Ending 1 live run.')
  const { stdout } = await runUpshot(['read', '--json', file])
  expect(JSON.parse(stdout)).toMatchObject({
    session_id: id,
    cwd: '/srv/shop',
    error_type: 'cancelled',
    response: 'Half',
  })
  expect(readFileSync(file, 'utf8')).not.toContain('sesame')
  expect(statSync(file).mode & 0o077).toBe(0)
  launcher = await start()
  expect(await (await launcher.fetch('/api/v1/conversations')).json()).toMatchObject([{ id, title: 'Go.' }])
})

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { teamRoutes } from '../../src/team/routes/team-routes'
import { ACP_AGENT } from '../support/acp'
import { pageOf, startEngine } from '../support/engine'
import { runUpshot } from '../support/launcher'
import { scratchFolder } from '../support/scratch-folder'
import { scripted } from '../support/scripted'
import { OTHER, OWNER, PROXY_SECRET, startTeam } from '../support/team'
import { EXPECTED } from '../support/team-routes'

// test/team/suite.ts sends each of them.
test('every route is in the list that is tried with another person’s ids', () => {
  const served = [...startEngine(scripted().fetch).engine.routes, ...teamRoutes({ config: {}, storage: {} }).routes]
  const names = served
    .filter(({ method }) => method !== 'ALL')
    .map(({ method, path }) => `${method} ${path.replace('/api/v1', '')}`)
  expect(new Set(EXPECTED.map(([route]) => route))).toEqual(new Set(names))
})

const PROXY = 'proxy = { header = "X-Email", secret = "long-enough-secret" }'

test.each([
  ['', 'has no [team] table'],
  ['[team]\nallow = ["*@example.com"]', 'either "oidc" or "proxy"'],
  [`[team]\n${PROXY}`, 'needs "allow"'],
  [`[team]\n${PROXY}\nallow = ["example.com"]`, ':3: "allow" must be a list of email addresses'],
  ['[team]\nallow = ["a@b.c"]\nproxy = { header = "X-Email", secret = "${NOT_SET}" }', 'NOT_SET is not set'],
  ['[team]\nallow = ["a@b.c"]\noidc = { issuer = "http://id.example.com", client_id = "a" }', 'starting with https://'],
  [`[team]\n${PROXY}\nallow = ["a@b.c"]\n[[backends]]\nname = "kimi"\nacp = "kimi acp"`, "could read everyone's data"],
])('it refuses to start with %j', async (text, message) => {
  const cwd = scratchFolder()
  writeFileSync(join(cwd, 'c.toml'), text)
  expect(await runUpshot(['serve', '--config', 'c.toml', '--data-dir', cwd], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  })
})

test('only the proxy can say who is asking, and only the page can ask', async () => {
  const app = await startTeam(scripted(), onTestFinished)
  const good = { 'x-forwarded-email': OWNER.toUpperCase(), 'upshot-proxy-secret': PROXY_SECRET }
  const statusWith = async (changes) =>
    (await fetch(`${app.url}/api/v1/me`, { headers: { ...good, ...changes } })).status
  const cases = [
    [{}, 200],
    [{ 'upshot-proxy-secret': 'wrong' }, 401],
    [
      { 'upshot-proxy-secret': '', 'upshot-replica-secret': '', 'upshot-identity': JSON.stringify({ email: OWNER }) },
      401,
    ],
    [{ 'x-forwarded-email': `admin@example.com, ${OWNER}` }, 401],
    [{ 'x-forwarded-email': 'owner@example.com.test' }, 403],
    [{ 'upshot-person': 'other@example.com' }, 401],
    [{ origin: 'https://elsewhere.test' }, 403],
  ]
  for (const [changes, status] of cases) expect([changes, await statusWith(changes)]).toEqual([changes, status])
  for (const path of ['/healthz', '/readyz']) expect((await fetch(app.url + path)).status).toBe(200)
})

test('an isolated agent is started for each person, and its folder is not taken for one of the server’s', async () => {
  const cwd = scratchFolder()
  const acp = `echo "$UPSHOT_PERSON:$PROXY_SECRET" >> "$OUT"; exec ${ACP_AGENT}`
  const app = await startTeam(scripted(), onTestFinished, { backend: { acp, isolated: true, cwd } })
  for (const person of [OWNER, OTHER].map((email) => app.as(email))) {
    const chat = await pageOf(person.send).start('Log me in.', { cwd: app.dataDir })
    await chat.reply(await chat.asked(), { decision: 'approve', content: { password: 'abc' } })
    expect((await chat.ended()).end.kind).toBe('done')
    expect(await person.request('GET', '/conversations')).toMatchObject([{ id: chat.id, cwd }])
    for (const path of ['/project', '/project/folders?q=/', '/project/files', `/conversations/${chat.id}/changes`])
      expect(await (await person.call('GET', path)).json()).toMatchObject({ code: 'no_folders' })
    expect((await person.call('GET', '/backend/logins')).status).toBe(403)
    expect(await person.request('GET', '/backends')).toHaveLength(1)
    const { isLocal, can } = await person.request('GET', '/backend')
    expect([isLocal, can.chooseFolder]).toEqual([undefined, false])
  }
  expect(app.hooked()).toBe(`${OWNER}:\n${OTHER}:\n`)
})

import { describe, expect, onTestFinished, test } from 'vitest'
import { eventually, pageOf } from '../support/engine'
import { scripted } from '../support/scripted'
import { ADMIN, OTHER, OWNER, startTeam } from '../support/team'
import { EXPECTED } from '../support/team-routes'

const WORDS = /confidential/i
const FILE = { name: 'a.txt', mediaType: 'text/plain', data: btoa('confidential file') }
const TURNS = {
  'A confidential plan': [{ text: 'A confidential answer from München.' }],
  Ask: [{ calls: [{ name: 'shell', args: { cmd: 'ls confidential' }, approval: true }] }, { text: 'Listed.' }],
}

/** What a team server must do on any storage. `settings` gives the part of `[team]` that chooses the storage. */
export function testTeamServer(settings) {
  async function start({ team, protocol, ...rest } = {}) {
    const app = await startTeam(scripted(TURNS, protocol), onTestFinished, {
      ...rest,
      team: { ...(await settings()), ...team },
    })
    const [owner, other, admin] = [OWNER, OTHER, ADMIN].map((email) => ({
      ...app.as(email),
      ...pageOf(app.as(email).send),
    }))
    const chat = await owner.start('A confidential plan', { agent: 'dev-team', files: [FILE], cwd: '/' })
    await chat.ended()
    await eventually(async () => expect((await owner.request('GET', '/audit/insights')).recorded).toBe(1))
    return { app, owner, other, admin, chat }
  }

  test('no route gives or changes anything of another person’s', async () => {
    const { app, owner, other, chat } = await start()
    await chat.send('Ask')
    await chat.reply(await chat.asked(), { decision: 'approve', remember: 'always' })
    await chat.ended(2)
    await owner.request('DELETE', '/rules?rule=shell(ls+confidential)')
    await chat.send('Ask')
    const ask = await chat.asked()
    await owner.request('POST', `/conversations/${chat.id}/queue`, { text: 'confidential too', key: 'key' })
    const token = await owner.request('POST', '/me/tokens', { name: 'confidential token' })
    const ids = {
      id: chat.id,
      share: chat.id,
      ask: ask.id,
      key: 'key',
      hook: 'Stop-1',
      file: chat.exchanges()[0].prompt.files[0].id,
      token: token.id,
      email: OWNER,
    }
    const query = new URLSearchParams({
      conversation: chat.id,
      open: chat.id,
      q: 'confidential',
      person: OWNER,
      rule: 'shell',
    })
    const body = {
      text: 'a',
      key: 'key',
      title: 't',
      name: 'n',
      decision: 'approve',
      exchange: 1,
      days: 1,
      id: 'shared',
      agent: 'dev-team',
    }
    const before = app.server.requests.length

    for (const [route, status] of EXPECTED) {
      const [method, pattern] = route.split(' ')
      const path = `${pattern.replace(/:(\w+)\??/g, (_, name) => encodeURIComponent(ids[name]))}?${query}`
      const response = await other.call(method, path, method === 'GET' ? undefined : body)
      let text = ''
      for await (const piece of response.body.pipeThrough(new TextDecoderStream()))
        if ((text += piece).includes('"problem"')) break
      expect([route, response.status, WORDS.test(text) || text.includes(OWNER)]).toEqual([route, status, false])
      expect([route, (await fetch(`${app.url}/api/v1${path}`, { method })).status]).toEqual([route, 401])
    }
    const aboutSession = app.server.requests
      .slice(before)
      .filter(({ method, url }) => method !== 'GET' && url.includes(chat.id))
    expect(aboutSession).toEqual([])
    expect(await owner.request('GET', '/conversations')).toMatchObject([
      { title: 'A confidential plan', queue: [{ key: 'key' }] },
    ])
    expect(chat.exchanges().at(-1).asks).toEqual([ask])
    expect(app.stderr()).not.toMatch(/confidential|example\.com/)
    for (const line of app.stderr().trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('event')
  })

  test.each(['docker-agent', 'ag-ui'])('an import on %s goes on in a session of its own', async (protocol) => {
    const { app, owner, other, chat } = await start({ protocol })
    const { id } = await (
      await other.call('POST', '/imports', await (await owner.call('GET', `/conversations/${chat.id}/log`)).text())
    ).json()
    const imported = other.open(id)
    await imported.ended()
    await imported.send('a')
    const { rootId, end } = await imported.ended(2)
    expect([end.kind, rootId === chat.exchanges()[0].rootId]).toEqual(['done', false])
    expect(app.server.requests.filter(({ method, url }) => method === 'POST' && url.includes(chat.id))).toHaveLength(
      protocol === 'ag-ui' ? 0 : 1,
    )
  })

  test('search finds the owner’s words by their start, whatever their accents', async () => {
    const { owner, chat } = await start()
    const hitsFor = async (q) => (await owner.request('GET', `/search?q=${q}`)).hits
    await eventually(async () =>
      expect(await hitsFor('munch+confidential')).toMatchObject([{ id: chat.id, place: 'answer' }]),
    )
    await owner.request('PATCH', `/conversations/${chat.id}`, { title: 'Renamed' })
    expect(await hitsFor('renamed+munchen')).toHaveLength(1)
    expect(await hitsFor('munchen+oslo')).toEqual([])
  })

  test('a shared conversation can be read until it is taken back, without its queue', async () => {
    const { owner, other, chat } = await start()
    await chat.send('Ask')
    await owner.request('POST', `/conversations/${chat.id}/queue`, { text: 'Unsent', files: [FILE] })
    const { id } = await owner.request('PUT', `/conversations/${chat.id}/share`)
    const shared = await other.request('GET', `/shared/${id}`)
    expect(shared).toMatchObject({ owner: OWNER, title: 'A confidential plan' })
    expect(JSON.stringify(shared)).not.toContain('Unsent')
    const [{ queue }] = await owner.request('GET', '/conversations')
    expect(await other.request('GET', `/shared/${id}/files/${chat.exchanges()[0].prompt.files[0].id}`)).toEqual({
      data: FILE.data,
    })
    expect((await other.call('GET', `/shared/${id}/files/${queue[0].files[0].id}`)).status).toBe(404)
    await owner.request('DELETE', `/conversations/${chat.id}/share`)
    expect((await other.call('GET', `/shared/${id}`)).status).toBe(404)
  })

  test('the backend, the hooks and the audit are told who is asking, and a hook ignores their folder', async () => {
    const hooks = [{ event: 'Stop', command: '{ cat; pwd; echo "secret=$PROXY_SECRET"; } > "$OUT"' }]
    const { app, admin } = await start({ hooks, backend: { person_header: 'X-User' } })
    const [payload, folder] = await eventually(() =>
      app
        .hooked()
        .match(/(.*)\n(.*)\nsecret=\n/)
        .slice(1),
    )
    expect([JSON.parse(payload), folder]).toMatchObject([{ person: OWNER, cwd: app.folder }, app.folder])
    expect(new Set(app.server.requests.map(({ headers }) => headers['x-user']))).toEqual(new Set([OWNER]))
    expect(await admin.request('GET', '/team/audit/insights')).toMatchObject({
      people: [{ person: OWNER, exchanges: 1 }],
      list: { rows: [{ person: OWNER, prompt: 'A confidential plan' }] },
    })
    expect((await admin.request('GET', `/team/audit/insights?person=${OTHER}`)).totals.exchanges).toBe(0)
    expect((await admin.call('PUT', '/backend', { url: app.server.url })).status).toBe(403)
  })

  describe('a token', () => {
    const feedOf = async (script) =>
      (await script.call('GET', '/feed')).body.pipeTo(new WritableStream()).catch(() => {})

    test('acts as its owner until it is revoked, which also ends its feed', async () => {
      const { app, owner } = await start()
      const { id, token } = await owner.request('POST', '/me/tokens', { name: 'CI' })
      const script = app.as(token)
      const ended = feedOf(script)
      expect(await script.request('GET', '/conversations')).toHaveLength(1)
      expect((await script.call('POST', '/me/tokens', { name: 'More' })).status).toBe(403)
      await owner.request('DELETE', `/me/tokens/${id}`)
      await ended
      expect((await script.call('GET', '/conversations')).status).toBe(401)
    })

    test('ends for good when its owner is taken out of allow', async () => {
      const { app, owner } = await start()
      const script = app.as((await owner.request('POST', '/me/tokens', { name: 'CI' })).token)
      const ended = feedOf(script)
      app.configure({ allow: [ADMIN] })
      await ended
      await eventually(async () => expect((await script.call('GET', '/me')).status).toBe(401))
      expect((await owner.call('GET', '/me')).status).toBe(403)
      app.configure()
      await eventually(() => owner.request('GET', '/me'))
      expect((await script.call('GET', '/me')).status).toBe(401)
    })
  })

  test('each limit is refused with its figure', async () => {
    const { owner, other, chat } = await start({
      team: { limits: { runs: 1, requests_per_minute: 100, storage_mb: 0.1 } },
    })
    await expect(owner.request('POST', '/conversations', { text: 'x'.repeat(120_000) })).rejects.toThrow(
      'You can store 0.1 MB',
    )
    await chat.send('Ask')
    await expect(owner.request('POST', '/conversations', { text: 'a' })).rejects.toThrow('You can have 1 run at once')
    await (await other.start('a')).ended()
    await eventually(() =>
      expect(Promise.all(Array.from({ length: 20 }, () => owner.request('GET', '/host')))).rejects.toThrow(
        '100 requests a minute',
      ),
    )
    await chat.stop()
  })

  test('an admin sets a retention period, and erases a person', async () => {
    const { owner, admin, chat } = await start()
    const log = await (await owner.call('GET', `/conversations/${chat.id}/log`)).text()
    const { id: old } = await (
      await owner.call('POST', '/imports', log.replace(/"updatedAt":\d+/, '"updatedAt":1'))
    ).json()
    await admin.request('PUT', '/team/retention', { days: 30 })
    await eventually(async () =>
      expect((await owner.request('GET', '/conversations')).filter((it) => it.deleted)).toMatchObject([{ id: old }]),
    )

    const { id: share } = await owner.request('PUT', `/conversations/${chat.id}/share`)
    await admin.request('DELETE', `/team/people/${OWNER}`)
    expect((await admin.request('GET', '/team/audit/insights')).recorded).toBe(0)
    expect((await admin.call('GET', `/shared/${share}`)).status).toBe(404)
    await eventually(async () => expect(await owner.request('GET', '/conversations')).toEqual([]))
    expect(await owner.request('GET', '/backend/conversations')).toEqual([])
  })
}

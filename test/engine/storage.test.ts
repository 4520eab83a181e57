import { describe, expect, test } from 'vitest'
import { createMemoryStore } from '../../src/engine/storage/memory-store'
import { logPath } from '../../src/engine/storage/paths'
import { mockOf, never, openSession, sessionAt } from '../mock/client'
import { eventually, startEngine } from '../support/engine'
import { gate } from '../support/gate'
import { outline } from '../support/outline'
import { R, replayAgent, sse } from '../support/wire'

const TURNS = [{ text: 'Looking.', calls: [{ name: 'read_file', args: {}, result: 'x' }] }, { text: 'A' }]
const OUTLINE = '"Looking." read_file:ok => final "A"'

async function finished(mock = mockOf(TURNS)) {
  const app = startEngine(mock.fetch)
  const chat = await app.start()
  await chat.ended()
  return {
    mock,
    app,
    chat,
    id: chat.id,
    restart: (options = {}) => startEngine(mock.fetch, { files: app.files, ...options }),
  }
}

describe('a log', () => {
  test('opens after a restart as it was, under its latest title', async () => {
    const { app, chat, id, restart } = await finished()
    await app.client.request('PATCH', `/conversations/${id}`, { title: 'Renamed' })
    const again = restart()
    expect(await again.open(id).ended()).toEqual(chat.exchanges()[0])
    expect(await again.client.request('GET', '/conversations')).toMatchObject([
      { id, title: 'Renamed', agent: 'dev-team' },
    ])
  })

  test('that was left open is closed as interrupted, after its torn line', async () => {
    const app = startEngine(mockOf([{ text: ['Half', never] }]).fetch)
    const chat = await app.start()
    await chat.until((last) => last?.tally.texts)
    const files = new Map([[logPath(chat.id), `${app.log(chat.id)}{"at":1,"ty`]])
    for (const _ of ['first start', 'second start']) {
      const exchange = await startEngine(mockOf([]).fetch, { files }).open(chat.id).ended()
      expect(outline(exchange)).toBe('=> interrupted "Half"')
      expect(exchange.notes).toMatchObject([{ text: expect.stringMatching(/^Line \d+ .* damaged/) }])
    }
    expect(files.get(logPath(chat.id)).match(/"type":"end"/g)).toHaveLength(1)
    expect(files.get(logPath(chat.id)).split('\n')).toContain('{"at":1,"ty')
  })

  test('of a newer format is refused, untouched', async () => {
    const { app, id, restart } = await finished()
    const newer = app.log(id).replace(/"version":\d+/, '"version":99')
    app.files.set(logPath(id), newer)
    const { chat } = restart().open(id)
    await eventually(() => expect(chat.getState().problem?.message).toMatch(/format 99.*Update Upshot/))
    expect(app.log(id)).toBe(newer)
  })

  test('that cannot be written gives a warning, and is completed when it can', async () => {
    const files = new Map()
    const memory = createMemoryStore(files)
    let full = true
    const store = {
      ...memory,
      append: (...args) => (full ? Promise.reject(new Error('no space left')) : memory.append(...args)),
    }
    const mock = mockOf(TURNS)
    const chat = await startEngine(mock.fetch, { store }).start()
    await chat.ended()
    expect(await chat.until((last) => last.notes[0]?.text)).toMatch(/cannot be saved \(no space left\)/)
    full = false
    await chat.send('Go.')
    await chat.ended(2)
    const again = startEngine(mock.fetch, { files }).open(chat.id)
    await again.ended(2)
    expect(again.exchanges().map(outline)).toEqual([OUTLINE, OUTLINE])
  })

  test('is synced when an ask opens and when its exchange ends', async () => {
    const files = new Map()
    const synced = []
    const sync = async (path) => {
      if (path.startsWith('conversations/')) synced.push(files.get(path))
    }
    const mock = mockOf([{ calls: [{ name: 'shell', args: {}, approval: true }] }, { text: 'A' }])
    const chat = await startEngine(mock.fetch, { store: { ...createMemoryStore(files), sync } }).start()
    await eventually(() => expect(synced.at(-1)).toContain('"type":"ask"'))
    await chat.reply(await chat.asked(), { decision: 'approve' })
    await eventually(() => expect(synced.at(-1)).toContain('"type":"end"'))
  })

  test('is not shared with a new session that the agent has given the same id', async () => {
    const app = startEngine(replayAgent({ id: '1', runs: [sse(R.says('A')), sse(R.says('B')), sse(R.says('C'))] }))
    const first = await app.start()
    await first.ended()
    const second = await app.start()
    await second.ended()
    await expect(first.send('Go.')).rejects.toThrow(/no longer has this conversation's session/)
    await app.client.request('DELETE', `/conversations/${second.id}`)
    const third = await app.start()
    await third.ended()
    expect([first, third].map((chat) => chat.exchanges().length)).toEqual([1, 1])
    expect(new Set([first.id, second.id, third.id]).size).toBe(3)
  })

  test("is never named by a server's id that could be a path", async () => {
    const app = startEngine(replayAgent({ id: '../../x', runs: [sse(R.says('A'))] }))
    await (await app.start()).ended()
    expect(
      [...app.files.keys()].filter((path) => !/^(conversations\/\w+\.jsonl|parts\/\w+\/frames\/[\w.]+)$/.test(path)),
    ).toEqual([])
    expect(app.files.size).toBe(2)
  })
})

describe("the server's own sessions", () => {
  test('are listed, open from history, and can be carried on', async () => {
    const mock = mockOf(TURNS)
    const session = await openSession(mock, { title: 'From the terminal' })
    await (await session.post()).text()
    const app = startEngine(mock.fetch)
    expect(await app.client.request('GET', '/backend/conversations')).toMatchObject([
      { id: session.id, title: 'From the terminal' },
    ])
    const chat = app.open(session.id)
    expect(outline(await chat.ended())).toBe(OUTLINE)
    await app.client.request('POST', `/conversations/${session.id}/prompts`, { text: 'Go.', agent: 'assistant' })
    await chat.ended(2)
    expect(chat.exchanges().map(outline)).toEqual([OUTLINE, OUTLINE])
  })

  test('gain what another client added, once, on opening and before a prompt', async () => {
    const { mock, app, id } = await finished()
    const other = async (prompt) => (await sessionAt(mock, id).post(prompt)).text()
    await other('Go.')
    const [chat, twin] = [app.open(id), app.open(id)]
    await Promise.all([chat.ended(2), twin.ended(2)])
    await other('Elsewhere')
    await chat.send('Here')
    await chat.ended(4)
    expect(chat.exchanges().map(({ prompt }) => prompt.text)).toEqual(['Go.', 'Go.', 'Elsewhere', 'Here'])
  })

  test('show that another client is running them, and gain its exchange when it ends', async () => {
    const rest = gate()
    const mock = mockOf([{ text: ['A', rest.hold] }])
    const session = await openSession(mock)
    const run = (await session.post()).text()
    const chat = startEngine(mock.fetch).open(session.id)
    await eventually(() => expect(chat.chat.getState().running).toEqual({ [session.id]: 'elsewhere' }))
    rest.open()
    await run
    expect(outline(await chat.ended())).toBe('=> final "A"')
    await eventually(() => expect(chat.chat.getState().running).toEqual({}))
  })

  test('say so when what another client added comes too late to be shown', async () => {
    const { mock, app, id } = await finished()
    await (await sessionAt(mock, id).post('Elsewhere')).text()
    const [asked, slow] = [gate(), gate()]
    const agent = async (request) => (
      request.url.endsWith(id) && (asked.open(), await slow.hold()), mock.fetch(request)
    )
    const again = startEngine(agent, { files: app.files })
    const sending = again.client.request('POST', `/conversations/${id}/prompts`, { text: 'Here' })
    await asked.hold()
    await Promise.all([again.client.request('POST', `/conversations/${id}/stop`), sending])
    slow.open()
    expect(await again.open(id).until((last) => last?.notes[0]?.text)).toMatch(/Another client added to this session/)
    expect(again.sent('/agent/')).toEqual([])
  })

  test('go on under a new address, but not on another server', async () => {
    const { app, id, restart } = await finished()
    const stranger = startEngine(mockOf(TURNS).fetch, { files: new Map(app.files), url: 'http://other.test' })
    await expect(stranger.open(id).send('Go.')).rejects.toThrow(/is with http:\/\/agent.test. Connect to it/)
    const moved = restart({ url: 'http://moved.test' }).open(id)
    await moved.send('Go.')
    expect(outline(await moved.ended(2))).toBe(OUTLINE)
  })
})

describe('the feed', () => {
  async function firstEvents(app, id, lastEventId) {
    const reader = (await app.client.openFeed([id], lastEventId)).body.getReader()
    let text = ''
    while (!text.includes('"type":"events"')) text += new TextDecoder().decode((await reader.read()).value)
    await reader.cancel()
    return { eventId: /^id: (.*)/m.exec(text)[1], ...JSON.parse(/^data: (\{"type":"events".*)/m.exec(text)[1]) }
  }

  test('resumes from Last-Event-ID, also after a restart, and gives an unknown id a snapshot', async () => {
    const { app, chat, id, restart } = await finished()
    const { eventId, to } = await firstEvents(app, id, '')
    await chat.send('Second')
    await chat.ended(2)
    for (const engine of [app, restart()]) {
      const resumed = await firstEvents(engine, id, eventId)
      expect([resumed.from, resumed.events[0].text]).toEqual([to, 'Second'])
    }
    for (const unknown of [`${id}:99999`, 'nonsense']) expect((await firstEvents(app, id, unknown)).from).toBe(0)
  })

  test('is live again when a conversation that it could not open comes back', async () => {
    const { app, id } = await finished()
    await app.client.request('DELETE', `/conversations/${id}`)
    const tab = app.open(id)
    await eventually(() => expect(tab.chat.getState().problem).toBeDefined())
    await app.client.request('POST', `/conversations/${id}/restore`)
    expect(outline(await tab.ended())).toBe(OUTLINE)
  })

  test("does not fetch the backend's history again when it reconnects", async () => {
    const { app, id, chat } = await finished()
    const { eventId } = await firstEvents(app, id, '')
    await chat.send('Second')
    await chat.ended(2)
    const before = app.sent(`GET /api/sessions/${id}`).length
    for (const _ of [1, 2]) await firstEvents(app, id, eventId)
    expect(app.sent(`GET /api/sessions/${id}`)).toHaveLength(before)
  })

  test('carries nothing that has not been written', async () => {
    const [word, disk, writing] = [gate(), gate(), gate()]
    const memory = createMemoryStore()
    async function append(id, text) {
      if (text.includes('Unwritten')) await (writing.open(), disk.hold())
      return memory.append(id, text)
    }
    const app = startEngine(mockOf([{ text: [word.hold, 'Unwritten'] }]).fetch, { store: { ...memory, append } })
    const chat = await app.start()
    word.open()
    await writing.hold()
    expect(JSON.stringify(await firstEvents(app, chat.id, ''))).not.toContain('Unwritten')
    disk.open()
    expect(outline(await chat.ended())).toBe('=> final "Unwritten"')
  })

  test('merges a burst of deltas, and keeps every frame', async () => {
    const app = startEngine(replayAgent({ runs: [sse(R.open(), Array(500).fill(R.text('x')), R.finish('stop'))] }))
    const chat = await app.start()
    await chat.ended()
    const { entries } = await app.client.request('GET', `/conversations/${chat.id}/entries`)
    expect(['frame', 'text'].map((type) => entries.filter((entry) => entry.type === type).length)).toEqual([505, 1])
  })
})

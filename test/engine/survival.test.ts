import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createFeedHub } from '../../src/chat/feed/hub'
import { FORMAT_VERSION } from '../../src/engine/storage/log-format'
import { createMemoryStore } from '../../src/engine/storage/memory-store'
import { logPath } from '../../src/engine/storage/paths'
import { LIMITS, MB } from '../../src/transcript/limits'
import { parseArguments } from '../../src/ui/tools/arguments'
import { mockOf, never } from '../mock/client'
import { eventually, startEngine } from '../support/engine'
import { gate } from '../support/gate'
import { outline, payloadsOf, read } from '../support/outline'
import { R, replayAgent, session, sse } from '../support/wire'

function fakeTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true, advanceTimeDelta: 5 })
  onTestFinished(() => vi.useRealTimers())
}

test('a prompt that is retried, at once or after a restart, is sent once', async () => {
  const mock = mockOf([{ text: 'A' }])
  const app = startEngine(mock.fetch)
  const begin = ({ client }) =>
    client.request('POST', '/conversations', { text: 'Go.', agent: 'dev-team', key: 'first' })
  const [{ id }, twin] = await Promise.all([begin(app), begin(app)])
  await app.open(id).ended()
  const goOn = ({ client }) => client.request('POST', `/conversations/${id}/prompts`, { text: 'More', key: 'second' })
  await Promise.all([goOn(app), goOn(app)])
  await goOn(app)
  await app.open(id).ended(2)
  const again = startEngine(mock.fetch, { files: app.files })
  await goOn(again)
  expect([twin.id, (await begin(again)).id, app.sent('/agent/').length, again.sent('POST').length]).toEqual([
    id,
    id,
    2,
    0,
  ])
})

describe('one feed for many tabs', () => {
  test('gives each its own conversation, every word once, wherever it joined', async () => {
    const [second, third] = [gate(), gate()]
    const app = startEngine(mockOf([{ text: ['one ', second.hold, 'two ', third.hold, 'three'] }]).fetch)
    const open = new Set()
    const hub = createFeedHub((ids, lastEventId, signal) => {
      open.add(signal)
      signal.addEventListener('abort', () => open.delete(signal))
      return app.client.openFeed(ids, lastEventId, signal)
    })
    const [a, b] = [await app.start(), await app.start()]
    const says = (tab, text) => tab.until((last) => last && outline(last).endsWith(`"${text}"`))
    const tabs = [app.open(a.id, hub), app.open(b.id, hub)]
    await says(tabs[0], 'one ')
    second.open()
    tabs.push(app.open(a.id, hub))
    await says(tabs[2], 'one two ')
    tabs.push(app.open(a.id, hub))
    third.open()
    for (const tab of tabs) expect(outline(await tab.ended())).toBe('=> final "one two three"')
    expect([open.size, ...tabs.map(({ chat }) => chat.getState().transcripts.size)]).toEqual([1, 1, 1, 1, 1])
  })

  test('replaces a connection that has gone silent, and says when it is refused', async () => {
    fakeTimers()
    const responses = [new Response(new ReadableStream()), new Response('', { status: 401 })]
    const messages = []
    onTestFinished(
      createFeedHub(() => (responses.length > 0 ? Promise.resolve(responses.shift()) : never()))({}, (message) =>
        messages.push(message),
      ),
    )
    await vi.advanceTimersByTimeAsync(14_000)
    expect(responses).toHaveLength(1)
    await vi.advanceTimersByTimeAsync(2000)
    expect(messages).toEqual([
      { type: 'lost', cause: 'unreachable' },
      { type: 'lost', cause: 'token' },
    ])
  })
})

test('a reader that has stalled holds up no run, and is owed one message', async () => {
  const go = gate()
  const app = startEngine(mockOf([{ text: [go.hold, ...Array(2000).fill('word ')] }]).fetch)
  const chat = await app.start()
  const reader = (await app.client.openFeed([chat.id], '')).body.getReader()
  const next = async () => new TextDecoder().decode((await reader.read()).value)
  for (let text = ''; !text.includes('"prompt"'); ) text = await next()
  go.open()
  await chat.ended()
  expect(await next()).toMatch(/"delta":"(word ){2000}".*"type":"end"/)
  await reader.cancel()
})

test('a conversation leaves memory once it is idle, and not while it is watched or running', async () => {
  fakeTimers()
  const memory = createMemoryStore()
  const store = { ...memory, readText: vi.fn((...args) => memory.readText(...args)) }
  const rest = gate()
  const app = startEngine(mockOf([{ text: ['A', rest.hold] }]).fetch, { store })
  const chat = await app.start()
  async function loadsAfterAWhile() {
    await vi.advanceTimersByTimeAsync(45_000)
    await app.client.request('PATCH', `/conversations/${chat.id}`, { title: 'T' })
    return store.readText.mock.calls.filter(([path, from]) => path === logPath(chat.id) && !from).length
  }
  chat.close()
  expect(await loadsAfterAWhile()).toBe(0)
  const watcher = app.open(chat.id)
  rest.open()
  await watcher.ended()
  expect(await loadsAfterAWhile()).toBe(0)
  watcher.close()
  expect(await loadsAfterAWhile()).toBe(1)
  expect(outline(await app.open(chat.id).ended())).toBe('=> final "A"')
})

test('a backend that takes longer to answer than a conversation may idle gets one run, audited once', async () => {
  fakeTimers()
  const mock = mockOf([{ text: 'A' }])
  const first = startEngine(mock.fetch)
  const { id, ended } = await first.start()
  await ended()
  await first.engine.close()
  const slow = gate()
  const agent = async (request) => (await slow.hold(), mock.fetch(request))
  const app = startEngine(agent, { files: first.files, protocol: null })
  const sending = app.client.request('POST', `/conversations/${id}/prompts`, { text: 'Go.' })
  await vi.advanceTimersByTimeAsync(36_000)
  slow.open()
  await sending
  expect(outline(await app.open(id).ended(2))).toBe('=> final "A"')
  await app.engine.close()
  expect([app.sent('/agent/').length, app.audited.length]).toEqual([1, 1])
})

const fixture = (version) => readFileSync(join(import.meta.dirname, `../fixtures/format-${version}.jsonl`), 'utf8')
const opened = (text) => startEngine(mockOf([]).fetch, { files: new Map([[logPath('stored'), text]]) })

describe.each(Array.from({ length: FORMAT_VERSION }, (_, at) => at + 1))(
  'a conversation stored in format %i',
  (version) => {
    test('opens whole, and is then in the current format', async () => {
      const app = opened(fixture(version))
      const chat = app.open('stored')
      await chat.ended(3)
      expect(chat.exchanges().map(outline)).toEqual([
        '"Asking." transfer_task:ok[shell:ok "Two files."] => final "There are two."',
        'shell:rejected => tool_rejected',
        '=> interrupted "Half"',
      ])
      expect(chat.exchanges()[0].hooks).toMatchObject([{ name: 'review', status: 'passed' }])
      expect(await app.client.request('GET', '/conversations')).toMatchObject([
        { id: 'stored', title: 'Files', cwd: '/srv/shop' },
      ])
      expect(app.log('stored')).toBe(fixture(FORMAT_VERSION))
    })

    test('gives a snapshot to a reader whose position damage has shifted', async () => {
      const text = fixture(version).replace('"delta":"Two files."', '"delta":')
      const reader = (await opened(text).client.openFeed(['stored'], 'stored:3')).body.getReader()
      let fed = ''
      while (!fed.includes('"type":"events"')) fed += new TextDecoder().decode((await reader.read()).value)
      await reader.cancel()
      expect(fed).toContain('"from":0')
    })

    test('is not salvaged if its damaged first line names a newer format', async () => {
      const text = `x${fixture(version).replace(`"version":${version}`, '"version":99')}`
      const app = opened(text)
      await expect(app.client.request('GET', '/conversations/stored/entries')).rejects.toThrow(/left as it is/)
      expect(app.log('stored')).toBe(text)
    })

    test('loses only a line that is damaged, even its first, and reports it', async () => {
      const lines = fixture(version).split('\n')
      for (const at of [0, lines.findIndex((line) => line.includes('"delta":"Two files."'))]) {
        const app = opened(lines.with(at, lines[at].slice(0, 20)).join('\n'))
        const chat = app.open('stored')
        const [, number] = /^Line (\d+) /.exec(await chat.until((last) => last?.notes[0]?.text))
        expect(app.log('stored').split('\n')[number - 1]).toBe(lines[at].slice(0, 20))
        expect(payloadsOf(chat.exchanges()).map(({ response }) => response)).toEqual(['There are two.', '', 'Half'])
        expect(await app.client.request('GET', '/conversations')).toMatchObject([{ title: 'Files' }])
      }
    })
  },
)

describe('past a limit', () => {
  const run = async (body) => (await startEngine(replayAgent({ runs: [body] })).start()).ended()
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)

  test('a frame that never ends fails the run, and the text before it is kept', async () => {
    const pieces = [`${sse(R.open(), R.text('So far'))}data: "`]
    const filler = new TextEncoder().encode('x'.repeat(MB))
    const exchange = await run(
      new ReadableStream({
        pull: (stream) => stream.enqueue(pieces.length > 0 ? new TextEncoder().encode(pieces.pop()) : filler),
      }),
    )
    expect(payloadsOf([exchange])).toMatchObject([
      { error_type: 'frame_too_large', error_message: expect.stringContaining('32 MB'), response: 'So far' },
    ])
  })

  test('a prompt is refused', async () => {
    const [app, text] = [startEngine(never), 'x'.repeat(LIMITS.requestMB * MB)]
    await expect(app.start(text)).rejects.toThrow(/larger than 16 MB/)
    const body = JSON.stringify({ text })
    for (const headers of [{}, { 'content-length': String(body.length) }])
      expect((await app.engineFetch('/api/v1/conversations', { method: 'POST', headers, body })).status).toBe(413)
  })

  test('JSON that is nested too deep costs its frame, or is shown as text', async () => {
    const exchange = await run(
      sse(
        R.open(),
        `data: {"type":"elicitation_request","schema":${nested(50_000)}}\n\n`,
        R.says(`${'['.repeat(500)}\\"`),
      ),
    )
    expect([exchange.end.kind, exchange.notes]).toMatchObject([
      'done',
      [{ text: expect.stringContaining('nested more than 128 deep') }],
    ])
    expect([parseArguments(`{"a":${nested(100)}}`), parseArguments(`{"a":${nested(50_000)}}`)]).toEqual([
      { a: expect.any(Array) },
      undefined,
    ])
  })

  test('sub-agents are no longer nested, and the answer stands', async () => {
    const levels = [R, ...Array.from({ length: LIMITS.sessionDepth + 1 }, (_, depth) => session(`S${depth}`, 'helper'))]
    const down = levels
      .slice(1)
      .map((level, depth) => [levels[depth].calls(`t${depth}`, 'transfer_task', { agent: 'helper' }), level.started])
    const [exchange] = (await read(sse(R.open(), down, levels.at(-1).says('Deep'), R.respond('t0'), R.says('A'))))
      .exchanges
    expect([outline(exchange), exchange.notes[0].text]).toEqual([
      expect.stringMatching(/stray\["Deep"\] => final "A"$/),
      expect.stringContaining('more than 64 deep'),
    ])
  })

  test('a file with no end of line is refused without being read to its end', async () => {
    const piece = new TextEncoder().encode('{'.repeat(MB))
    expect((await read(...Array(LIMITS.documentMB + 2).fill(piece))).faults).toMatchObject([
      { line: 1, message: expect.stringContaining('256 MB') },
    ])
  })
})

test('what a full disk could not take is written when it has room, with nothing else happening', async () => {
  const files = new Map()
  const memory = createMemoryStore(files)
  let full = true
  const app = startEngine(mockOf([{ text: 'A' }]).fetch, {
    store: { ...memory, append: (...args) => (full ? Promise.reject(new Error('full')) : memory.append(...args)) },
  })
  const chat = await app.start()
  await chat.until((last) => last?.end && last.notes.length > 0)
  await eventually(() => expect(app.engine.liveRuns()).toBe(0))
  full = false
  await eventually(() => expect(app.engine.hasUnsaved()).toBe(false))
  expect((await read(files.get(logPath(chat.id)))).exchanges.map(outline)).toEqual(['=> final "A"'])
})

// Other programs rely on these. A list here may grow, and nothing in it may change or go.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { describe, expect, test } from 'vitest'
import { createConversation } from '../../src/core/core'
import { CSV_HEAD } from '../../src/engine/audit/csv'
import { EVENT_SCHEMAS } from '../../src/engine/storage/event-schema'
import { parseConfig } from '../../src/launcher/config/load-config'
import { createMock } from '../../src/mock/create-mock'
import { capture } from '../support/captures'
import { eventually, startEngine } from '../support/engine'
import { startHooked } from '../support/hooked'
import { runUpshot, serve } from '../support/launcher'
import { scripted } from '../support/scripted'

const words = (text) => text.trim().split(/\s+/)
const expectNames = (object, names) => expect(new Set(Object.keys(object))).toEqual(new Set(words(names)))

const BACKEND = 'config header model protocol acp env'
const CHAT = `port host url no-open data-dir ${BACKEND}`

test.each([
  ['', CHAT],
  ['demo', CHAT],
  ['mock', 'port host protocol'],
  ['check', `json prompt agent timeout ${BACKEND}`],
  ['read', 'json encoding'],
  ['serve', 'port host config data-dir'],
  ['move', 'config person data-dir'],
  ['run', `json prompt agent cwd conversation data-dir ${BACKEND}`],
])('the options of upshot %s', async (command, names) => {
  const { status, stderr } = await runUpshot([command, '--not-an-option'].filter(Boolean))
  expect(status).toBe(2)
  expect(new Set(stderr.split('The options are')[1].match(/(?<=--)[a-z-]+/g))).toEqual(
    new Set(words(`${names} help version`)),
  )
})

test('the keys of the configuration', () => {
  const hooks = words(
    'Stop StopFailure SubagentStop Notification UserPromptSubmit PreToolUse PermissionRequest PostToolUse',
  ).map(
    (event) =>
      `[[hooks]]\nevent = "${event}"\ncommand = "true"\nmatcher = ".*"\ntimeout = 5\nname = "n"\nmax_blocks = 3\nenv = ["KEY"]`,
  )
  const backends = words('docker-agent ag-ui ai-sdk openai').map(
    (id) =>
      `[[backends]]\nname = "${id}"\nurl = "http://a.test"\nprotocol = "${id}"\nmodel = "m"\nkey = "\${KEY}"\nheaders = { X-A = "b" }`,
  )
  const others = [
    '[[hooks]]\nevent = "Stop"\nurl = "http://h.test"\nheaders = { X-A = "b" }',
    '[[backends]]\nname = "k"\nacp = "k acp"\ncwd = "."\nenv = ["KEY"]',
  ]
  const config = parseConfig('c.toml', ['max_blocks = 2', ...hooks, ...backends, ...others].join('\n'), { KEY: 'k1' })
  expect(config.warnings).toEqual([])
  expect(config.hooks.map(({ maxBlocks }) => maxBlocks)).toEqual([3, 3, 3, 3, 3, 3, 3, 3, 2])
  expect(config.backends.slice(-2)).toMatchObject([
    { protocol: 'openai', model: 'm', headers: { authorization: 'Bearer k1', 'x-a': 'b' } },
    { command: 'k acp' },
  ])
})

const ROUTES = `
  GET /host | GET /backends | GET /backend | PUT /backend | DELETE /backend | GET /backend/offer | GET /backend/agents
  GET /backend/conversations | GET /conversations | POST /conversations | PATCH /conversations/ID
  GET /conversations/ID/entries | POST /conversations/ID/prompts | POST /conversations/ID/queue
  PATCH /conversations/ID/queue/KEY | DELETE /conversations/ID/queue/KEY | DELETE /conversations/ID/queue
  POST /conversations/ID/queue/KEY/steer | POST /conversations/ID/steers | POST /conversations/ID/forks
  GET /conversations/ID/files/FILE | POST /conversations/ID/asks/ASK | POST /conversations/ID/stop
  DELETE /conversations/ID/hooks/HOOK | GET /conversations/ID/asks/ASK/rules | GET /rules | DELETE /rules
  DELETE /conversations/ID/hooks | DELETE /conversations/ID | POST /conversations/ID/restore
  GET /conversations/ID/log | POST /imports | GET /search | GET /feed
  GET /audit/insights | GET /audit/export.jsonl | GET /audit/export.csv`

test('the routes are all served, and all in the manual', async () => {
  const { engineFetch } = startEngine(scripted().fetch)
  async function isServed(route) {
    const [method, path] = words(route)
    const response = await engineFetch(`/api/v1${path}`, { method })
    if (response.status === 404) return !(await response.json()).message.startsWith('There is no route')
    await response.body?.cancel()
    return true
  }
  const routes = ROUTES.trim().split(/\s*[|\n]\s*/)
  const unserved = []
  for (const route of [...routes, 'GET /nothing']) if (!(await isServed(route))) unserved.push(route)
  expect(unserved).toEqual(['GET /nothing'])
  const manual = readFileSync(join(import.meta.dirname, '../../docs/engine.md'), 'utf8')
  expect(new Set(manual.match(/(?<=^\| `)[A-Z]+ \/[^`?]+/gm))).toEqual(new Set(routes))
})

describe('the fields of', () => {
  const SHARED = `hook_event_name session_id cwd stop_hook_active response last_assistant_message prompt agent tools`
  const STOP = `${SHARED} stop_reason finish_reason usage cost duration_ms`
  const payloadOf = async (input) => JSON.parse((await runUpshot(['read', '--json', '-'], { input })).stdout)

  test('Stop and StopFailure', async () => {
    const stop = await payloadOf(capture('subagent.sse'))
    expectNames(stop, STOP)
    expectNames(stop.tools[0], 'name agent outcome')
    expectNames(stop.usage, 'input_tokens output_tokens')
    const failure = await payloadOf(capture('subagent.sse').split('\n\n').slice(0, 12).join('\n\n'))
    expect(Object.keys(failure)).toEqual(expect.arrayContaining(words(`${SHARED} error_type error_message`)))
  })

  test('what the routes give, the feed and an audit record', async () => {
    const app = startEngine(scripted({ 'Go.': [{ text: 'Gone.', usage: { input: 7, output: 2 } }] }).fetch)
    const chat = await app.start()
    await chat.ended()
    const get = (path) => app.client.request('GET', path)
    expectNames(await get('/host'), 'keepsRuns canConnect cwd protocols')
    expectNames(await get('/backend'), 'id address protocol protocolName can')
    expectNames((await get('/backend')).can, 'chooseAgent chooseFolder steer fork')
    expectNames(await get(`/conversations/${chat.id}/entries`), 'from to entries')
    expect(Object.keys((await get('/conversations'))[0])).toEqual(
      expect.arrayContaining(words('id title updatedAt backend agent')),
    )
    expectNames(await get('/search?q=gone'), 'hits more unindexed')
    expectNames(
      await eventually(async () => (await get('/search?q=gone')).hits[0] ?? expect.fail()),
      'id title exchange at place snippet find',
    )
    expectNames(
      await get('/audit/insights'),
      'recorded backends agents damaged totals unit buckets durations tools list',
    )
    expectNames(await (await app.engineFetch('/api/v1/nothing')).json(), 'code message')
    const record = await eventually(() => app.audited[0] ?? expect.fail())
    expectNames(JSON.parse(JSON.stringify(record)), `time backend conversation_id exchange_id ${STOP}`)

    const reader = (await app.client.openFeed([chat.id], '')).body.getReader()
    let fed = ''
    while (!/"type":"events"/.test(fed) || !/"type":"status"/.test(fed))
      fed += new TextDecoder().decode((await reader.read()).value)
    await reader.cancel()
    const messages = fed.match(/(?<=^data: ?)\{.*/gm).map((data) => JSON.parse(data))
    expectNames(
      messages.find(({ type }) => type === 'status'),
      'type running attention revisions',
    )
    expectNames(
      messages.find(({ type }) => type === 'events'),
      'type id from to lastAt events',
    )
  })

  test("the core's exchanges, and the payloads of the other hooks", async () => {
    const conversation = createConversation()
    const seen = []
    for await (const it of conversation.read(Readable.from(capture('approve.sse').split(/(?<=\n\n)/)))) seen.push(it)
    expectNames(conversation, 'exchanges read reply')
    expectNames(seen.at(-1), 'number prompt status answer activity asks payload')
    expectNames(seen.at(-1).answer, 'text state')
    expectNames(seen.at(-1).activity[0], 'sessionId parentCallId agent reasoning text calls')
    expectNames(seen.at(-1).activity[0].calls[0], 'id name args output outcome')
    expectNames(seen.flatMap(({ asks }) => asks)[0], 'id kind agent callId message tool args')

    const events = ['SubagentStop', 'Notification']
    const child = {
      agent: 'coder',
      turns: [{ calls: [{ name: 'shell', args: {}, approval: true }] }, { text: 'Ran.' }],
    }
    const app = await startHooked(
      events.map((event) => ({ event, command: 'cat >> "$OUT"' })),
      { 'Go.': [{ calls: [{ name: 'transfer_task', args: {}, child }] }, { text: 'Done.' }] },
    )
    const chat = await app.start()
    const ask = await chat.asked()
    await eventually(() => expect(app.received()).toHaveLength(1))
    await chat.reply(ask, { decision: 'approve' })
    await eventually(() => expect(app.received()).toHaveLength(2))
    const [notification, subagent] = app.received()
    const forHooks = 'session_title client_type permission_mode transcript_path'
    expectNames(
      notification,
      `hook_event_name session_id cwd sink notification_type title body message severity agent ${forHooks}`,
    )
    expectNames(
      subagent,
      `${SHARED.replace(' prompt', '')} stop_reason finish_reason agent_name agent_id agent_type ${forHooks}`,
    )
  })

  test('upshot check --json', async () => {
    const server = await serve(createMock('docker-agent', { speed: Number.POSITIVE_INFINITY }).fetch)
    const report = JSON.parse((await runUpshot(['check', server.url, '--json']).finally(server.stop)).stdout)
    expectNames(report, 'protocol endpoint answer findings')
    expectNames(report.findings[0], 'topic level text')
  })
})

test("the types of event, the CSV's columns and the core's exports", async () => {
  expectNames(
    Object.fromEntries(EVENT_SCHEMAS),
    `prompt session text reasoning call finish usage source title plan execute output result ask reply withdraw revise
     discard retract move compaction notice end hook augment data state phase bookmark connection`,
  )
  expect(CSV_HEAD.trim().split(',')).toEqual(
    words(`time backend agent conversation_id exchange_id ending hook_event_name stop_reason finish_reason error_type
      error_message stop_hook_active duration_ms input_tokens output_tokens cost tools failed_tools rejected_tools
      session_id cwd prompt response not_run_tools interrupted_tools unreported_tools cost_partial person`),
  )
  expectNames(await import('../../src/core/core'), 'createConversation ReadError')
})

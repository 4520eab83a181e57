import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { pageOf } from '../support/engine'
import { createRandom } from '../support/random'
import { scripted } from '../support/scripted'
import { OTHER, OWNER, startTeam } from '../support/team'
import { withPostgres } from './database'

const postgres = withPostgres()
const ROUNDS = Number(process.env.FAULT_ROUNDS ?? 4)
const WORDS = Array.from({ length: 40 }, (_, index) => `word${index} `)
const patiently = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 })
const textOf = (exchange) => (exchange ? (judge(exchange).answer?.turn.text ?? '') : '')

/** Two replicas. "Hold" stops after its first words until `release` is called. */
async function startPair(team = {}) {
  const gate = {}
  const held = new Promise((resolve) => (gate.release = resolve))
  const slowly = [{ text: WORDS.flatMap((word) => [word, () => sleep(15)]) }]
  const agent = scripted({
    Hold: [{ text: ['Shown. ', () => held, 'Late.'] }],
    ...Object.fromEntries([0, 1, 2].map((it) => [`Count ${it}`, slowly])),
  })
  const database = await postgres.newDatabase()
  const app = await startTeam(agent, onTestFinished, {
    team: { database, failover_seconds: 2, limits: { requests_per_minute: 100_000 }, ...team },
  })
  const audit = async () =>
    (await postgres.query(database, 'select line from upshot.audit order by id')).map(({ line }) => JSON.parse(line))
  const storedText = async () =>
    (await postgres.query(database, 'select data from upshot.chunks')).map(({ data }) => data).join('')
  return { app, second: await app.addReplica(), ...gate, audit, storedText }
}

/** The first replica runs "Hold", and the page follows it through the second. */
async function startHeld(team) {
  const pair = await startPair(team)
  const { id } = await pair.app.as(OWNER).request('POST', '/conversations', { text: 'Hold', agent: 'dev-team' })
  const person = pair.app.as(OWNER, () => pair.second)
  const chat = pageOf(person.send).open(id)
  await chat.until((last) => textOf(last) === 'Shown. ')
  return { ...pair, person, chat }
}

test.each(['SIGKILL', 'SIGSTOP'])(
  'after %s the other replica has what was shown, and the run is audited once',
  async (signal) => {
    const { app, person, chat, audit, release, storedText } = await startHeld()
    process.kill(app.pid, signal)
    await patiently(() => expect(chat.exchanges()[0].end?.kind).toBe('disconnected'))
    release()
    if (signal === 'SIGSTOP') {
      process.kill(app.pid, 'SIGCONT')
      await patiently(() => expect(app.stderr()).toContain('lease_lost'))
      expect(await app.as(OWNER).request('GET', '/conversations')).toEqual(
        await person.request('GET', '/conversations'),
      )
    }
    await chat.send('a')
    await chat.ended(2)
    await patiently(async () => expect((await audit()).map(({ response }) => response)).toEqual(['Shown.', 'A']))
    expect(await storedText()).not.toContain('Late.')
  },
)

test('a replica that drains finishes its run, says that it is not ready, and hands over at once', async () => {
  const { app, chat, release } = await startHeld({ failover_seconds: 600 })
  process.kill(app.pid, 'SIGTERM')
  await patiently(async () => expect((await fetch(`${app.url}/readyz`)).status).toBe(503))
  release()
  await app.exited
  expect(textOf(await chat.ended())).toBe('Shown. Late.')
  await chat.send('a')
  await chat.ended(2)
})

test('while the database is away the page says so, and nothing is acknowledged or shown', async () => {
  const { app, person, chat, release, audit } = await startHeld()
  await postgres.crash()
  try {
    await patiently(() => expect(chat.chat.getState().feedProblem).toContain('cannot reach its database'))
    release()
    expect((await person.call('POST', `/conversations/${chat.id}/queue`, { text: 'a' })).status).toBe(503)
    await patiently(async () => expect((await fetch(`${app.url}/readyz`)).status).toBe(503))
    // The leases must outlast an outage that is longer than their own time.
    await sleep(2500)
    expect(textOf(chat.exchanges()[0])).toBe('Shown. ')
  } finally {
    await postgres.start()
  }
  await patiently(async () => expect(await audit()).toMatchObject([{ response: 'Shown. Late.' }]))
  await patiently(() => expect(textOf(chat.exchanges()[0])).toBe('Shown. Late.'))
})

test.each(Array.from({ length: ROUNDS }, (_, index) => index + 1))(
  'fault round %i',
  { timeout: 180_000 },
  async (seed) => {
    const { pick, below } = createRandom(seed)
    const { app, second, audit } = await startPair({ drain_seconds: 0.2 })
    const replicas = [app, second]
    let turn = 0
    let isDone = false

    async function chatAs(email) {
      const person = app.as(email, () => replicas[turn++ % 2])
      const post = (path, body) => patiently(() => person.request('POST', path, body))
      const { id } = await post('/conversations', { text: 'a', agent: 'dev-team', key: 'first' })
      const chat = pageOf(person.send).open(id)
      const [sent, shown] = [['a'], []]
      chat.chat.subscribe(() =>
        chat
          .exchanges()
          .forEach(
            (exchange, index) =>
              (shown[index] = [shown[index] ?? '', textOf(exchange)].sort((a, b) => b.length - a.length)[0]),
          ),
      )
      const rest = () => patiently(() => expect(chat.exchanges().filter(({ end }) => end).length).toBe(sent.length))
      while (!isDone) {
        await rest()
        sent.push(`Count ${sent.length % 3}`)
        await post(`/conversations/${id}/prompts`, { text: sent.at(-1), key: `key-${sent.length}` })
      }
      await rest()
      return { person, id, sent, shown }
    }

    const faults = {
      async kill(at, signal = 'SIGKILL') {
        await replicas[at].stop(signal)
        replicas[at] = await app.addReplica()
      },
      drain: (at) => faults.kill(at, 'SIGTERM'),
      async pause(at) {
        process.kill(replicas[at].pid, 'SIGSTOP')
        await sleep(pick([300, 3000]))
        process.kill(replicas[at].pid, 'SIGCONT')
      },
      outage: () => postgres.crash().then(postgres.start),
    }
    const chats = Promise.all([OWNER, OTHER].map(chatAs))
    for (let count = 0; count < 3; count++) {
      await sleep(300 + below(900))
      await faults[pick(['kill', 'drain', 'pause', 'outage'])](pick([0, 1]))
    }
    isDone = true

    for (const { person, id, sent, shown } of await chats) {
      const fresh = pageOf(person.send).open(id)
      await patiently(() => expect(fresh.exchanges().map(({ prompt }) => prompt.text)).toEqual(sent))
      for (const [index, exchange] of fresh.exchanges().entries()) {
        expect(textOf(exchange).startsWith(shown[index])).toBe(true)
        if (index > 0) expect(WORDS.join('').startsWith(textOf(exchange))).toBe(true)
      }
      const audited = async () => (await audit()).filter((it) => it.conversation_id === id).map((it) => it.prompt)
      await patiently(async () => expect(await audited()).toEqual(sent))
      const runs = app.server.requests.filter(({ method, url }) => method === 'POST' && url.includes(`${id}/agent/`))
      expect(runs.length).toBeLessThanOrEqual(sent.length)
    }
  },
)

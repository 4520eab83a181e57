// Seeded sequences of commands, faults and restarts, played on the real engine and checked against a small model.
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { BackendError } from '../../src/backends/backend'
import { createMemoryAudit } from '../../src/engine/audit/memory-audit'
import { createEngine } from '../../src/engine/engine'
import { createMemoryStore } from '../../src/engine/storage/memory-store'
import { never } from '../mock/client'
import { createRandom } from '../support/random'

const SEEDS = Number(process.env.FUZZ_RUNS ?? 40)
const STEPS = 60

beforeEach(() => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }))
afterEach(() => vi.useRealTimers())

/** An agent that does nothing until the test moves it. `heard` is every text that its model has read. */
function createAgent() {
  const agent = { heard: [], isSlow: false, isDown: false, move: (_: string) => {}, backend: {} }
  let steers = []
  let asks = 0
  const pause = async () => agent.isSlow && new Promise((resolve) => setTimeout(resolve, 300))
  agent.backend = {
    protocol: 'test',
    check: async () => {},
    load: async () => (await pause(), []),
    async steer(_, text) {
      if (agent.isDown) throw new BackendError('down', 'Down.')
      steers.push(text)
      await pause()
    },
    async *run({ text, resume }, signal) {
      if (!resume) agent.heard.push(text)
      steers = []
      yield { at: 1, type: 'session', id: 'R', agent: 'root' }
      while (!signal.aborted) {
        const move = await new Promise((resolve) => {
          agent.move = resolve
          signal.addEventListener('abort', resolve)
        })
        if (move === 'fail') throw new BackendError('down', 'Down.')
        if (move === 'read') {
          const read = steers.splice(0)
          agent.heard.push(...read)
          for (const steer of read) yield { at: 1, type: 'prompt', from: 'steer', text: steer }
        }
        if (move === 'ask') {
          yield { at: 1, type: 'ask', ask: { id: `ask-${asks++}`, kind: 'form', message: 'Well?' } }
          yield { at: 1, type: 'end', kind: 'waiting' }
        }
        if (move !== 'answer') continue
        yield { at: 1, type: 'text', sessionId: 'R', delta: 'Done.' }
        yield { at: 1, type: 'finish', sessionId: 'R', reason: 'stop' }
        yield { at: 1, type: 'end', kind: 'done' }
      }
    },
  }
  return agent
}

/** After a crash, nothing that the old engine calls has any effect or ever returns. */
const mortal = (target, life) =>
  new Proxy(target, {
    get(_, name) {
      const member = target[name]
      if (typeof member !== 'function') return member
      const hangs =
        name === 'run' || name === 'readText' ? { [Symbol.asyncIterator]: () => ({ next: never }) } : never()
      return (...args) => (life.isOver ? hangs : member(...args))
    },
  })

async function play(seed) {
  const random = createRandom(seed)
  const [agent, store, audited] = [createAgent(), createMemoryStore(), []]
  const model = { accepted: new Set(), withdrawn: new Set() }
  const sent = []
  let [count, isDiskFull, life, engine] = [0, false, { isOver: false }, undefined]
  const wait = (ms) => vi.advanceTimersByTimeAsync(ms)

  function start() {
    life = { isOver: false }
    const append = (...args) => (isDiskFull ? Promise.reject(new Error('full')) : store.append(...args))
    const slowHook = () => new Promise((resolve) => setTimeout(resolve, 100, { status: 'passed' }))
    engine = createEngine({
      store: mortal({ ...store, append }, life),
      audit: mortal(createMemoryAudit(audited), life),
      hooks: seed % 2 ? [{ event: 'Stop', name: 'slow', maxBlocks: 0, run: slowHook }] : [],
      connections: [{ id: 'agent', address: 'agent', open: async () => mortal(agent.backend, life) }],
      now: Date.now,
      newId: () => `id-${count++}`,
      host: { keepsRuns: true, cwd: '/' },
    })
  }
  const call = (method, path, body?) =>
    engine.fetch(new Request(`http://engine/api/v1/conversations${path}`, { method, body: JSON.stringify(body) }))
  start()
  const { id } = await (await call('POST', '', { text: 'first' })).json()
  const summary = async () => (await (await call('GET', '')).json())[0]

  /** The test goes on without waiting for the response, as a second tab would. */
  const command = (method, path, body?, onTaken = () => {}) =>
    void call(method, `/${id}${path}`, body).then(({ ok }) => ok && onTaken())
  const post = ([path, text]) => command('POST', path, { text, key: text }, () => model.accepted.add(text))
  const postNew = (path) => post((sent[sent.length] = [path, `m${count++}`]))
  async function withQueued(work) {
    const message = random.pick([...((await summary()).queue ?? []), undefined])
    if (message) work(message, `/queue/${message.key}`)
  }
  async function lastAsk() {
    const { entries } = await (await call('GET', `/${id}/entries`)).json()
    return entries.findLast(({ type }) => type === 'ask')?.ask.id
  }
  async function recoverDisk() {
    if (isDiskFull) await ((isDiskFull = false), wait(2500))
  }

  const actions = [
    () => postNew('/prompts'),
    () => postNew('/queue'),
    () => postNew('/queue'),
    () => postNew('/steers'),
    () => sent.length > 0 && post(random.pick(sent)),
    () => withQueued((_, path) => command('POST', `${path}/steer`)),
    () => withQueued((_, path) => command('PATCH', path, { editing: true })),
    () => withQueued(({ text }, path) => command('DELETE', path, undefined, () => model.withdrawn.add(text))),
    () =>
      withQueued(({ text: old }, path) => {
        const text = `m${count++}`
        command('PATCH', path, { text }, () => [model.withdrawn.add(old), model.accepted.add(text)])
      }),
    () => command('POST', '/stop'),
    () => command('PATCH', '', { paused: random.chance(20) }),
    async () => command('POST', `/asks/${await lastAsk()}`, { decision: 'approve' }),
    () => agent.move(random.pick(['answer', 'answer', 'fail', 'ask'])),
    () => agent.move('answer'),
    // The agent's word that it has read a steer needs one batch to reach the disk.
    () => (agent.move('read'), wait(60)),
    () => Object.assign(agent, { isSlow: random.chance(50), isDown: random.chance(20) }),
    () => (random.chance(30) ? (isDiskFull = true) : recoverDisk()),
    async () => {
      await call('DELETE', `/${id}`)
      await wait(random.pick([0, 200]))
      await call('POST', `/${id}/restore`)
    },
    async () => {
      await recoverDisk()
      if (random.chance(50))
        await vi.waitFor(
          (
            (closing) => () =>
              closing
          )(engine.close()),
          { interval: 100 },
        )
      life.isOver = true
      agent.move = () => {}
      start()
    },
  ]
  for (let step = 0; step < STEPS; step++) {
    await random.pick(actions)()
    await wait(random.pick([0, 0, 1, 60, 400]))
  }

  await recoverDisk()
  Object.assign(agent, { isSlow: false, isDown: false })
  let entries = []
  for (let round = 0; round < 2 * STEPS; round++) {
    await wait(500)
    const { queue = [], steering = [] } = await summary()
    entries = (await (await call('GET', `/${id}/entries`)).json()).entries
    const end = entries.findLast(({ type }) => type === 'end' || type === 'prompt')
    if (queue.length + steering.length + engine.liveRuns() === 0 && end.kind !== 'waiting') break
    command('POST', `/asks/${await lastAsk()}`, { decision: 'approve' })
    command('PATCH', '', { paused: false })
    agent.move('answer')
  }
  const prompts = entries.filter(({ type }) => type === 'prompt')
  return { model, heard: agent.heard, prompts, audited: audited.map((record) => record.exchange_id), id }
}

const repeatsIn = (list) => list.filter((item, at) => list.indexOf(item) !== at)

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  'seed %i sends nothing twice, sends nothing withdrawn, loses nothing, and audits each exchange once',
  async (seed) => {
    const { model, heard, prompts, audited, id } = await play(seed)
    const logged = prompts.map(({ text }) => text)
    const exchanges = prompts.filter(({ from }) => from !== 'steer').map((_, index) => `${id}:${index + 1}`)
    expect({
      twice: [...repeatsIn(heard), ...repeatsIn(logged)],
      withdrawn: heard.filter((text) => model.withdrawn.has(text)),
      lost: [...model.accepted].filter((text) => !model.withdrawn.has(text) && !logged.includes(text)),
      unlogged: heard.filter((text) => !logged.includes(text)),
      audited: audited.toSorted((a, b) => a.localeCompare(b)),
    }).toEqual({
      twice: [],
      withdrawn: [],
      lost: [],
      unlogged: [],
      audited: exchanges.toSorted((a, b) => a.localeCompare(b)),
    })
  },
)

import { setTimeout } from 'node:timers/promises'
import { afterAll, expect, test } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { eventually, pageOf } from '../support/engine'
import { factsOf, repeatsIn, turnsOf } from './facts'
import { converse } from './person'
import { planRound } from './plan'
import { startSite } from './site'

// FAULT_SEED=N FAULT_ROUNDS=1 plays the round with seed N again, as far as timing allows.
const ROUNDS = Number(process.env.FAULT_ROUNDS ?? 20)
const SEED = Number(process.env.FAULT_SEED ?? 1)
const ROUNDS_A_FOLDER = 25

const counts = { rounds: 0, kills: 0, 'feed cuts': 0, 'backend cuts': 0 }
const endings = {}
let site

afterAll(async () => {
  await site?.close()
  const list = (tally) => Object.entries(tally).map(([name, count]) => `${count} ${name}`)
  process.stdout.write(`From seed ${SEED}: ${list(counts).join(', ')}. Exchanges: ${list(endings).join(', ')}.\n`)
})

async function inflict({ feedCuts, backendCuts, kill, early }) {
  // On a slow machine, faults that were timed from the first request would all land before any run.
  if (!early) await eventually(() => expect(site.prompts).not.toEqual([]))
  const after = async (ms, name, fault) => {
    await setTimeout(ms)
    counts[name]++
    await fault()
  }
  await Promise.all([
    ...feedCuts.map((ms) => after(ms, 'feed cuts', site.cutFeeds)),
    ...backendCuts.map((ms) => after(ms, 'backend cuts', site.cutBackend)),
    // A second kill waits for the restart, and so lands in the recovery from the first.
    ...Array.from({ length: kill.times }, () => after(kill.at, 'kills', () => site.kill(kill.hooks))),
  ])
}

const isRunning = ({ status }) => status === 'running'

async function readAfresh(id) {
  await eventually(() => expect(site.isSettled(id), `${id} is ended and audited`).toBe(true))
  const reader = pageOf(site.fetch).open(id)
  await reader.until((last) => last?.end && reader.exchanges().every(({ hooks }) => !hooks.some(isRunning)))
  return reader
}

async function checkFollower({ page, shown, accepted }, reader) {
  await eventually(() => expect(page.exchanges()).toEqual(reader.exchanges()))
  const kept = new Set(factsOf(reader.exchanges()))
  for (const facts of shown.map(factsOf)) {
    expect({ lost: facts.filter((fact) => !kept.has(fact)), doubled: repeatsIn(facts) }).toEqual({
      lost: [],
      doubled: [],
    })
  }
  expect(reader.exchanges().map(({ prompt }) => prompt?.text)).toEqual(expect.arrayContaining(accepted))
}

function checkExchange(exchange, { texts, scenarios }) {
  expect(exchange.end).toBeDefined()
  const unscripted = turnsOf(exchange).filter(({ text }) => !texts.some((whole) => whole.startsWith(text)))
  expect(unscripted, 'turns with a gap or a repeat').toEqual([])
  if (exchange.end.kind !== 'done') return
  const { turns } = scenarios.find(({ prompt }) => prompt === exchange.prompt.text)
  expect(judge(exchange).answer?.turn.text.trim()).toBe(turns.at(-1).text.join('').trim())
}

test.for(Array.from({ length: ROUNDS }, (_, round) => SEED + round))(
  'nothing shown is lost or doubled with seed %i',
  async (seed, { signal, onTestFailed }) => {
    if (!site || (seed - SEED) % ROUNDS_A_FOLDER === 0) {
      await site?.close()
      site = await startSite()
    }
    // What a failed round leaves behind would fail the next ones too.
    onTestFailed(async () => {
      await site?.close()
      site = undefined
    })
    const plan = planRound(seed)
    site.scenarios.splice(0, Number.POSITIVE_INFINITY, ...plan.scenarios)
    const [, ...followers] = await Promise.all([
      inflict(plan),
      ...plan.chats.map((chat) => converse(site, chat, signal)),
    ])

    // The list also has the conversations whose first request a kill left unanswered.
    const stored = await pageOf(site.fetch).client.request('GET', '/conversations')
    const ids = stored.map(({ id }) => id).filter((id) => !site.checked.has(id))
    const readers = new Map(await Promise.all(ids.map(async (id) => [id, await readAfresh(id)])))
    for (const follower of followers) await checkFollower(follower, readers.get(follower.page.id))
    for (const [id, reader] of readers) {
      const exchanges = reader.exchanges()
      expect(repeatsIn(factsOf(exchanges))).toEqual([])
      for (const exchange of exchanges) {
        checkExchange(exchange, plan)
        endings[exchange.end.kind] = (endings[exchange.end.kind] ?? 0) + 1
      }
      site.checked.set(id, exchanges.length)
    }

    const ended = [...site.checked].flatMap(([id, length]) => Array.from({ length }, (_, at) => `${id}:${at + 1}`))
    const audited = site.audited().map(({ exchange_id }) => exchange_id)
    const byText = (a, b) => a.localeCompare(b)
    expect(audited.sort(byText)).toEqual(ended.sort(byText))
    // A hook may send the same words after each prompt, so those are counted against the transcripts.
    const sent = site.prompts.splice(0)
    const logged = [...readers].flatMap(([id, { exchanges }]) => exchanges().map(({ prompt }) => [id, prompt.text]))
    for (const prompt of sent) {
      const times = logged.filter(([id, text]) => prompt.includes(id) && prompt.includes(JSON.stringify(text))).length
      expect(sent.filter((other) => other === prompt).length, prompt).toBeLessThanOrEqual(times)
    }
    counts.rounds++
  },
)

// Searches 2,000 stored conversations through the launcher's HTTP route, and fails if a query's median is over 100 ms.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { build, install, root } from '../scripts/prepare.mjs'
import { reach } from './printed-address.mjs'

install()
build()

const [CONVERSATIONS, EXCHANGES, VOCABULARY, REPEATS, TARGET_MS] = [2000, 5, 30_000, 9, 100]
let seed = 1
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
const letter = () => 'etaoinshrdlucmfwypvbgk'[Math.floor(random() ** 1.5 * 22)]
const WORDS = Array.from({ length: VOCABULARY }, () => Array.from({ length: 3 + random() * 7 }, letter).join(''))
// Zipf's law: the commonest word is in every exchange.
const words = (count) => Array.from({ length: count }, () => WORDS[Math.floor(VOCABULARY ** random()) - 1]).join(' ')

function exchange(sessionId, at) {
  return [
    { type: 'prompt', text: words(20), from: 'user' },
    { type: 'session', id: sessionId, agent: 'root' },
    { type: 'call', sessionId, id: 'a', name: 'shell', argsDelta: JSON.stringify({ cmd: words(6) }) },
    { type: 'finish', sessionId, reason: 'tool_calls' },
    { type: 'result', callId: 'a', output: words(120), outcome: 'ok' },
    { type: 'text', sessionId, delta: words(150) },
    { type: 'finish', sessionId, reason: 'stop' },
    { type: 'end', kind: 'done' },
  ].map((event) => ({ at, ...event }))
}

const dataDir = mkdtempSync(join(tmpdir(), 'upshot-search-'))
mkdirSync(join(dataDir, 'conversations'))
for (let number = 0; number < CONVERSATIONS; number++) {
  const [id, updatedAt] = [`c${number}`, Date.now() - number * 3_600_000]
  const about = { id, sessionId: id, protocol: 'docker-agent', backend: 'mock', title: words(5), updatedAt }
  const events = Array.from({ length: EXCHANGES }, () => exchange(id, updatedAt)).flat()
  const lines = [{ format: 'upshot-conversation', version: 1, ...about }, ...events].map((it) => JSON.stringify(it))
  writeFileSync(join(dataDir, 'conversations', `${id}.jsonl`), `${lines.join('\n')}\n`)
}

async function timed(work) {
  const start = performance.now()
  return { value: await work(), ms: Math.round(performance.now() - start) }
}

const command = [join(root, 'dist/launcher/upshot.js'), '--port', '0', '--no-open', '--data-dir', dataDir]
const launcher = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] })
try {
  const start = await timed(() => reach(launcher))
  const search = async (q) => (await start.value.call(`/search?${new URLSearchParams({ q })}`)).json()
  const indexing = await timed(async () => {
    while ((await search('')).unindexed > 0) await setTimeout(100)
  })
  const queries = {
    'The commonest word': WORDS[0],
    'The three commonest words': WORDS.slice(0, 3).join(' '),
    'Two ordinary words': `${WORDS[100]} ${WORDS[200]}`,
    'A rare word': WORDS[9000],
    'Three letters of a word': WORDS[5].slice(0, 3),
    'No match': 'zzzz',
  }
  const rows = {}
  for (const [name, query] of Object.entries(queries)) {
    const runs = []
    for (let repeat = 0; repeat < REPEATS; repeat++) runs.push(await timed(() => search(query)))
    const times = runs.map(({ ms }) => ms).sort((a, b) => a - b)
    rows[name] = { results: runs[0].value.hits.length, 'median ms': times[REPEATS >> 1], 'worst ms': times.at(-1) }
  }
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`)
  console.log(`The launcher listened after ${start.ms} ms. The first search indexed everything in ${indexing.ms} ms.`)
  console.table(rows)
  if (Object.values(rows).some((row) => row['median ms'] > TARGET_MS)) process.exitCode = 1
} finally {
  launcher.kill()
  await once(launcher, 'close')
  rmSync(dataDir, { recursive: true })
}

// Searches 2,000 stored conversations through the launcher's HTTP route.
// Fails if a query's median is over 100 ms, or if a second start reads a log that has not changed.
import { mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { cpus, loadavg } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { build, install } from '../scripts/prepare.mjs'
import { inFolder, withLauncher } from './page/launcher.mjs'
import { WORDS, words } from './words.mjs'

install()
build()

const [CONVERSATIONS, EXCHANGES, REPEATS, TARGET_MS] = [2000, 5, 9, 100]
const QUERIES = {
  'The commonest word': WORDS[0],
  'The three commonest words': WORDS.slice(0, 3).join(' '),
  'Two ordinary words': `${WORDS[100]} ${WORDS[200]}`,
  'A rare word': WORDS[9000],
  'Three letters of a word': WORDS[5].slice(0, 3),
  'No match': 'zzzz',
}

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

function writeLogs(folder) {
  mkdirSync(folder)
  for (let number = 0; number < CONVERSATIONS; number++) {
    const [id, updatedAt] = [`c${number}`, Date.now() - number * 3_600_000]
    const about = { id, sessionId: id, protocol: 'docker-agent', backend: 'mock', title: words(5), updatedAt }
    const events = Array.from({ length: EXCHANGES }, () => exchange(id, updatedAt)).flat()
    const lines = [{ format: 'upshot-conversation', version: 2, ...about }, ...events].map((it) => JSON.stringify(it))
    writeFileSync(join(folder, `${id}.jsonl`), `${lines.join('\n')}\n`)
  }
}

async function timed(work) {
  const start = performance.now()
  return { value: await work(), ms: Math.round(performance.now() - start) }
}

const search = async ({ call }, q) => (await call('GET', `/search?${new URLSearchParams({ q })}`)).json()

/** Starts a launcher, lists the conversations and waits for the first complete search. */
function afterStart(folder, work) {
  const start = performance.now()
  return withLauncher(folder, {}, async (launcher) => {
    await (await launcher.call('GET', '/conversations')).json()
    const listed = Math.round(performance.now() - start)
    const { ms } = await timed(async () => {
      while ((await search(launcher, 'zzzz')).unindexed > 0) await setTimeout(20)
    })
    return { 'start and list, ms': listed, 'first search, ms': ms, ...(await work?.(launcher)) }
  })
}

await inFolder(async (folder) => {
  const logs = join(folder, 'conversations')
  writeLogs(logs)
  const paths = readdirSync(logs).map((name) => join(logs, name))
  // The access time shows whether a log was read. The system updates it only while it is older than the last change.
  const clearAccessTimes = () => paths.forEach((path) => utimesSync(path, 0, 1000))
  const countRead = () => ({ 'logs read': paths.filter((path) => statSync(path).atimeMs > 0).length })
  const rows = {}
  clearAccessTimes()
  const first = await afterStart(folder, countRead)
  clearAccessTimes()
  const second = await afterStart(folder, async (launcher) => {
    const read = countRead()
    for (const [name, query] of Object.entries(QUERIES)) {
      const runs = []
      for (let repeat = 0; repeat < REPEATS; repeat++) runs.push(await timed(() => search(launcher, query)))
      const times = runs.map(({ ms }) => ms).sort((a, b) => a - b)
      rows[name] = { results: runs[0].value.hits.length, 'median ms': times[REPEATS >> 1], 'worst ms': times.at(-1) }
    }
    return read
  })
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`)
  console.table({ 'With no indexes': first, 'At the next start': second })
  console.table(rows)
  if (first['logs read'] === 0)
    console.log('This file system keeps no access times, so the count of logs means nothing.')
  if (second['logs read'] > 0 || Object.values(rows).some((row) => row['median ms'] > TARGET_MS)) process.exitCode = 1
})

// Holds 500 people, 200 of them with a run, on two replicas over PostgreSQL. Fails on any loss, or above 400 MB a replica.
// node bench/team.mjs [--people 500] [--runs 200] [--rate 20] [--seconds 60]. Linux only.
import { fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { cpus, loadavg } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { startPostgres } from '../scripts/postgres.mjs'
import { build, install, root } from '../scripts/prepare.mjs'
import { countFaults } from './numbered-words.mjs'
import { cpuMs, inFolder, peakMB, UPSHOT } from './page/launcher.mjs'
import { printedAddress } from './printed-address.mjs'

install()
build()
const { createParser } = await import('eventsource-parser')

const [LIMIT_MB, GRACE_MS, SECRET] = [400, 120_000, 'only-for-this-benchmark']
const setting = (value) => ({ type: 'string', default: value })
const { values } = parseArgs({
  options: { people: setting('500'), runs: setting('200'), rate: setting('20'), seconds: setting('60') },
})
const [people, runs, rate, seconds] = [values.people, values.runs, values.rate, values.seconds].map(Number)
const headersOf = (person) => ({ 'x-email': `person-${person}@example.com`, 'upshot-proxy-secret': SECRET })
const textOf = (events) => events.flatMap(({ type, delta }) => (type === 'text' ? delta : [])).join('')

async function startReplica(config) {
  const child = spawn(process.execPath, [UPSHOT, 'serve', '--config', config, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  return { child, url: await printedAddress(child) }
}

async function call(replica, person, path, body) {
  const response = await fetch(`${replica.url}api/v1${path}`, {
    method: body ? 'POST' : 'GET',
    headers: headersOf(person),
    body: JSON.stringify(body),
  })
  if (!response.ok) throw new Error(await response.text())
  return response
}

/** A feed that breaks is not opened again, so whatever it would have brought counts as lost. */
async function openFeed(replica, person, id = '') {
  const [response] = await once(get(`${replica.url}api/v1/feed?open=${id}`, { headers: headersOf(person) }), 'response')
  if (response.statusCode !== 200) throw new Error(`The feed answered ${response.statusCode}.`)
  const feed = { text: '', hasEnded: !id, isBroken: false }
  const parser = createParser({
    onEvent({ data }) {
      const { type, from, events } = JSON.parse(data)
      if (type !== 'events') return
      feed.text = (from === 0 ? '' : feed.text) + textOf(events)
      feed.hasEnded ||= events.some((event) => event.type === 'end')
    },
  })
  response
    .setEncoding('utf8')
    .on('data', (text) => parser.feed(text))
    .on('error', () => {})
    .on('close', () => (feed.isBroken = true))
  return feed
}

async function measure(replicas, fromAgent, agent) {
  const held = fromAgent()
  const ids = []
  const feeds = []
  for (let person = 0; person < people; person++) {
    const first = replicas[person % 2]
    await call(first, person, '/conversations')
    if (person < runs)
      ids.push((await (await call(first, person, '/conversations', { text: 'Count.', agent: 'load' })).json()).id)
    // As behind a load balancer, half of the feeds reach the replica that does not hold their person.
    feeds.push(await openFeed(replicas[(person >> 1) % 2], person, ids[person]))
  }
  await held
  const [before, start] = [replicas.map(({ child }) => cpuMs(child.pid)), performance.now()]
  agent.send('go')
  const sent = await fromAgent()
  const sentAt = performance.now()
  while (feeds.some((it) => !it.hasEnded && !it.isBroken) && performance.now() - sentAt < GRACE_MS) await sleep(50)
  const readAt = performance.now()
  const cores = replicas.map(({ child }, at) => Math.round((100 * (cpuMs(child.pid) - before[at])) / (readAt - start)))

  const stored = []
  for (const [person, id] of ids.entries()) {
    const log = await (await call(replicas[0], person, `/conversations/${id}/log`)).text()
    stored.push(
      textOf(
        log
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      ),
    )
  }
  const rows = {
    Feeds: countFaults(
      feeds.slice(0, runs).map(({ text }) => text),
      rate * seconds,
    ),
    Logs: countFaults(stored, rate * seconds),
  }
  const [peaks, broken] = [
    replicas.map(({ child }) => Math.round(peakMB(child.pid))),
    feeds.filter((it) => it.isBroken).length,
  ]
  console.log(`${people} people, ${runs} runs at ${rate} events a second for ${seconds} s: ${sent} events sent`)
  console.log(`Replicas: peaks of ${peaks.join(' and ')} MB, ${cores.join('% and ')}% of a core`)
  console.log(`Feeds: ${broken} broke, and the last ended ${Math.round(readAt - sentAt)} ms after the backend`)
  console.table(rows)
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`)
  const hasFaults = Object.values(rows).some((row) => Object.values(row).some(Boolean))
  if (hasFaults || broken > 0 || !peaks.every((peak) => peak < LIMIT_MB)) process.exitCode = 1
}

await inFolder(async (folder) => {
  const postgres = await startPostgres()
  const agent = fork(join(root, 'bench/load-agent.mjs'), [runs, rate, seconds])
  const fromAgent = async () => (await once(agent, 'message'))[0]
  const replicas = []
  try {
    const config = join(folder, 'config.toml')
    const backend = `[[backends]]\nname = "load"\nurl = "${await fromAgent()}"\nprotocol = "docker-agent"`
    const signIn = `allow = ["*@example.com"]\nproxy = { header = "X-Email", secret = "${SECRET}" }`
    writeFileSync(config, `${backend}\n[team]\ndatabase = "${await postgres.newDatabase()}"\n${signIn}`)
    while (replicas.length < 2) replicas.push(await startReplica(config))
    await measure(replicas, fromAgent, agent)
  } finally {
    for (const child of [agent, ...replicas.map((it) => it.child)]) child.kill('SIGKILL')
    await postgres.stop()
  }
})

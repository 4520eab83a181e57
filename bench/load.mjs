// Holds many runs in one launcher, with one feed that is read and one that stalls. Fails on any loss, or above 300 MB.
// node bench/load.mjs [--runs 200] [--rate 50] [--seconds 60]. Linux only.
import { fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { cpus, loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { build, install, root } from '../scripts/prepare.mjs'
import { countFaults } from './numbered-words.mjs'
import { reach } from './printed-address.mjs'

install()
build()
const { createParser } = await import('eventsource-parser')

const LIMIT_MB = 300
const GRACE_MS = 60_000
const setting = (value) => ({ type: 'string', default: value })
const { values } = parseArgs({ options: { runs: setting('200'), rate: setting('50'), seconds: setting('60') } })
const [runs, rate, seconds] = [values.runs, values.rate, values.seconds].map(Number)

const textOf = (events) => events.flatMap(({ type, delta }) => (type === 'text' ? delta : [])).join('')

const compare = (texts) => countFaults(texts, rate * seconds)

/** The feed stalls until `read` is called, which resolves when every run has ended or the feed has. */
async function openFeed({ origin, headers }, ids) {
  const [response] = await once(get(`${origin}/api/v1/feed?open=${ids.join(',')}`, { headers }), 'response')
  if (response.statusCode !== 200) throw new Error(`The feed answered ${response.statusCode}.`)
  const texts = new Map(ids.map((id) => [id, '']))
  const live = new Set(ids)
  const feed = { texts, bytes: 0, read }
  const parser = createParser({
    onEvent({ data }) {
      const { type, id, from, events } = JSON.parse(data)
      if (type !== 'events') return
      texts.set(id, (from === 0 ? '' : texts.get(id)) + textOf(events))
      if (events.some((event) => event.type === 'end')) live.delete(id)
    },
  })
  async function read() {
    for await (const chunk of response.setEncoding('utf8')) {
      feed.bytes += chunk.length
      parser.feed(chunk)
      if (live.size === 0) break
    }
  }
  return feed
}

async function startRun({ call }) {
  const body = JSON.stringify({ text: 'Count.', agent: 'load' })
  const response = await call('/conversations', { method: 'POST', body })
  if (!response.ok) throw new Error(await response.text())
  return (await response.json()).id
}

/** The kernel counts user and system time in hundredths of a second. */
function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')
  return (Number(fields[11]) + Number(fields[12])) / 100
}

function loggedText(id) {
  const lines = readFileSync(join(folder, 'conversations', `${id}.jsonl`), 'utf8').split('\n')
  // A line of the form [ms, delta] continues the text of the line before it.
  const records = lines.filter(Boolean).map((line) => JSON.parse(line))
  return textOf(records.map((record) => (Array.isArray(record) ? { type: 'text', delta: record[1] } : record)))
}

const inTime = (work) => Promise.race([work, setTimeout(GRACE_MS, undefined, { ref: false })])

const folder = mkdtempSync(join(tmpdir(), 'upshot-bench-'))
const config = join(folder, 'config.toml')
writeFileSync(config, '')
const agent = fork(join(root, 'bench/load-agent.mjs'), [runs, rate, seconds])
const fromAgent = async () => (await once(agent, 'message'))[0]
const args = [await fromAgent(), '--port', '0', '--data-dir', folder, '--config', config]
const launcher = spawn(process.execPath, [join(root, 'dist/launcher/upshot.js'), ...args], {
  stdio: ['ignore', 'pipe', 'ignore'],
})
const exited = once(launcher, 'exit')
try {
  const engine = await reach(launcher)
  const held = fromAgent()
  const ids = []
  while (ids.length < runs) ids.push(await startRun(engine))
  await held
  const [reader, stalled] = [await openFeed(engine, ids), await openFeed(engine, ids)]

  const before = { cpu: cpuSeconds(launcher.pid), ms: performance.now() }
  const reading = reader.read().catch(console.error)
  agent.send('go')
  const sent = await fromAgent()
  const sentAt = performance.now()
  await inTime(reading)
  const readAt = performance.now()
  const cpu = (cpuSeconds(launcher.pid) - before.cpu) / ((readAt - before.ms) / 1000)
  await inTime(stalled.read().catch(console.error))
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${launcher.pid}/status`, 'utf8'))[1] / 1024

  const rows = {
    Feed: compare(reader.texts.values()),
    'Stalled feed, read at the end': compare(stalled.texts.values()),
    Logs: compare(ids.map(loggedText)),
  }
  console.log(`${runs} runs at ${rate} events a second for ${seconds} s: ${sent} events sent`)
  console.log(`Launcher: peak ${Math.round(peak)} MB, ${Math.round(cpu * 100)}% of a core`)
  console.log(`Feed: ${Math.round(reader.bytes / 1e6)} MB, ended ${Math.round(readAt - sentAt)} ms after the backend`)
  console.table(rows)
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`)
  if (peak > LIMIT_MB || Object.values(rows).some((row) => Object.values(row).some(Boolean))) process.exitCode = 1
} finally {
  agent.kill()
  launcher.kill('SIGKILL')
  await exited
  rmSync(folder, { recursive: true })
}

// What large frames, long conversations, pictures and a large import cost the launcher. Fails if a target is missed.
// node bench/storage/run.mjs [subAgents|longChat|bytesPerAnswer|pictures|largeImport ...]. Linux only.
import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { cpus, loadavg } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { build, install } from '../../scripts/prepare.mjs'
import { inFolder, withLauncher } from '../page/launcher.mjs'
import { words } from '../words.mjs'
import { startAgent } from './agent.mjs'

install()
build()
const { EventSourceParserStream } = await import('eventsource-parser/stream')

const agent = await startAgent()
const AI_SDK = { backend: [`${agent.url}/api/chat`, '--protocol', 'ai-sdk'] }
const OPENAI = { backend: [`${agent.url}/v1`, '--protocol', 'openai'] }
const rows = {}

function report(name, value, most) {
  rows[name] = { measured: Number(value.toPrecision(3)), ...(most && { 'at most': Number(most.toPrecision(3)) }) }
  if (most && !(value <= most)) process.exitCode = 1
}

function bytesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)))
  return files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0)
}

async function ok(request) {
  const response = await request
  if (!response.ok) throw new Error(await response.text())
  return response.status === 204 ? undefined : response.json()
}

async function watch({ call }, open, isDone) {
  const { body } = await call('GET', `/feed?open=${open}`)
  for await (const { data } of body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()))
    if (isDone(JSON.parse(data))) return
}

/** Sends a prompt, and resolves with the conversation's id once the exchange has been audited. */
async function exchange(launcher, id, text) {
  const created = await ok(launcher.call('POST', id ? `/conversations/${id}/prompts` : '/conversations', { text }))
  const own = id ?? created.id
  await watch(launcher, '', ({ attention }) => attention?.[own]?.kind === 'done')
  return own
}

async function costOf({ cpuMs }, work) {
  const [cpu, start] = [cpuMs(), performance.now()]
  await work()
  return { cpuMs: cpuMs() - cpu, ms: performance.now() - start }
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
const isWhole = ({ type, more }) => type === 'events' && !more
const header = (id) => ({
  format: 'upshot-conversation',
  version: 2,
  id,
  sessionId: id,
  protocol: 'openai',
  backend: '',
  title: id,
  updatedAt: 1,
})
const linesOf = (...records) => records.map((record) => `${JSON.stringify({ at: 1, ...record })}\n`).join('')
const answered = (delta) => [
  { type: 'session', id: 'R', agent: 'root' },
  { type: 'text', sessionId: 'R', delta },
  { type: 'finish', sessionId: 'R', reason: 'stop' },
  { type: 'end', kind: 'done' },
]
const upload = ({ send }, pieces) => send('/imports', { method: 'POST', body: Readable.from(pieces), duplex: 'half' })

const subAgents = (folder) =>
  withLauncher(folder, AI_SDK, async (launcher) => {
    const costs = []
    let id
    while (costs.length < 10) costs.push(await costOf(launcher, async () => (id = await exchange(launcher, id, 'Go.'))))
    report('Sub-agent exchanges: MB on disk for each', bytesIn(folder) / 10e6, 2)
    report('Sub-agent exchanges: CPU of the first, ms', costs[0].cpuMs)
    report('Sub-agent exchanges: CPU of the tenth, ms', costs[9].cpuMs, 2 * costs[0].cpuMs)
    report('Sub-agent exchanges: peak MB', launcher.peakMB(), 250)
    await (await launcher.call('GET', `/conversations/${id}/log`)).body.pipeTo(new WritableStream())
    await ok(launcher.call('DELETE', `/conversations/${id}`))
  })

/** The time until the feed has sent a conversation's last exchanges, and until it has sent all of it. */
async function opening(folder, id) {
  const open = async (launcher) => {
    await ok(launcher.call('GET', '/conversations'))
    const start = performance.now()
    let shown
    await watch(launcher, id, (message) => {
      if (message.type === 'tail' || isWhole(message)) shown ??= performance.now() - start
      return isWhole(message)
    })
    return [shown, performance.now() - start]
  }
  const runs = []
  while (runs.length < 5) runs.push(await withLauncher(folder, OPENAI, open))
  return [0, 1].map((at) => median(runs.map((run) => run[at])))
}

async function longChat(folder) {
  const logOf = (id) => join(folder, 'conversations', `${id}.jsonl`)
  const id = await withLauncher(folder, OPENAI, async (launcher) => {
    const first = await exchange(launcher, undefined, 'slowly')
    for (let count = 1; count < 200; count++) await exchange(launcher, first, 'Go.')
    return first
  })
  await withLauncher(folder, OPENAI, async (launcher) => {
    // A launcher's first prompt also loads the adapter and the HTTP client, so another conversation sends that one.
    await exchange(launcher, undefined, 'hi')
    await watch(launcher, id, isWhole)
    report('"hi" after 200 exchanges: CPU, ms', (await costOf(launcher, () => exchange(launcher, id, 'hi'))).cpuMs, 140)
    report('"hi" after 200 exchanges: peak MB', launcher.peakMB(), 150)
  })
  // The slow exchange is the one that was written in as many pieces as a real model's would be.
  const [start, sample] = readFileSync(logOf(id), 'utf8').split(/(?=^\{"at":\d+,"type":"prompt")/m)
  for (const size of [20, 2000]) {
    const exchanges = Array.from({ length: size }, (_, index) => sample.replace('"index":0', `"index":${index}`))
    const end = '{"type":"meta","set":{"unauditedFrom":null}}\n'
    writeFileSync(logOf(size), start.replaceAll(id, size) + exchanges.join('') + end)
  }
  const [[short], [shown, whole]] = [await opening(folder, 20), await opening(folder, 2000)]
  report('Opening 20 exchanges, ms', short)
  report('Opening 2,000: until the last are sent, ms', shown, 2 * short)
  report('Opening 2,000: until all are sent, ms', whole)
}

async function bytesPerAnswer(folder) {
  await withLauncher(folder, OPENAI, (launcher) => exchange(launcher, undefined, 'slowly'))
  const { response } = JSON.parse(readFileSync(join(folder, 'audit.jsonl'), 'utf8'))
  report('Bytes on disk for each byte of answer', bytesIn(folder) / response.length, 10)
}

async function pictures(folder) {
  const times = []
  for (const count of [5, 50]) {
    const ids = Array.from({ length: count }, (_, at) => `picture-${at}`)
    function* log() {
      yield linesOf(header(`p${count}`))
      for (const id of ids) {
        const files = [{ id, name: 'a.png', mediaType: 'image/png', size: 2e6 }]
        const file = { type: 'file', id, data: randomBytes(2e6).toString('base64') }
        yield linesOf(file, { type: 'prompt', from: 'user', text: 'Look.', files }, ...answered('Seen.'))
      }
    }
    await withLauncher(folder, OPENAI, (launcher) => ok(upload(launcher, log())))
    await withLauncher(folder, OPENAI, async (launcher) => {
      // A browser fetches six at a time.
      async function fetchNext() {
        while (ids.length > 0) await ok(launcher.call('GET', `/conversations/p${count}/files/${ids.pop()}`))
      }
      const open = () =>
        watch(launcher, `p${count}`, isWhole).then(() => Promise.all([1, 2, 3, 4, 5, 6].map(fetchNext)))
      times.push((await costOf(launcher, open)).ms)
      report(`Opening ${count} pictures of 2 MB, ms`, times.at(-1), count === 50 ? 12 * times[0] : undefined)
      if (count === 50) report('Opening 50 pictures: peak MB', launcher.peakMB(), 200)
    })
  }
}

function largeImport(folder) {
  function* log() {
    yield linesOf(header('large'))
    const text = words(800)
    const frames = text
      .split(' ')
      .map((word) => ({ type: 'frame', data: JSON.stringify({ word, rest: 'x'.repeat(200) }) }))
    const piece = linesOf({ type: 'prompt', from: 'user', text: 'Go.' }, ...frames, ...answered(text))
    for (let bytes = 0; bytes < 250e6; bytes += piece.length) yield piece
  }
  return withLauncher(folder, { ...OPENAI, nodeOptions: ['--max-old-space-size=512'] }, async (launcher) => {
    report('Importing 250 MB, seconds', (await costOf(launcher, () => ok(upload(launcher, log())))).ms / 1000)
    report('Importing 250 MB: peak MB', launcher.peakMB(), 512)
  })
}

const PARTS = { subAgents, longChat, bytesPerAnswer, pictures, largeImport }
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await inFolder(PARTS[name])
} finally {
  agent.stop()
  console.table(rows)
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`)
}

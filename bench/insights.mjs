// Opens Insights on audits of 10,000 and 100,000 records, and reports times and the launcher's peak memory. Linux only.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { cpus, loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { findChromium } from '../scripts/chromium.mjs'
import { build, install, root } from '../scripts/prepare.mjs'
import { reach } from './printed-address.mjs'

install()
build()
const { chromium } = await import('@playwright/test')

const YEAR_MS = 365 * 86_400_000
const TOOLS = [
  'read_file',
  'read_file',
  'read_file',
  'shell',
  'shell',
  'edit_file',
  'search_files',
  'fetch',
  'transfer_task',
]
const REASONS = [...Array(30).fill('no_tool_calls'), 'length', 'refusal', 'tool_calls', 'tool_rejected']
const OUTCOMES = [...Array(20).fill('ok'), 'error', 'error', 'rejected']
let seed = 1
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
const pick = (list) => list[Math.floor(random() * list.length)]

function record(n, count) {
  const id = `0b1c2d3e-0000-4000-8000-${String(Math.floor(n / 5)).padStart(12, '0')}`
  const response = `The **test** reads order ${n} before it is saved — \`placeOrder("a")\` never waits.\n\n`.repeat(12)
  const agent = pick(['root', 'coder', 'researcher'])
  const ending =
    random() < 0.08
      ? { hook_event_name: 'StopFailure', error_type: pick(['cancelled', 'error']), error_message: 'It ended early.' }
      : { hook_event_name: 'Stop', stop_reason: pick(REASONS), finish_reason: 'stop' }
  return {
    time: new Date(Date.now() - YEAR_MS * (1 - n / count) ** 1.3).toISOString(),
    backend: pick(['http://127.0.0.1:8080', 'http://127.0.0.1:8081']),
    conversation_id: id,
    exchange_id: `${id}:${(n % 5) + 1}`,
    ...ending,
    session_id: id,
    cwd: '/srv/shop',
    stop_hook_active: false,
    response,
    last_assistant_message: response,
    prompt: `Why does checkout test ${n} fail about once in ten runs?`,
    agent,
    tools: Array.from({ length: random() * 10 }, () => ({ name: pick(TOOLS), agent, outcome: pick(OUTCOMES) })),
    usage: { input_tokens: Math.floor(random() * 40_000), output_tokens: Math.floor(random() * 3000) },
    cost: random() < 0.8 ? Number((random() / 5).toFixed(6)) : undefined,
    duration_ms: Math.floor(500 * 40 ** (random() + random())),
  }
}

async function timed(work) {
  const start = performance.now()
  await work()
  return Math.round(performance.now() - start)
}

/** Runs `work` on a new launcher, and gives the time from its start and its peak resident memory. */
async function cold(folder, work) {
  const args = [join(root, 'dist/launcher/upshot.js'), '--port', '0', '--data-dir', folder]
  const launcher = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] })
  const exited = once(launcher, 'exit')
  try {
    const ms = await timed(async () => work(await reach(launcher)))
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${launcher.pid}/status`, 'utf8'))[1]
    return { ms, 'peak MB': Math.round(peak / 1024) }
  } finally {
    launcher.kill()
    await exited
  }
}

const drain = async (response) => (await response).body.pipeTo(new WritableStream())

/** The longest that another request waits while `path` is read. */
async function readBeside(folder, path) {
  let longest = 0
  const result = await cold(folder, async ({ call }) => {
    await drain(call('/host'))
    const reading = drain(call(`/audit/${path}`)).then(() => true)
    do longest = Math.max(longest, await timed(() => drain(call('/host'))))
    while (!(await Promise.race([reading, setTimeout(20)])))
  })
  return { ...result, 'longest wait, ms': longest }
}

async function openPage(browser, folder) {
  const page = await browser.newPage()
  const result = await cold(folder, async ({ at }) => {
    await page.goto(at('/insights'), { waitUntil: 'commit' })
    await page.waitForFunction(() => document.querySelector('main tbody a'))
  })
  await page.close()
  return result
}

const browser = await chromium.launch({
  executablePath: await findChromium(),
  args: ['--disable-background-networking'],
})
const folder = mkdtempSync(join(tmpdir(), 'upshot-bench-'))
try {
  for (const count of [10_000, 100_000]) {
    const file = join(folder, 'audit.jsonl')
    rmSync(file, { force: true })
    for (let n = 0; n < count; n += 1000)
      appendFileSync(file, Array.from({ length: 1000 }, (_, k) => `${JSON.stringify(record(n + k, count))}\n`).join(''))
    const rows = { 'Query with no index': await readBeside(folder, 'insights') }
    rows.Query = await readBeside(folder, 'insights?zone=Europe/Paris')
    const opens = []
    for (let run = 0; run < 3; run++) opens.push(await openPage(browser, folder))
    rows['Page drawn, median of 3'] = opens.sort((a, b) => a.ms - b.ms)[1]
    rows['Export JSON Lines'] = await readBeside(folder, 'export.jsonl')
    rows['Export CSV'] = await readBeside(folder, 'export.csv')
    const megabytes = (name) => Math.round(statSync(join(folder, name)).size / 1e6)
    console.log(`${count} records, ${megabytes('audit.jsonl')} MB, index ${megabytes('audit.index')} MB`)
    console.table(rows)
  }
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`)
} finally {
  await browser.close()
  rmSync(folder, { recursive: true })
}

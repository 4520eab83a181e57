// Black-box driver for any page that has a textbox named "Message" and gets its answers from server.mjs.
import { randomUUID } from 'node:crypto'
import { loadavg } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { chromium } from 'playwright-core'
import { findChromium } from '../../scripts/chromium.mjs'
import { sentinel, WORKLOADS } from './workloads.mjs'

const SETUP_CAP_MS = 240_000
const LONG_TASK_MS = 50
export const launch = async () =>
  chromium.launch({
    executablePath: await findChromium(),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--no-first-run',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  })

// Runs in the page. Nothing watches the DOM until the server has written its last byte.
export function probe() {
  const painted = (then) => requestAnimationFrame(() => scheduler.postTask(then, { priority: 'user-blocking' }))
  const bench = (window.__bench = { long: [], keys: [], probeMs: 0 })
  new PerformanceObserver((list) => bench.long.push(...list.getEntries().map((e) => e.duration))).observe({
    type: 'longtask',
  })
  addEventListener(
    'keydown',
    (e) => e.key.length === 1 && painted(() => bench.keys.push(performance.now() - e.timeStamp)),
    true,
  )
  bench.seen = (word) =>
    new Promise((resolve) => {
      const look = (nodes) => {
        const t = performance.now(),
          hit = nodes.some((n) => n.textContent.includes(word))
        bench.probeMs += performance.now() - t
        if (!hit) return
        observer.disconnect()
        clearInterval(timer)
        painted(() => resolve(Date.now()))
      }
      const observer = new MutationObserver((all) =>
        look(all.flatMap((m) => (m.type === 'childList' ? [...m.addedNodes] : m.target))),
      )
      const timer = setInterval(() => look([document.body]), 1000) // catches a sentinel split across nodes
      observer.observe(document.body, { subtree: true, childList: true, characterData: true })
      look([document.body])
    })
}

/** The CPU time of each task on the page's main thread, which is the thread that has laid out. */
function taskTimes(trace) {
  const { traceEvents } = JSON.parse(trace)
  const main = traceEvents.find(({ name }) => name === 'Layout')
  const tasks = traceEvents.filter(({ name, pid, tid }) => name === 'RunTask' && pid === main.pid && tid === main.tid)
  if (tasks.length === 0) throw new Error('The trace has no tasks.')
  return tasks.map(({ tdur = 0 }) => tdur / 1000)
}

// Returns one result per answer. `answers` > 1 measures further answers in the same page (W2: its set-up is slow).
// `cpuBeside` reads the CPU time of a process that works for the page. `traces` also counts the tasks that are long in
// CPU time, and slows the page.
export async function measure(url, workload, { api, answers = 1, cpuBeside, screenshot, traces }) {
  const CAP_MS = 60_000 * (WORKLOADS[workload].scale ?? 1)
  const spec = WORKLOADS[workload],
    browser = await launch()
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
    const scripts = new Set(),
      errors = []
    page.on(
      'request',
      (r) =>
        (r.resourceType() === 'script' || r.url().endsWith('.wasm')) &&
        r.url().startsWith('http://127.0.0.1:') &&
        scripts.add(r.url()),
    )
    page.on('pageerror', (e) => errors.push(e.message))
    page.on('console', (m) => m.type() === 'error' && !m.text().startsWith('Failed to load') && errors.push(m.text()))
    await page.addInitScript(probe)
    await page.goto(url)
    await page.getByRole('textbox', { name: 'Message', exact: true }).waitFor()
    await sleep(1000) // a page that holds a feed open never goes network-idle
    const cdp = await page.context().newCDPSession(page)
    await cdp.send('Performance.enable', { timeDomain: 'threadTicks' })
    const metrics = async () =>
      Object.fromEntries((await cdp.send('Performance.getMetrics')).metrics.map((m) => [m.name, m.value]))
    const status = async (id) => (await fetch(`${api}/api/status/${id}`)).json()
    const gzipKB = async () =>
      (await Promise.all([...scripts].map(async (u) => gzipSync(await (await fetch(u)).arrayBuffer()).length))).reduce(
        (a, b) => a + b,
        0,
      ) / 1000
    const within = (ms, work) => Promise.race([work, sleep(Math.max(ms, 0), undefined, { ref: false })])
    const settle = async (until) => {
      // until the main thread is under 10 % busy, so work put off to the end still counts
      for (let a, b = await metrics(); Date.now() < until && !(a && b.TaskDuration - a.TaskDuration < 0.03); ) {
        await sleep(300)
        a = b
        b = await metrics()
      }
    }

    let box
    async function write(name, seed) {
      if (!(await box?.evaluate((el) => el.isConnected)))
        box = await page.getByRole('textbox', { name: 'Message', exact: true }).elementHandle()
      const id = randomUUID().slice(0, 8)
      await box.fill(`${name} ${id} ${seed}`)
      return id
    }
    async function send(id, onStart) {
      // resolves once the sentinel has been painted
      let s = {}
      for (let i = 0; !s.start; i++, s = await status(id)) await (i % 200 ? sleep(5) : page.keyboard.press('Enter')) // again if it was still busy
      onStart?.()
      while (!(s = await status(id)).lastByte) await sleep(10)
      return {
        rawBytes: s.bytes,
        streamMs: s.lastByte - s.start,
        lagMs: (await page.evaluate((w) => __bench.seen(w), sentinel(id))) - s.lastByte,
      }
    }
    async function type(count) {
      // open loop: a person does not wait for the page between keys
      await sleep(500)
      for (let i = 0; i < count; i++, await sleep(130)) page.keyboard.press('abcdefghij'[i % 10]).catch(() => {})
    }

    const jsFirstKB = await gzipKB(),
      setupStart = Date.now()
    const { history = 0 } = spec
    for (let i = 0; i < history; i++) {
      const ok = await within(setupStart + SETUP_CAP_MS - Date.now(), write('SEED', i + 2).then(send))
      if (!ok)
        return [{ failed: `set-up reached ${i} of ${history} exchanges in ${SETUP_CAP_MS / 1000} s`, error: errors[0] }]
    }
    const setupMs = Date.now() - setupStart,
      results = []

    for (let n = 0; n < answers; n++) {
      const id = await write(workload, 1 + n * 1000)
      await settle(Date.now() + 5000)
      await cdp.send('HeapProfiler.collectGarbage')
      await page.evaluate(() => Object.assign(__bench, { long: [], keys: [], probeMs: 0 }))
      if (traces)
        await browser.startTracing(page, { categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'] })
      const before = await metrics(),
        beside = cpuBeside?.(),
        cap = Date.now() + CAP_MS
      const timing = await within(
        CAP_MS,
        send(id, () => spec.typing && type(spec.typing)),
      )
      if (timing) await settle(Math.min(cap, Date.now() + 10_000))
      const after = await within(3000, metrics()),
        ms = (name) => after && (after[name] - before[name]) * 1000
      const launcherMs = cpuBeside && cpuBeside() - beside
      const result = {
        ...timing,
        cpuMs: ms('TaskDuration'),
        scriptMs: ms('ScriptDuration'),
        layoutMs: ms('LayoutDuration'),
        styleMs: ms('RecalcStyleDuration'),
        processMs: ms('ProcessTime'),
        launcherMs,
        totalMs: ms('TaskDuration') + (launcherMs ?? 0),
        jsFirstKB,
        history,
        setupMs,
        load: loadavg()[0],
        error: errors[0]?.slice(0, 200),
      }
      if (traces) result.busyTasks = taskTimes(await browser.stopTracing()).filter((it) => it > LONG_TASK_MS).length
      results.push(result)
      const seen = await within(
        timing ? 10_000 : 500,
        page.evaluate(() => ({ long: __bench.long, keys: __bench.keys, probeMs: __bench.probeMs })),
      )
      if (!timing || !seen) return (Object.assign(result, { failed: `did not finish in ${CAP_MS / 1000} s` }), results)
      await cdp.send('HeapProfiler.collectGarbage')
      const end = await metrics(),
        keys = seen.keys.sort((a, b) => a - b)
      Object.assign(result, {
        longTasks: seen.long.length,
        longestMs: Math.max(0, ...seen.long),
        keyP95Ms: keys[Math.ceil(keys.length * 0.95) - 1],
        keys: keys.length,
        probeMs: seen.probeMs,
        heapMB: end.JSHeapUsedSize / 1e6,
        nodes: end.Nodes,
        jsAfterKB: await gzipKB(),
      })
    }
    if (screenshot) await page.screenshot({ path: screenshot })
    return results
  } finally {
    await browser.close()
  }
}

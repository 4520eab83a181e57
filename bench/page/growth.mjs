// What a long conversation, a full data folder and a huge recording cost.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, createWriteStream, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { inFolder, onAiSdk, peakMB, UPSHOT, withLauncher } from './launcher.mjs'
import { launch, measure, probe } from './measure.mjs'
import { repeated } from './median.mjs'
import { seedConversations } from './seed.mjs'
import { script, sentinel } from './workloads.mjs'

/** From a click in the sidebar, on a launcher that has not read the conversation, until its last answer is painted. */
async function openMs(url, title) {
  const browser = await launch()
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
    await page.addInitScript(probe)
    await page.goto(url)
    const link = await page.locator(`a[href="/c/${title}"]`).elementHandle()
    await sleep(1000)
    return await link.evaluate(async (element, word) => {
      const start = Date.now()
      element.click()
      return (await __bench.seen(word)) - start
    }, sentinel(title))
  } finally {
    await browser.close()
  }
}

export function longConversation(api, runs) {
  return inFolder(async (folder) => {
    const logOf = await seedConversations(folder, api, { short: 20, long: 2000 })
    const open = (title) =>
      repeated(runs, () => withLauncher(folder, onAiSdk(api), async ({ url }) => ({ ms: await openMs(url, title) })))
    const [short, long] = [await open('short'), await open('long')]
    const kept = join(folder, 'long.jsonl')
    copyFileSync(logOf('long'), kept)
    let problem
    const after = await repeated(runs, async () => {
      copyFileSync(kept, logOf('long'))
      const [result] = await withLauncher(folder, onAiSdk(api), ({ at, cpuMs }) =>
        measure(at('/c/long'), 'W1s', { api, cpuBeside: cpuMs }),
      )
      problem ??= result.failed ?? result.error
      return result
    })
    return {
      openShortMs: short.ms,
      openLongMs: long.ms,
      streamAfterMs: after.cpuMs,
      launcherAfterMs: after.launcherMs,
      problem,
    }
  })
}

/** From starting the process until it lists its conversations, which have 20 exchanges each. */
export function start(api, runs) {
  return inFolder(async (folder) => {
    const logOf = await seedConversations(folder, api, { c0: 20 })
    const timed = () =>
      repeated(runs, () => {
        const from = performance.now()
        return withLauncher(folder, onAiSdk(api), async (launcher) => {
          const listenMs = performance.now() - from
          await (await launcher.call('GET', '/conversations')).json()
          return { listenMs, listMs: performance.now() - from, peakMB: launcher.peakMB() }
        })
      })
    const few = await timed()
    const log = readFileSync(logOf('c0'))
    for (let index = 1; index < 1999; index++) writeFileSync(logOf(`c${index}`), log)
    return { few, many: await timed(), logKB: log.length / 1000 }
  })
}

function* recording(megabytes) {
  const run = `${script('SEED')
    .events.map((event) => `data: ${JSON.stringify(event)}\n\n`)
    .join('')}data: [DONE]\n\n`
  for (let bytes = 0; bytes < megabytes * 1e6; bytes += run.length) yield run
}

export function read(megabytes) {
  return inFolder(async (folder) => {
    const file = join(folder, 'runs.sse')
    await pipeline(Readable.from(recording(megabytes)), createWriteStream(file))
    const from = performance.now()
    const child = spawn(process.execPath, [UPSHOT, 'read', file], { stdio: ['ignore', 'pipe', 'inherit'] })
    child.stdout.resume()
    let peak = 0
    const timer = setInterval(() => (peak = peakMB(child.pid) || peak), 50)
    const [status] = await once(child, 'close')
    clearInterval(timer)
    if (status !== 0) throw new Error(`upshot read ended with ${status}`)
    return { seconds: (performance.now() - from) / 1000, peakMB: peak }
  })
}

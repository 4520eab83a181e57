// One workload on several pages, as medians.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { inFolder, onAiSdk, withLauncher } from './launcher.mjs'
import { measure } from './measure.mjs'
import { medians } from './median.mjs'
import { OWN_PAGES } from './targets.mjs'
import { WORKLOADS } from './workloads.mjs'

export const PAGES = {
  floor: 'f.html',
  useChat: 'a.html?tuned',
  'assistant-ui': 'b.html?tuned',
  Chat: 'u.html',
  launcher: undefined,
  static: 'static/index.html',
}

function onLauncher(workload, options) {
  return inFolder(async (folder) => {
    const results = await withLauncher(folder, onAiSdk(options.api), ({ url, cpuMs }) =>
      measure(url, workload, { ...options, cpuBeside: cpuMs }),
    )
    const logs = join(folder, 'conversations')
    const logBytes = readdirSync(logs).reduce((sum, name) => sum + statSync(join(logs, name)).size, 0)
    return results.map((result) => ({ ...result, logBytes }))
  })
}

function runOnce(api, page, workload, { runs, shots, traces }) {
  const options = {
    api,
    answers: WORKLOADS[workload].history ? runs : 1,
    screenshot: shots && join(shots, `${page}-${workload}.png`),
    traces,
  }
  return PAGES[page] ? measure(`${api}/${PAGES[page]}`, workload, options) : onLauncher(workload, options)
}

/**
 * The pages take turns, so that a slow minute of the machine does not fall on all the runs of one page. A workload with a
 * history is slow to set up, so there each page makes all its runs in its first turn.
 */
async function runInTurns(api, pages, workload, options) {
  const all = new Map(pages.map((page) => [page, []]))
  for (let turn = 0; turn < options.runs; turn++)
    for (const [page, results] of all)
      if (results.length < options.runs && !results.some(({ failed }) => failed))
        results.push(...(await runOnce(api, page, workload, options)))
  return all
}

async function countBusyTasks(api, page, workload, options) {
  const results = (await runInTurns(api, [page], workload, { ...options, traces: true })).get(page)
  return results.some(({ failed, error }) => failed || error) ? Number.NaN : medians(results).busyTasks
}

/** Gives each page's figures, by its name. */
export async function stream(api, pages, workload, options) {
  const byPage = {}
  for (const [page, results] of await runInTurns(api, pages, workload, options)) {
    const failed = results.find((it) => it.failed)?.failed
    const note = [failed, results.find((it) => it.error)?.error].filter(Boolean).join('; ')
    const figures = failed ? {} : medians(results)
    // A task that is long by the clock may only have waited for a core, and one that is not cannot be long in CPU time.
    if (OWN_PAGES.includes(page) && !failed)
      figures.busyTasks = figures.longTasks && (await countBusyTasks(api, page, workload, options))
    byPage[page] = { ...figures, worstMs: Math.max(...results.map((it) => it.longestMs)), note }
  }
  return byPage
}

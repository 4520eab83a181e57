// One workload on one page, as medians.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { inFolder, onAiSdk, withLauncher } from './launcher.mjs'
import { measure } from './measure.mjs'
import { medians } from './median.mjs'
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

export async function stream(api, page, workload, { runs, shots }) {
  const options = {
    api,
    answers: WORKLOADS[workload].history ? runs : 1,
    screenshot: shots && join(shots, `${page}-${workload}.png`),
  }
  const run = (more) =>
    PAGES[page]
      ? measure(`${api}/${PAGES[page]}`, workload, { ...options, ...more })
      : onLauncher(workload, { ...options, ...more })
  async function repeat(more) {
    const results = []
    while (results.length < runs && !results.some(({ failed }) => failed)) results.push(...(await run(more)))
    return results
  }
  const results = await repeat()
  const failed = results.find((it) => it.failed)?.failed
  const note = [failed, results.find((it) => it.error)?.error].filter(Boolean).join('; ')
  const figures = failed ? {} : medians(results)
  // A task that is long by the clock may only have waited for a core, and one that is not cannot be long in CPU time.
  if (page === 'launcher' && !failed)
    figures.busyTasks = figures.longTasks && medians(await repeat({ traces: true })).busyTasks
  return { ...figures, worstMs: Math.max(...results.map((it) => it.longestMs)), note }
}

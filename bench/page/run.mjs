// npm run bench -- [--parts compare,scale,long,pace,launcher] [--pages NAME,…] [--workloads NAME,…] [--runs N] [--json FILE] [--shots FOLDER]
// docs/performance.md describes it. Run nothing beside it. The exit status is 1 if a target is missed.
import { existsSync, writeFileSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { build, install, mustRun, root } from '../../scripts/prepare.mjs'
import { COMPARED, SCALED, targetsOf } from './targets.mjs'
import { SHAPE_NAMES, WORKLOADS } from './workloads.mjs'

const string = { type: 'string' }
const { values } = parseArgs({
  options: {
    parts: string,
    pages: string,
    workloads: string,
    json: string,
    shots: string,
    runs: { ...string, default: '3' },
  },
})
const parts = values.parts?.split(',') ?? (values.workloads ? [] : ['compare', 'scale', 'long', 'pace', 'launcher'])
const runs = Number(values.runs)

install()
build()
const here = { cwd: import.meta.dirname, stdio: 'inherit' }
if (!existsSync(join(here.cwd, 'node_modules'))) mustRun('npm ci', here)
// One of the pages holds Upshot's library, so they are built on every run.
mustRun('npm run build', here)
// These import what has only now been installed.
const [{ startServer }, { PAGES, stream }, growth, pace, { launch }] = await Promise.all(
  ['server', 'streaming', 'growth', 'pace', 'measure'].map((name) => import(`./${name}.mjs`)),
)

const pages = values.pages?.split(',') ?? Object.keys(PAGES)
const workloads = values.workloads?.split(',') ?? (parts.includes('compare') ? COMPARED : [])
const unknown = [...pages.filter((it) => !(it in PAGES)), ...workloads.filter((it) => !(it in WORKLOADS))]
if (unknown.length > 0) throw new Error(`There is no page or workload called ${unknown.join(', ')}.`)
const scaled = parts.includes('scale') ? [...SHAPE_NAMES, ...SCALED.map((it) => `${it}x10`)] : []
const plan = [...workloads.map((it) => [it, pages]), ...scaled.map((it) => [it, ['launcher']])]

const browser = await launch()
const results = {
  machine: `${cpus().length} × ${cpus()[0].model}, Node ${process.version}, Chromium ${browser.version()}`,
  streams: {},
}
await browser.close()
const server = await startServer(join(root, 'dist/static'))
const api = server.url
const save = () => values.json && writeFileSync(values.json, JSON.stringify(results, null, 1))
try {
  for (const [workload, names] of plan) {
    const byPage = await stream(api, names, workload, { runs, shots: values.shots })
    results.streams[workload] = { ...results.streams[workload], ...byPage }
    for (const [page, { cpuMs, note }] of Object.entries(byPage))
      console.error(`${workload}, ${page}: ${Math.round(cpuMs)} ms ${note}`)
    save()
  }
  if (parts.includes('long')) results.long = await growth.longConversation(api, runs)
  if (parts.includes('pace'))
    Object.assign(results, { idle: await pace.idle(runs), updates: await pace.updates(api, runs) })
  if (parts.includes('launcher'))
    results.launcher = {
      start: await growth.start(api, runs),
      read50MB: await growth.read(50),
      read500MB: await growth.read(500),
    }
} finally {
  server.close()
  save()
}

const COLUMNS = [
  'cpuMs',
  'scriptMs',
  'layoutMs',
  'styleMs',
  'launcherMs',
  'totalMs',
  'longTasks',
  'busyTasks',
  'worstMs',
  'lagMs',
  'keyP95Ms',
  'heapMB',
  'jsFirstKB',
]
const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_, it) => (typeof it === 'number' ? Number(it.toFixed(it < 100 ? 1 : 0)) : it)))
const { machine, streams, ...others } = rounded(results)
const targets = targetsOf(results, !values.parts && !values.pages && !values.workloads)
console.log(machine)
console.table(
  Object.fromEntries(
    plan.flatMap(([workload, names]) => names.map((page) => [`${workload}, ${page}`, streams[workload][page]])),
  ),
  COLUMNS,
)
console.log(JSON.stringify(others))
console.table(rounded(targets))
if (targets.some(({ met }) => !met)) process.exitCode = 1

// `npm run test:agents -- [NAME...] [PLAYWRIGHT OPTION...]`. With no arguments it also writes the tables in the docs.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { findChromium } from '../../scripts/chromium.mjs'
import { build, install, root } from '../../scripts/prepare.mjs'

install()
// These import the project's packages, which a fresh clone has only now.
const { loadAgents } = await import('./catalog.mjs')
const { writeTables } = await import('./compatibility-table.mjs')
const { installAgent } = await import('./install.mjs')

const args = process.argv.slice(2)
const firstOption = args.findIndex((arg) => arg.startsWith('-'))
const names = firstOption < 0 ? args : args.slice(0, firstOption)
const agents = await loadAgents()
const unknown = names.find((name) => !agents.some((agent) => agent.name === name))
if (unknown) {
  console.error(`upshot: no agent is named "${unknown}". Choose from ${agents.map(({ name }) => name).join(', ')}.`)
  process.exit(2)
}

for (const agent of agents.filter(({ name }) => names.length === 0 || names.includes(name))) {
  try {
    installAgent(agent)
  } catch (error) {
    console.error(`upshot: ${agent.title} was not installed: ${error.message}`)
    process.exit(1)
  }
}
build()

const report = join(root, 'test-results/agents/report.json')
rmSync(report, { force: true })
const { status } = spawnSync(
  'npx',
  [
    ...'playwright test --config test/playwright.config.ts --project=agents --workers=1 --reporter=list,json'.split(
      ' ',
    ),
    ...args.slice(names.length),
  ],
  {
    cwd: root,
    stdio: 'inherit',
    env: {
      ...process.env,
      CHROMIUM_PATH: await findChromium({ preferShell: true }),
      PLAYWRIGHT_JSON_OUTPUT_FILE: report,
      UPSHOT_AGENTS: names.join(),
    },
  },
)
if (args.length === 0 && existsSync(report)) writeTables(agents, JSON.parse(readFileSync(report, 'utf8')))
process.exit(status ?? 1)

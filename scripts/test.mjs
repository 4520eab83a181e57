import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { findChromium } from './chromium.mjs'
import { findPostgres } from './postgres.mjs'
import { build, install, mustRun, root } from './prepare.mjs'

install()
build()
const env = { ...process.env, CHROMIUM_PATH: await findChromium({ preferShell: true }) }
/** Node parses extra certificates at every start. The stages start it hundreds of times, and reach only loopback. */
const stageEnv = { ...env, NODE_EXTRA_CA_CERTS: undefined }
const playwright = (project) => `npx playwright test --config test/playwright.config.ts --project=${project}`

const STAGES = {
  'Lint and types': 'npm run --silent lint && npm run --silent typecheck',
  'Unit tests': 'npx vitest run --project=node --project=dom',
  'Browser tests': playwright('browser'),
}

/** A stage's output is printed whole when it ends, so that the stages do not interleave. */
async function runStage(name, command) {
  const started = Date.now()
  const child = spawn(command, { cwd: root, env: stageEnv, shell: true, stdio: ['ignore', 'pipe', 'pipe'] })
  const output = []
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk))
  const [status] = await once(child, 'close')
  const summary = `${name} ${status === 0 ? 'passed' : 'FAILED'} in ${Math.round((Date.now() - started) / 1000)} s.`
  console.log(`\n${name}\n\n${Buffer.concat(output).toString()}`)
  if (status !== 0) process.exitCode = 1
  return summary
}

const [project] = process.argv.slice(2)
if (project === 'team') {
  findPostgres()
  mustRun('npx vitest run --project=team', { stdio: 'inherit', env })
}
if (project === 'slow') mustRun('npx vitest run --project=slow-node --project=slow-dom', { stdio: 'inherit', env })
if (project) mustRun(playwright(project), { stdio: 'inherit', env })
else {
  console.log(`Running side by side: ${Object.keys(STAGES).join(', ').toLowerCase()}.`)
  const summaries = await Promise.all(Object.entries(STAGES).map(([name, command]) => runStage(name, command)))
  console.log(summaries.join('\n'))
}

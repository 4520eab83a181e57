import { findChromium } from './chromium.mjs'
import { build, install, mustRun } from './prepare.mjs'

install()
build()
const options = { stdio: 'inherit', env: { ...process.env, CHROMIUM_PATH: await findChromium() } }
const commands = process.argv.includes('--live')
  ? ['npx playwright test --config test/playwright.config.ts --project live']
  : [
      'npm run --silent lint',
      'npm run --silent typecheck',
      'npx vitest run',
      'npx playwright test --config test/playwright.config.ts --project browser',
    ]
for (const command of commands) mustRun(command, options)

import { findChromium } from './chromium.mjs'
import { build, install, mustRun } from './prepare.mjs'

install()
build()
const options = { stdio: 'inherit', env: { ...process.env, CHROMIUM_PATH: await findChromium({ preferShell: true }) } }
const playwright = (project) => `npx playwright test --config test/playwright.config.ts --project=${project}`
const [optIn] = process.argv.slice(2)
const commands = optIn
  ? [playwright(optIn)]
  : ['npm run --silent lint', 'npm run --silent typecheck', 'npx vitest run', playwright('browser')]
for (const command of commands) mustRun(command, options)

import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { succeeds } from './prepare.mjs'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe']

/** It makes no window for each page, and so runs the browser tests in about two thirds of the time. */
const SHELL = 'chromium-headless-shell'

function onPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path))
}

async function fromPlaywright() {
  const { chromium } = await import('@playwright/test')
  const path = chromium.executablePath()
  if (!existsSync(path)) succeeds('npx playwright install --no-shell chromium', { timeout: 300_000 })
  return existsSync(path) ? path : undefined
}

function fromDebian(name) {
  if (process.getuid?.() !== 0) return undefined
  succeeds(`apt-get update && apt-get install -y ${name}`, {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  })
  return onPath([name])
}

/** Ends the process when there is no browser to be had, since the tests must never pass without one. */
export async function findChromium({ preferShell = false } = {}) {
  const names = preferShell ? [SHELL, ...NAMES] : NAMES
  const setting = process.env.CHROMIUM_PATH
  const path = setting || onPath(names) || (await fromPlaywright()) || fromDebian(names[0])
  if (path && existsSync(path)) return path
  console.error(
    setting
      ? `upshot: CHROMIUM_PATH is ${setting}, and there is no such file.`
      : 'upshot: the browser tests need Chromium. Install it, or set CHROMIUM_PATH.',
  )
  process.exit(1)
}

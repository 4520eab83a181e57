import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { test as base, expect } from '@playwright/test'
import { mockOf } from '../mock/client'
import { serve, startUpshot } from './launcher'

/** The page by its stable names. */
export function partsOf(page) {
  const part = (name) => page.locator(`[data-part="${name}"]`)
  const button = (name) => page.getByRole('button', { name, exact: true })
  const message = page.getByRole('textbox', { name: 'Message', exact: true })
  return {
    ...Object.fromEntries(['prompt', 'activity', 'answer', 'ask', 'notice'].map((name) => [name, part(name)])),
    button,
    message,
    log: page.getByRole('region', { name: 'Conversation', exact: true }),
    final: page.locator('[data-part="answer"][data-state="final"]'),
    fold: part('activity').last().getByRole('button').first(),
    async send(text = 'Go.') {
      const before = await part('prompt').count()
      await message.fill(text)
      await button('Send').click()
      await expect(part('prompt').nth(before)).toBeAttached()
    },
    idle: () => expect(button('Send')).toBeVisible(),
  }
}

export async function expectAccessible(page, part = 'html') {
  // Legacy mode spares a blank page for each check, and differs only for frames from other origins.
  const { violations } = await new AxeBuilder({ page }).include(part).setLegacyMode().analyze()
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`)).toEqual([])
}

/** Over WebDriver BiDi, Playwright fills a box by setting its value, which React takes for its own change and ignores. */
function fillAsTyped() {
  const insert = (text) => void document.execCommand('insertText', false, text)
  Object.defineProperty(window, '__pw_bidiInsertText', { get: () => insert, set() {} })
}

/** Each test gets a launcher and a data folder of its own, and fails on any error in the page. */
export const test = base.extend({
  ui: ({ page }, provide) => provide(partsOf(page)),

  async app({ page, browserName }, provide) {
    if (browserName === 'firefox') await page.context().addInitScript(fillAsTyped)
    const dataDir = mkdtempSync(join(tmpdir(), 'upshot-'))
    const servers = []
    const errors = []
    const allowed = []
    let launcher
    page.on('pageerror', (error) => errors.push(error.message))
    page.on(
      'console',
      (entry) => entry.type() === 'error' && !entry.text().startsWith('Failed to load') && errors.push(entry.text()),
    )

    const app = {
      dataDir,
      allowErrors: (pattern) => allowed.push(pattern),
      async serve(handler) {
        servers.push(await serve(handler))
        return servers.at(-1)
      },
      async launch(...args) {
        launcher = await startUpshot([
          ...args.filter((arg) => arg === 'demo'),
          '--port',
          '0',
          '--data-dir',
          dataDir,
          ...args.filter((arg) => arg !== 'demo'),
        ])
        return launcher
      },
      /** Opens the chat on a server: a fetch handler, or an address. */
      async open(agent, ...args) {
        const server = typeof agent === 'function' ? await app.serve(agent) : { url: agent }
        await app.launch(...(server.url ? [server.url] : []), ...args)
        await page.goto(launcher.address)
        await expect(page.getByRole('heading', { name: 'What should the agent do?' })).toBeVisible()
        return { server, launcher }
      },
      /** Opens the chat on a mock that plays these turns, and sends their prompt. */
      async play(turns, options = {}) {
        const opened = await app.open(mockOf(turns, options).fetch)
        await partsOf(page).send()
        return opened
      },
      logPath: () => join(dataDir, 'conversations', `${page.url().split('/').at(-1)}.jsonl`),
      log: () => readFileSync(app.logPath(), 'utf8'),
    }
    await provide(app)
    await page.close()
    await launcher?.stop()
    for (const server of servers) server.stop()
    rmSync(dataDir, { recursive: true })
    expect(errors.filter((error) => !allowed.some((pattern) => pattern.test(error)))).toEqual([])
  },
})

/** Picks an option of the select with this label, by the option's value or by the start of its name. */
export async function choose(page, label, option) {
  await page.getByRole('combobox', { name: label, exact: true }).click()
  const menu = page.getByRole('listbox', { name: label, exact: true })
  const byValue = menu.locator(`[data-value="${option}"]`)
  await expect(menu).toBeVisible()
  await ((await byValue.count()) > 0 ? byValue : menu.getByRole('option', { name: option }).first()).click()
}

export async function chooseFolder(page, folder) {
  await page.getByRole('button', { name: /^Working directory/ }).click()
  await page.getByRole('combobox', { name: 'Working directory' }).fill(folder)
  await page.getByRole('option', { name: folder }).first().click()
}

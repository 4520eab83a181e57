import { chmodSync, mkdirSync, readdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { ACP_AGENT } from '../support/acp'
import { startUpshot } from '../support/launcher'
import { choose, chooseFolder, expectAccessible, test } from '../support/page'
import { git, makeRepository, writeFiles } from '../support/repository'

const RATES = Array.from({ length: 12 }, (_, index) => `const rate${index} = ${index} // percent\n`).join('')
const CART = `${RATES}\nexport function total(price, count) {\n  return price\n}\n`

test('by keyboard: pick a project, review its true changes, revert, undo, comment and mention a file', async ({
  app,
  page,
  ui,
}) => {
  const project = join(realpathSync(app.dataDir), 'shop')
  makeRepository(project, { 'cart.js': CART, 'notes.txt': 'Ship on Friday.\n' })
  await app.open(undefined, '--acp', `cd "${app.dataDir}" && ${ACP_AGENT}`)
  const { keyboard } = page

  await page.getByRole('combobox', { name: 'Mode' }).press('ArrowDown')
  await expect(page.getByRole('option', { name: 'ask' })).toHaveAttribute('data-active-item')
  await keyboard.press('t')
  await expect(page.getByRole('option', { name: 'trust' })).toHaveAttribute('data-active-item')
  await keyboard.press('Enter')
  await expect(page.getByRole('combobox', { name: 'Mode' })).toBeFocused()
  await expect(page.getByRole('combobox', { name: 'Mode' })).toContainText('trust')

  await page.getByRole('button', { name: /^Working directory/ }).press('Enter')
  await page.getByRole('combobox', { name: 'Working directory' }).fill(project.slice(0, -2))
  await expect(page.getByRole('option').first()).toContainText(project)
  await keyboard.press('Enter')
  await expect(page.getByRole('main')).toContainText('Branch main')
  await ui.send('Fix the cart.')
  const changed = page.getByRole('group', { name: 'Changed files' })
  await expect(changed.getByRole('listitem')).toHaveText([
    'NOTES.md renamed',
    /cart.js\s+\+1 −1/,
    'logo.png added, binary',
  ])
  await expect(changed).toContainText('No tool named 2 of these files')

  await changed.getByRole('button', { name: 'cart.js' }).press('Enter')
  const review = page.getByRole('dialog', { name: 'Review changes' })
  await expect(review.locator('.md-keyword').first()).toBeVisible()
  await review.getByRole('combobox').press('Enter')
  await expect(page.getByRole('listbox')).toBeFocused()
  await keyboard.press('Escape')
  await expect(review.getByRole('combobox')).toBeFocused()
  await ui.button('Comment on removed line 15').press('ArrowDown')
  await keyboard.press('Enter')
  await keyboard.type('Round this.')
  await keyboard.press('Escape')
  await expect(ui.button('Comment on line 15')).toBeFocused()
  await expectAccessible(page, 'dialog')

  await ui.button('Revert exchange').press('Enter')
  const preview = page.getByRole('dialog', { name: 'Revert these changes?' })
  await expect(preview.getByRole('listitem').filter({ hasText: 'No tool named it' })).toHaveCount(2)
  await ui.button('Revert 3 files').press('Enter')
  await expect(ui.button('Undo all reverts')).toBeFocused()
  expect(git(project, 'status', '--short')).toBe('')
  await keyboard.press('Enter')
  await expect(ui.button('Revert exchange')).toBeVisible()
  expect(readdirSync(project)).toContain('logo.png')

  await page.reload()
  await ui.button('Changes').press('Enter')
  await ui.button('Send 1 comment').press('Enter')
  await expect(ui.prompt.last()).toHaveText(/cart\.js:15\s+> return price \* count\s+Round this\./)
  await expect(ui.final).toHaveCount(2)
  await expect(ui.message).toHaveValue('')

  await ui.message.pressSequentially('Read @car')
  await expect(page.getByRole('listbox', { name: 'Files' }).getByRole('option')).toHaveText(['cart.js'])
  await keyboard.press('Tab')
  await expect(ui.message).toHaveValue('Read @cart.js ')
  await keyboard.press('Enter')
  await expect(ui.final.last()).toHaveText('Prompts: 3. resource_link cart.js')
})

test('an agent on PATH is offered, starts only when it is chosen, and logs in its own way', async ({
  app,
  page,
  ui,
}) => {
  const [bin, home] = ['bin', 'home'].map((name) => join(app.dataDir, name))
  mkdirSync(home)
  writeFiles(bin, { opencode: `#!/bin/sh\ntouch started\nexec ${ACP_AGENT} --locked\n` })
  chmodSync(join(bin, 'opencode'), 0o755)
  const args = ['--port', '0', '--data-dir', join(app.dataDir, 'data')]
  const launcher = await startUpshot(args, { cwd: home, env: { UPSHOT_AGENT_PATH: bin } })
  try {
    await page.goto(launcher.address)
    await expect(ui.button('opencode')).toBeVisible()
    expect(readdirSync(home)).toEqual([])
    await ui.button('opencode').click()
    await expect(ui.button('Use my key')).toBeVisible()
    await ui.button('Use my key').click()
    await expect(page.getByRole('combobox', { name: 'Mode' })).toBeVisible()
    await ui.send('Hello')
    await expect(ui.final).toHaveText('Prompts: 1.')
  } finally {
    await launcher.stop()
  }
})

test('the gallery’s story reverts a file', async ({ app, page, ui }) => {
  await app.open()
  await page.getByRole('link', { name: 'Demo and replay' }).click()
  await page.getByRole('link', { name: 'Review, comment and revert' }).first().click()
  await ui.button('Review').click()
  await ui.button('Revert file').click()
  await ui.button('Revert 1 file').click()
  await expect(ui.button('Undo revert')).toBeVisible()
})

test('the sidebar groups by project', async ({ app, page, ui }) => {
  await app.open()
  await chooseFolder(page, '/srv/shop')
  await ui.send('Hello')
  await ui.button('Settings').click()
  await choose(page, 'Group conversations', 'project')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('navigation').getByRole('heading', { level: 2 })).toHaveText(['shop'])
})

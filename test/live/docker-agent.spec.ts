// Drives the page against a real docker-agent, whose model is scripted.
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { choose, chooseFolder } from '../support/page'
import { git, makeRepository } from '../support/repository'
import { test } from './fixture'

const api = (rig, path, body?) =>
  fetch(
    `${rig.url}/api${path}`,
    body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) },
  )
const sessionOf = (page) => `/sessions/${page.url().split('/').at(-1)}`
const message = (content) => ({ messages: [{ role: 'user', content }] })

/** Waits for this very card to go, since the next one looks the same. */
async function answerAsk(ui, name) {
  const card = await ui.ask.elementHandle()
  await ui.button(name).click()
  await card.waitForElementState('hidden')
}

for (const [name, answer, { buttons = [], state = 'final', line } = {}] of [
  ['plain', 'Hello! How can I help?'],
  ['tools', 'The notes say: ship on Friday.', { line: '3 steps · 1 failed' }],
  ['coding', /There are no tests yet\.$/, { buttons: ['Approve', 'Approve'], line: '4 steps · 1 failed' }],
  ['reject', 'Understood, I left the notes alone.', { buttons: ['Reject'], line: '1 rejected' }],
  ['two-approvals', 'One ran and one was refused.', { buttons: ['Approve', 'Reject'], line: '2 steps · 1 rejected' }],
  ['subagent', 'The researcher says Friday.', { line: '2 steps · researcher' }],
  ['nested', 'Friday, and it was checked.', { buttons: ['Approve'], line: '4 steps · researcher · checker' }],
  ['subagent-fails', 'The writer failed, so here is mine: ship it.', { line: 'writer · 1 failed' }],
  ['handoff', 'I have refunded one charge.', { line: 'billing' }],
  ['forced-handoff', 'The plan is to ship on Friday.', { line: 'writer' }],
  ['background', 'The writer is on it.', { buttons: ['Approve', 'Approve'], line: '2 steps · writer' }],
  ['skill', 'The review found nothing.', { buttons: ['Approve'], line: '2 steps' }],
  ['empty-last-turn', 'The answer is Friday.', { state: 'stand-in' }],
  ['length', 'This answer is cut o', { state: 'cut-off' }],
  ['refusal', 'I cannot help with that.', { state: 'refused' }],
  ['no-finish-reason', 'Second try.'],
  ['retry', 'The notes say Friday.'],
  ['fallback', 'The spare model answers.'],
  ['compaction', 'Still Friday.'],
  ['limit-approve', 'Thought enough.', { buttons: ['Approve'] }],
  ['limit-decline', 'Still thinking.', { buttons: ['Reject'], state: 'stand-in' }],
]) {
  test(`${name}, live and after a reload`, async ({ begin, page, ui }) => {
    await begin(name)
    for (const button of buttons) await answerAsk(ui, button)
    for (const _ of ['live', 'reloaded']) {
      await ui.idle()
      await expect(ui.answer).toHaveText([answer])
      await expect(ui.answer).toHaveAttribute('data-state', state)
      if (line) await expect(ui.activity).toContainText(line)
      await page.reload()
    }
  })
}

test("parallel sub-agents: the answer is the stored root's, however the server's race goes", async ({
  begin,
  page,
  rig,
  ui,
}) => {
  await begin('parallel-refused')
  await ui.idle()
  const { messages } = await (await api(rig, sessionOf(page))).json()
  await expect(ui.answer).toHaveText([messages.at(-1).message.content])
})

test('a cached answer comes from history', async ({ begin, ui }) => {
  await begin('cached')
  await ui.idle()
  await ui.send('What is two and two?')
  await expect(ui.final).toHaveText(['Four.', 'Four.'])
})

test('a form waits through a reload, and its values reach the tool', async ({ begin, page, ui }) => {
  await begin('form')
  await expect(ui.ask).toContainText('Which day?')
  await page.reload()
  await ui.ask.getByRole('combobox').click()
  await page.getByRole('option', { name: 'Friday' }).click()
  await ui.ask.getByRole('checkbox').check()
  await ui.button('Submit').click()
  await expect(ui.final).toHaveText('Friday it is.')
  await ui.fold.click()
  await page.getByRole('button', { name: /^Asked you/ }).click()
  await expect(page.getByRole('group', { name: 'Output' })).toContainText('dayFridaynotifytrue')
})

test('a model error is named', async ({ begin, ui }) => {
  await begin('model-error')
  await expect(ui.notice).toContainText(/Failed.*bad request/)
  await expect(ui.answer).toHaveCount(0)
})

test('Stop keeps the draft, and the next prompt runs at once', async ({ begin, ui }) => {
  await begin('disconnect')
  await expect(ui.answer).toContainText('On and on')
  await ui.button('Stop').click()
  await expect(ui.answer).toHaveAttribute('data-state', 'interrupted')
  await ui.send('Say hello.')
  await expect(ui.final).toHaveText('Hello! How can I help?')
  await expect(ui.prompt).toHaveCount(2)
})

test('Reject and stop runs nothing, and the server stores the rejection', async ({ begin, page, rig, ui }) => {
  await begin('reject')
  await page.getByRole('textbox', { name: 'Reason for rejecting' }).fill('Keep them')
  await ui.button('Reject and stop').click()
  await expect(ui.notice).toContainText('Rejected and stopped')
  await ui.send('Say hello.')
  await expect(ui.answer).toHaveText(['Hello! How can I help?'])
  expect(existsSync(join(rig.home, 'project/notes.txt'))).toBe(true)
  expect(await (await api(rig, sessionOf(page))).text()).toContain('Reason: Keep them')
})

test("another client's steer stays visible", async ({ begin, page, rig, ui }) => {
  await begin('approve')
  await expect(ui.ask).toBeVisible()
  await api(rig, `${sessionOf(page)}/steer`, message('Briefly, please.'))
  await ui.button('Approve').click()
  await ui.idle()
  await page.reload()
  await expect(ui.prompt).toHaveText(['Count the lines.', 'Briefly, please.'])
  await expect(ui.answer).toHaveText(['It has one line.'])
})

test("another client's session opens from history, and gains its later exchanges", async ({ app, page, rig, ui }) => {
  const { id } = await (await api(rig, '/sessions', { title: 'From elsewhere' })).json()
  const run = async (prompt) => (await api(rig, `/sessions/${id}/agent/team`, message(prompt))).text()
  await run('Ask the researcher.')
  await app.open(rig.url)
  await page.getByRole('link', { name: 'From elsewhere' }).click()
  await expect(ui.answer).toHaveText(['The researcher says Friday.'])
  await run('Say hello.')
  await page.reload()
  await expect(ui.answer).toHaveText(['The researcher says Friday.', 'Hello! How can I help?'])
})

test('the working directory is used, and a missing one is named', async ({ app, page, rig, ui }) => {
  await app.open(rig.url)
  const folder = join(rig.home, 'elsewhere')
  await choose(page, 'Agent', 'team')
  await chooseFolder(page, folder)
  await ui.message.fill('What is in the notes?')
  await ui.message.press('Enter')
  await expect(page.getByRole('alert')).toContainText(`cannot work in ${folder}`)
  mkdirSync(folder)
  await ui.message.press('Enter')
  await expect(ui.activity).toContainText('3 steps · 2 failed')
  await expect(page.locator('header')).toContainText('team · …/elsewhere')
})

test("a prompt over the server's limit is explained and kept", async ({ app, rig, ui }) => {
  await app.open(rig.url)
  await ui.send('word '.repeat(220_000))
  await expect(ui.notice).toContainText('too large')
  await expect(ui.button('Retry')).toBeHidden()
})

test.describe('with a token', () => {
  test.use({ rigFlags: [['--auth-token', 'sesame'], { scope: 'test' }] })

  test('Connect takes it', async ({ app, page, rig, ui }) => {
    await app.open(rig.url)
    await expect(page.getByRole('alert')).toContainText('needs a valid token')
    await ui.button('Connect').click()
    await page.getByRole('dialog').getByLabel('Token').fill('sesame')
    await page.keyboard.press('Enter')
    await choose(page, 'Agent', 'team')
    await ui.send('Say hello.')
    await expect(ui.final).toHaveText('Hello! How can I help?')
  })
})

test('its changes in a git repository are reviewed and reverted, on a phone', async ({ app, page, rig, ui }) => {
  const folder = join(rig.home, 'shop')
  makeRepository(folder, { 'sum.js': 'export const sum = (a, b) => a - b\n' })
  await page.setViewportSize({ width: 390, height: 700 })
  await app.open(rig.url)
  await choose(page, 'Agent', 'team')
  await chooseFolder(page, folder)
  await ui.send('Fix the sum function.')
  for (const tool of ['edit_file', 'shell']) {
    await expect(ui.ask).toContainText(`wants to use ${tool}`)
    await expect(async () => {
      await ui.button('Approve').click({ timeout: 1000 })
      await expect(ui.ask.filter({ hasText: `wants to use ${tool}` })).toBeHidden({ timeout: 2000 })
    }).toPass()
  }
  await ui.button('Review').click()
  await expect(page.getByRole('group', { name: 'Changes to sum.js' })).toContainText('a + b')
  await ui.button('Revert file').click()
  await ui.button('Revert 1 file').click()
  await expect(ui.button('Undo revert')).toBeVisible()
  expect(git(folder, 'status', '--short')).toBe('')
})

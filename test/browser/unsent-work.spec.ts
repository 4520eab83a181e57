import { expect } from '@playwright/test'
import { shell } from '../support/calls'
import { test } from '../support/page'

const SCHEMA = {
  type: 'object',
  required: ['regions'],
  properties: {
    notes: { type: 'string' },
    regions: { type: 'array', items: { enum: ['eu', 'us', 'asia'] }, maxItems: 2 },
    copies: { type: 'integer', exclusiveMinimum: 0 },
    start: { type: 'string', format: 'date-time' },
    password: { type: 'string' },
  },
}

test('a form is checked against its schema, and outlasts a reload without its secret', async ({ app, page, ui }) => {
  const form = { name: 'user_prompt', args: {}, ask: { message: 'Deploy?', schema: SCHEMA } }
  await app.play([{ calls: [form] }, { text: 'Done.' }])
  const field = (name) => ui.ask.getByLabel(name, { exact: true })
  await field('notes').fill('one\ntwo\nthree')
  await field('copies').fill('0')
  await field('start').fill('soon')
  await field('password').fill('hunter22')
  await ui.button('Submit').click()
  await expect(ui.ask).toContainText(/Choose an answer.*more than 0.*a date and time/s)
  for (const region of ['eu', 'us', 'asia']) await field(region).check()
  await expect(ui.ask).toContainText('Choose at most 2.')

  await page.reload()
  await expect(field('password')).toHaveValue('')
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('hunter22')
  await field('asia').uncheck()
  await field('copies').fill('2')
  await field('start').clear()
  const [reply] = await Promise.all([page.waitForRequest('**/asks/*'), ui.button('Submit').click()])
  await expect(ui.final).toHaveText('Done.')
  const { content } = reply.postDataJSON()
  expect(content).toEqual({ notes: 'one\ntwo\nthree', regions: ['eu', 'us'], copies: 2 })
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('three')
})

test('attachments, a reason and open edits outlast a reload, all in reach on a phone', async ({ app, page, ui }) => {
  await page.setViewportSize({ width: 360, height: 640 })
  await app.play([{ calls: [shell('ls --all --long && npm run build --workspace shop')] }, { text: 'Done.' }])
  const box = (name) => page.getByRole('textbox', { name })
  await box('Reason for rejecting').fill('Not yet')
  await ui.message.fill('Later')
  await ui.button('Queue').click()
  await expect(page.getByText('1 queued')).toBeInViewport()
  const rules = ui.ask.locator('p', { hasText: 'Always allow' })
  expect(await rules.evaluate((line) => line.scrollWidth - line.clientWidth)).toBe(0)
  await ui.button('Edit').click()
  await box('Queued message').fill('Much later')
  await ui.button('Edit in a fork').click()
  await box('Edited prompt').fill('Go on.')
  await page.locator('[type=file]').setInputFiles({ name: 'notes.txt', mimeType: '', buffer: Buffer.from('a') })
  await expect(ui.button('Remove notes.txt')).toBeAttached()
  const asksBeforeClosing = () => !dispatchEvent(new Event('beforeunload', { cancelable: true }))
  await expect.poll(() => page.evaluate(asksBeforeClosing)).toBe(false)

  await page.reload()
  await expect(box('Reason for rejecting')).toHaveValue('Not yet')
  await expect(box('Queued message')).toHaveValue('Much later')
  await expect(box('Edited prompt')).toHaveValue('Go on.')
  await expect(ui.button('Remove notes.txt')).toBeAttached()
})

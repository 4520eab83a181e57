import { expect } from '@playwright/test'
import { never } from '../mock/client'
import { readFile } from '../support/calls'
import { test } from '../support/page'

test('no image loads before a click, wherever it is written', async ({ app, page, ui }) => {
  const counter = await app.serve(() => new Response(''))
  const url = `${counter.url}/i.png?note=CANARY`
  const text = `![one](${url}) ![two][ref] <img src="${url}"> ![own](/api/v1/conversations?note=CANARY)\n\n<script>throw 1</script>\n\n[ref]: ${url}`
  const leaks = []
  page.on('request', (request) => request.url().includes('CANARY') && leaks.push(request.url()))
  await app.play([{ reasoning: text, text, calls: [readFile('a', { result: text })] }, { text }])
  await ui.idle()
  await ui.fold.click()
  await page.getByRole('button', { name: 'Read a' }).click()
  await expect(page.getByRole('group', { name: 'Output' })).toContainText('<img src=')
  await expect(ui.answer).toContainText('<script>')
  await expect(page.locator('main img')).toHaveCount(0)
  expect(leaks).toEqual([])

  await ui.answer
    .getByRole('button', { name: new URL(counter.url).host })
    .first()
    .click()
  await expect.poll(() => counter.requests.map(({ headers }) => headers.referer)).toEqual([undefined])
})

test('a link shows its host and opens with no opener or referrer, and bad ones are no links', async ({
  app,
  page,
  ui,
}) => {
  const counter = await app.serve(() => new Response('Docs'))
  await app.play([
    { text: [`[Project docs](${counter.url}/?note=CANARY) [run](javascript:void(0)) and ${counter.url}/hal`, never] },
  ])
  await expect(ui.answer).toContainText(new URL(counter.url).host)
  await ui.answer.getByRole('link').hover()
  expect(counter.requests).toEqual([])
  const [opened] = await Promise.all([page.context().waitForEvent('page'), ui.answer.getByRole('link').click()])
  await expect(opened.getByText('Docs')).toBeVisible()
  expect([await opened.evaluate(() => window.opener), counter.requests[0].headers.referer]).toEqual([null, undefined])
})

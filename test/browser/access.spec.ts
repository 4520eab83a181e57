import { createServer } from 'node:http'
import { expect } from '@playwright/test'
import { mockOf } from '../mock/client'
import { expectAccessible, partsOf, test } from '../support/page'
import { logOf, said } from '../support/stored'

const ran = ({ requests }) => requests.filter(({ url }) => url.includes('/agent/')).length

test('a page without the token says how to get in, and nothing that opens Upshot goes to another port', async ({
  app,
  page,
  ui,
}) => {
  const launcher = await app.launch()
  await page.goto(launcher.url)
  await expect(page.getByRole('heading', { name: 'Upshot needs its token' })).toBeVisible()
  await expectAccessible(page)
  await page.getByLabel('Address or token').fill('wrong')
  await ui.button('Open').click()
  await expect(page.getByRole('alert')).toContainText('not the token')
  await page.getByLabel('Address or token').fill(launcher.address)
  await ui.button('Open').click()
  await expect(ui.message).toBeVisible()

  await page.goto(launcher.address)
  await expect(ui.message).toBeVisible()
  expect(page.url()).not.toContain(launcher.token)
  const other = await app.serve(() => new Response('Another program'))
  await page.evaluate((url) => location.assign(url), other.url)
  await page.waitForURL(other.url)
  expect(JSON.stringify(other.requests.map(({ headers }) => headers))).not.toContain(launcher.token)
  expect(await page.context().cookies()).toEqual([])
})

test('a tab keeps its backend whatever another tab connects to, also over a reload', async ({ app, page, ui }) => {
  const { server: mine, launcher } = await app.open(mockOf([{ text: 'Mine.' }]).fetch)
  const theirs = await app.serve(mockOf([{ text: 'Theirs.' }]).fetch)
  await ui.message.fill('Go.')
  await launcher.fetch('/api/v1/backend', { method: 'PUT', body: JSON.stringify({ url: theirs.url }) })
  await page.getByRole('combobox', { name: 'Backend' }).click()
  await expect(page.getByRole('option')).toHaveCount(3)
  await page.keyboard.press('Escape')
  await page.reload()
  await expect(ui.message).toHaveAttribute('placeholder', `Message ${new URL(mine.url).host}`)
  await ui.button('Send').click()
  await expect(ui.final).toHaveText('Mine.')
  await expect(page.locator('main header')).toContainText(new URL(mine.url).host)

  const second = await page.context().newPage()
  await second.goto(launcher.url)
  await partsOf(second).send()
  await expect(partsOf(second).final).toHaveText('Theirs.')
  expect([ran(mine), ran(theirs)]).toEqual([1, 1])
})

test('an imported folder waits for a word', async ({ app, page, ui }) => {
  const launcher = await app.launch()
  await launcher.fetch('/api/v1/imports', {
    method: 'POST',
    body: logOf('theirs', [said('Go', 'Done')], { cwd: '/their/folder' }),
  })
  await page.goto(launcher.at('/c/theirs'))
  const card = page.getByRole('region', { name: 'Folder' })
  await expect(card).toContainText('/their/folder')
  await expect(page.locator('main header')).not.toContainText('/their/folder')
  await ui.button('Use this folder').click()
  await expect(page.locator('main header')).toContainText('/their/folder')
  await expect(card).toHaveCount(0)
})

test("an open tab does not give the token to a program that takes the launcher's port", async ({ app, page, ui }) => {
  const launcher = await app.launch()
  await page.goto(launcher.address)
  await expect(ui.message).toBeVisible()
  await launcher.stop()
  const seen = []
  const other = createServer(({ url, headers }, response) => {
    seen.push(JSON.stringify({ url, headers }))
    response.writeHead(401).end('{"id":"mine"}')
  }).listen(Number(new URL(launcher.url).port), '127.0.0.1')
  await expect.poll(() => seen.join()).toContain('/api/launch')
  other.close().closeAllConnections()
  expect(seen.join()).not.toContain(launcher.token)
})

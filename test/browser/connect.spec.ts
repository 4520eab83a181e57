import { expect } from '@playwright/test'
import { test } from '../support/page'

const frames = [{ type: 'data-weather', data: { city: 'Paris', celsius: 18 } }, { type: 'finish' }]

/** Like most frameworks, it checks the token only on the route's own method. */
function guarded(request) {
  if (request.method !== 'POST') return new Response(null, { status: request.url.endsWith('/chat') ? 405 : 404 })
  if (request.headers.get('authorization') !== 'Bearer sesame-123') return new Response(null, { status: 401 })
  return new Response(frames.map((it) => `data: ${JSON.stringify(it)}\n\n`).join(''))
}

test('Connect doubts, cancels, remembers and removes, and a conversation asks for its token again', async ({
  app,
  page,
  ui,
}) => {
  const { url } = await app.serve(guarded)
  let open
  const opened = new Promise((resolve) => (open = resolve))
  const slow = await app.serve((request) => opened.then(() => guarded(request)))
  const first = await app.launch()
  await page.goto(first.address)
  const dialog = page.getByRole('dialog')
  async function submit(address, token = '') {
    await dialog.getByLabel('URL').fill(address)
    await dialog.getByLabel('Token').fill(token)
    await dialog.getByRole('button', { name: 'Connect', exact: true }).click()
  }

  await ui.button('Connect').click()
  await submit(`${slow.url}/chat`)
  await expect.poll(() => slow.requests.length).toBeGreaterThan(0)
  await ui.button('Cancel').click()
  await ui.button('Connect').click()
  await submit(`${url}/chta`)
  await expect(dialog).toContainText('Unproven')
  await expect(ui.button('Connect anyway')).toBeVisible()
  open()
  await submit(`${url}/chat`, 'sesame-123')
  await expect(dialog).toBeHidden()
  await ui.send()
  await expect(page.getByRole('list', { name: 'Data' })).toContainText('Paris')
  await ui.idle()

  await first.stop()
  const second = await app.launch()
  await page.goto(second.at(new URL(page.url()).pathname))
  await page.getByLabel(/^Token for/).fill('sesame-123')
  await ui.button('Connect again').click()
  await expect(page.getByLabel(/^Token for/)).toBeHidden()
  await ui.send()
  await expect(page.getByRole('list', { name: 'Data' })).toHaveCount(2)
  await expect(ui.log).not.toContainText('No answer')

  await ui.button('Connect').click()
  await expect(dialog.getByRole('listitem')).toHaveText([/\/chat$/])
  await dialog.getByRole('button', { name: /^Remove/ }).click()
  await expect(dialog.getByRole('listitem')).toHaveCount(0)
})

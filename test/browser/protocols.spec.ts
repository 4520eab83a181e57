import { expect } from '@playwright/test'
import { agUiServer } from '../official/ag-ui-server'
import { aiSdkServer } from '../official/ai-sdk-server'
import { NARRATION, recap } from '../official/script'
import { pageOf } from '../support/engine'
import { test } from '../support/page'

test('two exchanges with an approval, on the official AG-UI and AI SDK packages', async ({ app, page, ui }) => {
  for (const createServer of [agUiServer, aiSdkServer]) {
    const server = createServer()
    const { launcher } = await app.open((await app.serve(server.fetch)).url + server.path)
    await ui.send('Delete old.log.')
    await expect(ui.ask).toContainText('old.log')
    expect(server.deleted).toEqual([])
    await page.reload()
    await ui.button('Approve').click()
    await expect(ui.final).toHaveText(recap(1, ['text']))
    await ui.idle()

    await ui.send('What now?')
    await expect(ui.final).toHaveText([recap(1, ['text']), recap(2, ['text'])])
    await expect(ui.log).not.toContainText(NARRATION)
    expect([server.deleted, server.faults]).toEqual([['old.log'], []])
    await page.goto('about:blank')
    await launcher.stop()
  }
})

test('an offer that is fixed is read once, and holds for a conversation', async ({ app, page, ui }) => {
  const offers = []
  page.on('response', (it) => it.url().includes('/backend/offer') && offers.push(it.url()))
  const server = aiSdkServer()
  await app.open((await app.serve(server.fetch)).url + server.path, '--protocol', 'ai-sdk')
  const attach = page.getByRole('button', { name: /^Attach/ })
  await expect(attach).toBeEnabled()
  await ui.send('Delete old.log.')
  await ui.button('Approve').click()
  await ui.idle()
  await ui.send('What now?')
  await expect(ui.final).toHaveCount(2)
  await expect(attach).toBeEnabled()
  expect(offers).toHaveLength(1)
})

test('a fixed offer is read again when another tab changes the protocol', async ({ app, page }) => {
  const server = await app.serve(({ url }) =>
    url.endsWith('/models')
      ? Response.json({ data: [{ id: 'small' }, { id: 'large' }] })
      : new Response('', { status: 405 }),
  )
  const url = `${server.url}/v1/chat/completions`
  const { launcher } = await app.open(url, '--protocol', 'sse')
  const model = page.getByRole('combobox', { name: 'Model' })
  await expect(page.getByRole('button', { name: /^Attach/ })).toBeEnabled()
  await expect(model).toHaveCount(0)
  await pageOf(launcher.fetch).client.request('PUT', '/backend', { url, protocol: 'openai' })
  await expect(model).toBeVisible()
})

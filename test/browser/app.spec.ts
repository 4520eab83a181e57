import { gzipSync } from 'node:zlib'
import { expect } from '@playwright/test'
import { createMockAgent } from '../../src/mock/docker-agent/server'
import { SUGGESTIONS } from '../../src/mock/scenarios/catalog'
import { mockOf, never } from '../mock/client'
import { choose, chooseFolder, expectAccessible, test } from '../support/page'

test('the first load is at most 170 kB of gzipped JavaScript, all from its own origin', async ({ app, page, ui }) => {
  const [responses, requested] = [[], []]
  page.on('request', (it) => it.resourceType() === 'script' && requested.push(it.url()))
  page.on('response', (response) => responses.push(response))
  const { launcher } = await app.open()
  await expect(ui.message).toBeFocused()
  // The shared worker's script is requested by the page, but its response does not reach the page.
  await expect.poll(() => requested.join()).toMatch(/worker/)
  const scripts = await Promise.all(requested.map(async (url) => Buffer.from(await (await fetch(url)).arrayBuffer())))
  const bytes = scripts.reduce((sum, script) => sum + gzipSync(script).length, 0)
  // A story's title and a label of the inspector: neither may come with the chat.
  expect(scripts.join('')).not.toMatch(/Which one is the answer|Download the raw stream/)
  expect(bytes).toBeGreaterThan(50_000)
  expect(bytes).toBeLessThanOrEqual(170_000)
  expect([...new Set(responses.map((it) => new URL(it.url()).origin))]).toEqual([launcher.url])
})

test('the built-in agent says that it is scripted, and goes on after a restart', async ({ app, page, ui }) => {
  const { launcher } = await app.open()
  await expect(page.getByText('This agent is scripted')).toBeVisible()
  await expect(page.getByRole('main').getByRole('listitem')).toHaveCount(SUGGESTIONS.length)
  await ui.send('Write me a poem')
  await expect(ui.final).toContainText('scripted')
  await launcher.stop()
  await expect(page.getByRole('alert')).toContainText('Reconnecting')
  await app.launch('--port', new URL(launcher.url).port)
  await expect(page.getByRole('alert')).toBeHidden()
  await ui.send('Another')
  await expect(ui.final).toHaveCount(2)
})

test('Connect contacts nothing until asked, explains a 401 and keeps the token out of the page', async ({
  app,
  page,
  ui,
}) => {
  const agent = await app.serve(mockOf([{ text: 'Hello.' }], { token: 'sesame' }).fetch)
  await app.open()
  await ui.button('Connect').click()
  const form = page.getByRole('dialog')
  await form.getByLabel('URL').fill(agent.url)
  await expectAccessible(page)
  expect(agent.requests).toEqual([])
  await form.getByRole('button', { name: 'Connect' }).click()
  await expect(form.getByRole('alert')).toContainText('needs a valid token')
  await form.getByLabel('Token').fill('sesame')
  await page.keyboard.press('Enter')
  await expect(form).toBeHidden()

  await choose(page, 'Agent', 'assistant')
  await chooseFolder(page, '/srv/shop')
  await ui.send()
  await expect(ui.final).toHaveText('Hello.')
  await page.reload()
  await expect(page.locator('header')).toContainText('assistant · /srv/shop')
  expect(agent.requests.some(({ url }) => url.endsWith('/agent/assistant'))).toBe(true)
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.cookie]))).not.toContain(
    'sesame',
  )
  expect(app.log()).not.toContain('sesame')
})

test('a server that is down is named, and the prompt stays in the box', async ({ app, page, ui }) => {
  const gone = await app.serve(() => new Response())
  gone.stop()
  await app.open(gone.url)
  await expect(page.getByRole('alert')).toContainText(/Cannot reach.*ECONNREFUSED.*Check that the server is running/)
  await ui.message.fill('Keep me')
  await ui.message.press('Enter')
  await expect(ui.button('Try again')).toBeHidden()
  await expect(page.getByRole('alert')).toContainText(`Cannot reach ${gone.url}`)
  await expect(ui.message).toHaveValue('Keep me')
})

test('a server that dies in mid-answer leaves the text, the cause and the prompt', async ({ app, ui }) => {
  const { server } = await app.play([{ text: ['It is safe to delete', never] }])
  await expect(ui.answer).toHaveText('It is safe to delete')
  server.stop()
  await expect(ui.answer).toHaveAttribute('data-state', 'interrupted')
  await expect(ui.notice).toContainText(/Interrupted.*ended before the agent finished/)
  await ui.button('Edit prompt').click()
  await expect(ui.message).toHaveValue('Go.')
})

for (const [colorScheme, width, tag] of [
  ['light', 1280, '@long: '],
  ['dark', 1280, '@long: '],
  ['light', 360, '@slow: '],
]) {
  test(`${tag}each offered scenario is accessible and fits, ${colorScheme} at ${width} px`, async ({
    app,
    page,
    ui,
  }) => {
    await page.emulateMedia({ colorScheme })
    await page.setViewportSize({ width, height: 740 })
    await app.open(createMockAgent({ speed: Number.POSITIVE_INFINITY }).fetch)
    async function check() {
      await expectAccessible(page)
      expect(
        await page
          .locator('html, [role="region"][aria-label="Conversation"]')
          .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).length),
      ).toBe(0)
    }
    await check()
    for (const { prompt } of SUGGESTIONS) {
      await ui.send(prompt)
      await expect(ui.ask.or(ui.button('Send'))).toBeVisible()
      if (await ui.ask.isVisible()) {
        await check()
        await ui.ask.getByRole('button', { name: /^(Reject|Decline)$/ }).click()
      }
      await ui.idle()
      await ui.fold.click()
      await ui.activity.last().getByRole('button').last().click()
    }
    await check()
  })
}

test('on a phone the conversations are in a drawer', async ({ app, page, ui }) => {
  await page.setViewportSize({ width: 360, height: 740 })
  await app.play([{ text: 'Hello.' }])
  await ui.button('Conversations').click()
  await ui.button('New conversation').click()
  await expect(ui.message).toBeFocused()
  await expect(ui.answer).toHaveCount(0)
  await ui.button('Conversations').click()
  await page.getByRole('link', { name: 'Go.' }).click()
  await expect(ui.final).toHaveText('Hello.')
  await expect(page.getByRole('dialog')).toHaveCount(0)
})

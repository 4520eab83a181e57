import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { gate } from '../support/gate'
import { test } from '../support/page'
import { logsOf, said } from '../support/stored'

async function openStored(app, page, path, conversations) {
  mkdirSync(join(app.dataDir, 'conversations'))
  for (const [file, log] of logsOf(conversations)) writeFileSync(join(app.dataDir, file), log)
  await page.goto((await app.launch()).at(path))
}

/** Opens the chat on a model whose answers are lists of texts to send, and of functions to wait for. */
async function openModel(app, answers) {
  async function* framesOf(parts) {
    for (const content of parts)
      if (typeof content === 'function') await content()
      else yield Buffer.from(`data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`)
    yield Buffer.from('data: [DONE]\n\n')
  }
  const { url } = await app.serve(({ method }) =>
    method === 'POST'
      ? new Response(ReadableStream.from(framesOf(answers.shift())), {
          headers: { 'content-type': 'text/event-stream' },
        })
      : new Response('', { status: 405 }),
  )
  await app.open(`${url}/chat/completions`)
}

test('a link to an exchange leads the inspector there, and Enter in search waits for its query', async ({
  app,
  page,
  ui,
}) => {
  const zoo = ['walrus', 'heron', 'otter'].map((name) => said(`About the ${name}`, 'It swims.'))
  await openStored(app, page, '/c/zoo?exchange=2', { zoo, farm: [said('About the goat', 'It climbs.')] })
  await ui.button('Inspector').click()
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText('2 of 3 · About the heron')

  await ui.button('Search').click()
  const field = page.getByRole('combobox', { name: 'Search' })
  await field.fill('walrus')
  await expect(page.getByRole('option')).toContainText(['walrus'])
  const results = gate()
  await page.route(/search\?q=goat/, (route) => results.hold().then(() => route.continue()))
  await field.fill('goat')
  await field.press('Enter')
  results.open()
  await expect(page).toHaveURL(/\/c\/farm/)
})

test('a reader at the keyboard keeps their place when a queued message starts', async ({ app, page, ui }) => {
  const rest = gate()
  const long = Array.from({ length: 80 }, (_, at) => `Paragraph ${at}.\n\n`).join('')
  await openModel(app, [[long, rest.hold], ['Second answer.']])
  await ui.send()
  await expect(page.getByText('Paragraph 79.')).toBeInViewport()
  await ui.message.fill('And then?')
  await ui.button('Queue').click()
  await expect(page.getByRole('region', { name: 'Queue' })).toBeVisible()
  await ui.log.press('Home')
  await expect.poll(() => ui.log.evaluate((box) => box.scrollTop)).toBe(0)
  rest.open()
  await expect(ui.final).toHaveCount(2)
  await ui.idle()
  expect(await ui.log.evaluate((box) => box.scrollTop)).toBe(0)
  await expect(ui.log).toBeFocused()
})

test('code that rushed by has its colours wherever the reader goes', async ({ app, page, ui }) => {
  const tick = () => new Promise((resolve) => setTimeout(resolve, 10))
  const step = (at) => `Step ${at}.${' More.'.repeat(60)}\n\n\`\`\`js\nconst step = ${at}\n\`\`\`\n\n`
  await openModel(app, [Array.from({ length: 40 }, (_, at) => [step(at), tick]).flat()])
  await ui.send()
  await expect(ui.final).toBeAttached()
  const plainInView = () =>
    page.locator('.md-lines').evaluateAll((all) => {
      const seen = all.filter((it) => it.textContent && Math.abs(it.getBoundingClientRect().top - 360) < 360)
      return seen.length > 0 && seen.filter((it) => !it.querySelector('.md-line span')).length
    })
  for (const share of [1, 0.5, 0]) {
    await ui.log.evaluate((box, to) => box.scrollTo(0, box.scrollHeight * to), share)
    await expect.poll(plainInView).toBe(0)
  }
})

import { expect } from '@playwright/test'
import { scripted } from '../support/scripted'

const ANSWER =
  'It is **cold**.\n\n3. Wear a coat\n\n```js\nconst degrees = 4\n```\n\n$$x^2$$\n\n```mermaid\ngraph LR\nA --> B\n```\n'
const weather = { name: 'get_weather', args: { city: 'Oslo' }, result: '{"degrees":4}', approval: true }

/** Has a whole conversation in host.jsx, and checks that neither side's styles reach the other. */
export async function checkHost(page, url) {
  const mock = scripted({ 'Go.': [{ text: 'Looking.', calls: [weather] }, { text: ANSWER }] }, 'ai-sdk')
  await page.route('**/api/chat', async (route) => {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: route.request().postData() }
    const response = await mock.fetch(new Request(route.request().url(), init))
    await route.fulfill({ headers: Object.fromEntries(response.headers), body: await response.text() })
  })
  const problems = []
  page.on('pageerror', (error) => problems.push(error.message))
  page.on(
    'console',
    (message) =>
      message.type() === 'error' && !message.location().url.endsWith('favicon.ico') && problems.push(message.text()),
  )
  await page.goto(url)
  const [first, second] = ['First', 'Second'].map((name) => page.getByRole('region', { name, exact: true }))
  const message = first.getByRole('textbox', { name: 'Message' })
  // A server-rendered page takes input only once it has hydrated, which is when the empty conversation appears.
  await expect(first.locator('.upshot-view')).toBeAttached()
  await expect(page.locator(':focus')).toHaveCount(0)
  await second.getByRole('textbox').fill('Unsent')
  await message.fill('Go.')
  await message.press('Enter')
  await first.getByRole('button', { name: 'Approve' }).click()

  const answer = first.locator('[data-part=answer][data-state=final]')
  await expect(answer).toContainText('It is cold.')
  await expect(answer.locator('.md-keyword')).toHaveText(/const/)
  await expect(answer.locator('.katex')).toBeVisible()
  await expect(answer.getByRole('img', { name: /^Diagram/ })).toBeVisible()
  expect(await page.evaluate(async () => (await document.fonts.load('1em KaTeX_Main')).length)).toBe(1)
  await expect(message).toBeFocused()
  await expect(second.getByRole('textbox')).toHaveValue('Unsent')

  const styleOf = (locator, ...names) =>
    locator.evaluate((element, all) => all.map((name) => getComputedStyle(element)[name]), names)
  expect(
    await styleOf(
      answer.locator('p').first(),
      'color',
      'backgroundColor',
      'fontSize',
      'fontStyle',
      'letterSpacing',
      'textTransform',
      'marginLeft',
    ),
  ).toEqual(['rgb(29, 27, 24)', 'rgba(0, 0, 0, 0)', '15.5px', 'normal', 'normal', 'none', '0px'])
  expect(await styleOf(second.getByRole('button', { name: 'Send' }), 'backgroundColor', 'height')).toEqual([
    'rgb(200, 0, 100)',
    '32px',
  ])
  expect(await styleOf(second.getByRole('textbox'), 'color')).toEqual(['rgb(238, 236, 231)'])
  await expect(page.getByTestId('card')).toHaveText('Oslo: 4')
  expect(await styleOf(page.getByTestId('card'), 'color', 'marginLeft')).toEqual(['rgb(0, 255, 0)', '17px'])
  expect(await styleOf(page.locator('h1'), 'position', 'fontSize')).toEqual(['static', '60px'])
  expect([problems, page.url(), await page.evaluate(() => localStorage.length + sessionStorage.length)]).toEqual([
    [],
    url,
    0,
  ])
}

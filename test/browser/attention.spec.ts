import { expect } from '@playwright/test'
import { gate } from '../support/gate'
import { expectAccessible, partsOf, test } from '../support/page'
import { scripted } from '../support/scripted'

test('a conversation out of sight alerts once for all tabs, and a key leads to it', async ({
  app,
  context,
  page,
  ui,
}) => {
  const notices = []
  await context.exposeFunction('noticed', (title) => notices.push(title))
  await context.addInitScript(() => {
    localStorage.setItem('upshot.preferences', JSON.stringify({ state: { notices: true }, version: 0 }))
    window.Notification = Object.assign(
      function Notification(title) {
        void window.noticed(title)
      },
      { permission: 'granted' },
    )
  })
  const [asks, ends] = [gate(), gate()]
  const turns = [
    { hold: asks.hold, calls: [{ name: 'shell', args: { cmd: 'ls' }, approval: true }] },
    { text: '&copy; &notit; &semi;', hold: ends.hold },
  ]
  const { launcher } = await app.open(scripted({ 'Go.': turns }).fetch)
  await ui.send()
  await ui.button('New conversation').click()
  const other = await context.newPage()
  await other.goto(launcher.address)
  await expect(other).toHaveTitle('Working · Upshot')
  const icon = page.locator('link[rel=icon]')
  const working = await icon.getAttribute('href')

  asks.open()
  for (const tab of [page, other]) await expect(tab).toHaveTitle('(1) Needs you · Upshot')
  await expect(icon).not.toHaveAttribute('href', working)
  await expect.poll(() => notices).toEqual(['Needs you · Upshot'])
  await ui.message.press('Escape')
  await page.keyboard.press('u')
  await ui.message.fill('a')
  await ui.button('Queue').click()
  await ui.button('Pause').click()
  await expectAccessible(page)
  await ui.button('Approve').click()
  await ui.button('New conversation').click()

  ends.open()
  for (const tab of [page, other]) await expect(tab).toHaveTitle('(1) Done · Upshot')
  await partsOf(other).message.press('Escape')
  await other.keyboard.press('u')
  await expect(partsOf(other).final).toHaveText('© &notit; ;')
  await expect(page).toHaveTitle('Upshot')
  await expect.poll(() => notices).toEqual(['Needs you · Upshot', 'Done · Upshot'])
})

test('a status beside a name is that conversation’s, and the others are a count', async ({ app, page, ui }) => {
  const [first, second] = [gate(), gate()]
  const script = { One: [{ text: 'a', hold: first.hold }], Two: [{ text: 'b', hold: second.hold }] }
  await page.setViewportSize({ width: 360, height: 640 })
  await app.open(scripted(script).fetch)
  await ui.send('One')
  await page.goto(new URL('/', page.url()).href)
  await ui.send('Two')
  first.open()
  await expect(page).toHaveTitle('(1) Working · Two · Upshot')
  await expect(ui.button('Conversations')).toHaveAccessibleDescription('1 to look at')
  second.open()
  await expect(page).toHaveTitle('(1) Two · Upshot')
})

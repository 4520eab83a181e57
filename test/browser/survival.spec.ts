import { statSync } from 'node:fs'
import { expect } from '@playwright/test'
import { mockOf, never } from '../mock/client'
import { shell } from '../support/calls'
import { gate } from '../support/gate'
import { partsOf, test } from '../support/page'

test('@slow: ten tabs and twenty waiting runs leave room for an approval, which closes in every tab', async ({
  app,
  page,
  context,
}) => {
  test.setTimeout(120_000)
  const { launcher, server } = await app.open(mockOf([{ calls: [shell('ls')] }, { text: 'Done.' }]).fetch)
  const begin = async () =>
    (
      await (
        await launcher.fetch('/api/v1/conversations', { method: 'POST', body: '{"text":"Go.","agent":"dev-team"}' })
      ).json()
    ).id
  const ids = await Promise.all(Array.from({ length: 20 }, begin))
  const pages = [page, ...(await Promise.all(Array.from({ length: 9 }, () => context.newPage())))]
  for (const [at, tab] of pages.entries()) await tab.goto(`${launcher.url}/c/${ids[Math.max(0, at - 2)]}`)
  const tabs = pages.map(partsOf)
  for (const { ask } of tabs) await expect(ask).toBeAttached()
  await expect(page.getByText('Needs you')).toHaveCount(20)

  const approve = (tab) => tab.evaluate(() => document.querySelector('[data-part="ask"] button')?.click())
  await Promise.all(pages.slice(0, 2).map(approve))
  for (const { final } of tabs.slice(0, 3)) await expect(final).toHaveText('Done.')
  await page.close()
  await approve(pages[9])
  await expect(tabs[9].final).toHaveText('Done.')
  await expect(tabs[8].ask).toBeAttached()
  expect(server.requests.filter(({ url }) => url.endsWith('/resume'))).toHaveLength(2)
})

test('a run goes on with every tab closed, and after kill -9 the tab comes back by itself with each word once', async ({
  app,
  page,
  ui,
}) => {
  const more = gate()
  const agent = await app.serve(mockOf([{ text: ['one ', more.hold, 'two', never] }], { token: 'open-sesame' }).fetch)
  const header = ['--header', 'Authorization: Bearer open-sesame']
  const { launcher } = await app.open(agent.url, ...header)
  expect([page.url(), await page.evaluate(() => document.cookie)]).toEqual([`${launcher.url}/`, ''])
  await expect(page.getByRole('combobox', { name: 'Agent' })).toBeVisible()
  await ui.send()
  await expect(ui.answer).toHaveText('one')
  const [address, log] = [page.url(), app.logPath()]
  const before = statSync(log).size
  await page.goto('about:blank')
  more.open()
  await expect.poll(() => statSync(log).size).toBeGreaterThan(before)
  await page.goto(address)
  await expect(ui.answer).toHaveText('one two')

  await launcher.stop('SIGKILL')
  await expect(page.getByRole('alert')).toContainText('Reconnecting')
  await app.launch(agent.url, ...header, '--port', new URL(launcher.url).port)
  await expect(ui.answer).toHaveAttribute('data-state', 'interrupted')
  await expect(ui.answer).toHaveText('one two')
  await expect(ui.button('Retry')).toBeVisible()
  await expect(page.getByRole('alert')).toBeHidden()
})

test('@chromium: a prompt whose response was lost is not sent again by a second Enter', async ({ app, page, ui }) => {
  const { server } = await app.play([{ text: 'A' }])
  await ui.idle()
  await page.route(/prompts/, async (route) => (await route.fetch(), route.abort()), { times: 1 })
  await ui.send('Once')
  await expect(page.getByRole('alert')).toContainText('cannot be reached')
  await ui.idle()
  await page.reload()
  await ui.idle()
  await ui.message.press('Enter')
  await expect(ui.message).toHaveValue('')
  expect(server.requests.filter(({ url }) => url.includes('/agent/'))).toHaveLength(2)
})

test('silence is shown with its length, and ends nothing', async ({ app, page, ui }) => {
  await page.clock.install()
  await app.play([{ text: ['Half', never] }])
  await expect(ui.answer).toHaveText('Half')
  await page.clock.fastForward('08:00:30')
  await expect(ui.notice).toContainText('Nothing from the agent for 8 h')
  await expect(ui.button('Stop')).toBeVisible()
})

test('@slow: 5 MB on one line gives a preview, its size and the whole as a download', async ({ app, page, ui }) => {
  const result = 'abc\0\x1b[31mx'.repeat(500_000)
  await app.play([{ calls: [{ name: 'dump', args: {}, result }] }, { text: 'Done.' }])
  for (const _ of ['live', 'reloaded']) {
    await ui.idle()
    await ui.fold.click()
    await page.getByRole('button', { name: /^Called dump/ }).click()
    await expect(ui.activity).toContainText('Part of 5,000,000 characters')
    expect((await ui.activity.textContent()).length).toBeLessThan(25_000)
    await ui.message.pressSequentially('ok')
    const [download] = await Promise.all([page.waitForEvent('download'), ui.button('Download all').click()])
    expect(statSync(await download.path()).size).toBe(5_000_000)
    await page.reload()
  }
  await expect(ui.message).toHaveValue('okok')
})

test('@slow: Stop ends a call whose 200 kB of arguments are streaming, and no delta parses them', async ({
  app,
  page,
  ui,
}) => {
  await page.addInitScript(() => {
    const { parse } = JSON
    JSON.parse = (text, ...rest) => {
      if (text.startsWith('{"path"')) window.parsed = (window.parsed ?? 0) + text.length
      return parse(text, ...rest)
    }
  })
  await app.play([{ calls: [{ name: 'write_file', args: { path: 'big.txt', content: 'x'.repeat(200_000) } }] }], {
    speed: 30,
  })
  await expect(ui.fold).toContainText('Writing')
  await expect.poll(() => statSync(app.logPath()).size).toBeGreaterThan(40_000)
  expect(await page.evaluate(() => window.parsed ?? 0)).toBeLessThan(100_000)
  await ui.button('Stop').click()
  await expect(ui.notice).toContainText('Stopped')
})

test('a message that is sent before the page has heard of the run is queued', async ({ app, page, ui }) => {
  const { hold, open } = gate()
  await app.play([{ text: 'Done.', hold }])
  await page.addInitScript(() => delete window.SharedWorker)
  await page.route(/\/feed/, () => {})
  await page.reload()
  await ui.message.fill('Next.')
  await ui.message.press('Enter')
  await expect(ui.message).toHaveValue('')
  await page.unrouteAll()
  await page.reload()
  await expect(page.getByText('1 queued')).toBeVisible()
  open()
})

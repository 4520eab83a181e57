import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { getMimeType } from 'hono/utils/mime'
import { mockOf, never } from '../mock/client'
import { shell } from '../support/calls'
import { gate } from '../support/gate'
import { partsOf, test } from '../support/page'

const FOLDER = join(import.meta.dirname, '../../dist/static')
const BASE = '/some/where/'

/** A plain file server under a sub-path. With an agent, it also serves that under /agent, and names it to the page. */
async function host(app, agent?) {
  const server = await app.serve((request) => {
    const { pathname } = new URL(request.url)
    if (agent && pathname.startsWith('/agent/')) return agent(new Request(request.url.replace('/agent', ''), request))
    if (agent && pathname === `${BASE}upshot.json`) return Response.json({ backend: '/agent' })
    const file = join(FOLDER, pathname.slice(BASE.length) || 'index.html')
    if (!pathname.startsWith(BASE) || !existsSync(file)) return new Response('', { status: 404 })
    return new Response(readFileSync(file), { headers: { 'content-type': getMimeType(file) } })
  })
  return server.url + BASE
}

/** Runs this function in the engine's worker, before its own code. */
function inEngine(page, spoil) {
  return page.route(/engine-worker/, async (route) => {
    const response = await route.fetch()
    await route.fulfill({ response, body: `(${spoil})();${await response.text()}` })
  })
}

async function begin(app, page, turns) {
  await page.goto(await host(app, mockOf(turns).fetch))
  await expect(page.getByRole('combobox', { name: 'Agent' })).toBeVisible()
  await partsOf(page).send()
}

async function secondTab(page) {
  const other = await page.context().newPage()
  await other.goto(page.url())
  return { other, otherUi: partsOf(other) }
}

test('it chats, keeps the conversation and plays the gallery, asking only for its own files', async ({
  app,
  page,
  ui,
}) => {
  const url = await host(app)
  const strays = []
  page.on('response', (response) => (response.url().startsWith(url) && response.ok()) || strays.push(response.url()))
  await page.goto(url)
  await expect(page.getByText('closing the tab ends its run')).toBeVisible()
  await ui.send('Hello')
  await ui.idle()
  expect(page.url()).toMatch(/\/some\/where\/#\/c\/[\w-]+$/)
  await page.reload()
  await expect(ui.final).toContainText('scripted')
  await expect(page.getByRole('link', { name: 'Hello' })).toBeVisible()

  await page.getByRole('link', { name: 'Insights' }).click()
  await page.locator('main a[href$="?exchange=1"]').first().click()
  await expect(ui.prompt).toHaveText('Hello')

  await page.getByRole('link', { name: 'Demo and replay' }).click()
  await page.getByRole('link', { name: 'A failing test and a diff' }).click()
  await expect(page.locator('h1')).toHaveText('A failing test and a diff')
  await page.getByRole('slider').press('End')
  await expect(page).toHaveURL(/\/some\/where\/#\/demo\/[\w-]+\?at=\d{2,}$/)
  await expect(ui.final.locator('pre span[class]').first()).toBeVisible()
  expect(strays).toEqual([])
})

test('Connect reaches a server that allows CORS, and gives the launcher command for one that does not', async ({
  app,
  page,
  ui,
}) => {
  const mock = mockOf([{ text: 'Across origins.' }])
  const closed = await app.serve(mock.fetch)
  const open = await app.serve(async (request) => {
    const response = await mock.fetch(request)
    const headers = {
      ...Object.fromEntries(response.headers),
      'access-control-allow-origin': '*',
      'access-control-allow-headers': '*',
    }
    return new Response(response.body, { status: response.status, headers })
  })
  app.allowErrors(/blocked by CORS policy/)
  await page.goto(await host(app))
  await ui.button('Connect').click()
  const form = page.getByRole('dialog')
  async function connect(url) {
    await form.getByLabel('URL').fill(url)
    await form.getByLabel('URL').press('Enter')
  }
  await connect(closed.url)
  await expect(form.getByRole('alert')).toContainText(
    new RegExp(`is running, but does not allow.*CORS.*upshot ${closed.url}`),
  )
  closed.stop()
  await connect(closed.url)
  await expect(form.getByRole('alert')).toContainText('Either it is not running')
  await connect(open.url)
  await expect(form).toBeHidden()
  await page.reload()
  await expect(page.getByRole('combobox', { name: 'Agent' })).toBeVisible()
  await ui.send()
  await expect(ui.final).toHaveText('Across origins.')
})

test('a second tab follows a run and cannot write to it, and then each takes its turn', async ({ app, page, ui }) => {
  const more = gate()
  await begin(app, page, [{ calls: [shell('ls')] }, { text: ['One', more.hold, ' two'] }])
  const { other, otherUi } = await secondTab(page)
  await expect(otherUi.notice).toContainText('Another tab is running this conversation')
  for (const name of ['Approve', 'Stop']) await expect(otherUi.button(name)).toBeDisabled()
  await ui.button('Approve').click()
  await expect(otherUi.answer).toHaveText('One')
  more.open()
  await otherUi.idle()

  await otherUi.send('Second')
  await expect(ui.final).toHaveCount(2)
  await ui.idle()
  await ui.send('Third')
  await ui.idle()
  await other.reload()
  for (const tab of [ui, otherUi]) {
    await expect(tab.prompt).toHaveText(['Go.', 'Second', 'Third'])
    await expect(tab.final).toHaveText(['One two', /scripted/, /scripted/])
    await expect(tab.notice).toHaveCount(0)
  }
})

test('closing a tab warns first, and then ends its run for every tab', async ({ app, page }) => {
  await begin(app, page, [{ text: ['Half', never] }])
  const { other, otherUi } = await secondTab(page)
  await expect(otherUi.answer).toHaveAttribute('data-state', 'draft')
  const warning = page.waitForEvent('dialog')
  await page.close({ runBeforeUnload: true })
  expect((await warning).type()).toBe('beforeunload')
  await (await warning).accept()
  for (const _ of ['live', 'reloaded']) {
    await expect(otherUi.answer).toHaveAttribute('data-state', 'interrupted')
    await expect(otherUi.answer).toHaveText('Half')
    await other.reload()
  }
})

for (const [name, cause, spoil] of [
  [
    'missing',
    /gives the page no storage/,
    (page) => inEngine(page, () => Object.defineProperty(self, 'indexedDB', { value: undefined })),
  ],
  [
    'not safe to share',
    /not served over HTTPS/,
    (page) => inEngine(page, () => Object.defineProperty(navigator, 'locks', { value: undefined })),
  ],
  [
    'full',
    /storage is full/,
    async (page, url) =>
      (await page.context().newCDPSession(page)).send('Storage.overrideQuotaForOrigin', {
        origin: new URL(url).origin,
        quotaSize: 1,
      }),
  ],
]) {
  test(`@slow: a store that is ${name} is reported, and the chat goes on`, async ({ app, page, ui }) => {
    const url = await host(app)
    await spoil(page, url)
    await page.goto(url)
    await ui.send('One')
    await expect(ui.notice).toContainText(cause)
    await ui.idle()
    await ui.send('Two')
    await expect(ui.final).toHaveCount(2)
  })
}

test('@slow: what a full store could not take is saved once it has room', async ({ app, page, ui }) => {
  await inEngine(page, () => {
    self.full = true
    const { put } = Object.getOwnPropertyDescriptors(IDBObjectStore.prototype)
    IDBObjectStore.prototype.put = function (...args) {
      if (self.full) throw new DOMException('', 'QuotaExceededError')
      return put.value.apply(this, args)
    }
  })
  await page.goto(await host(app))
  const warns = () => page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })))
  await ui.send('One')
  await ui.idle()
  expect(await warns()).toBe(true)
  for (const worker of page.workers()) await worker.evaluate(() => delete self.full)
  await expect.poll(warns).toBe(false)
  await page.reload()
  await expect(ui.final).toContainText('scripted')
})

test('@chromium: a part that cannot be loaded leaves the run on screen', async ({ app, page, ui }) => {
  app.allowErrors(/dynamically imported module/)
  await begin(app, page, [{ calls: [shell('ls')] }, { text: 'Done.' }])
  await page.route(/inspector/, (route) => route.abort())
  await ui.button('Inspector').click()
  await expect(page.getByText('The inspector cannot be shown')).toBeVisible()
  await ui.button('Approve').click()
  await expect(ui.final).toHaveText('Done.')
})

test('a malformed upshot.json is an error that names the cause', async ({ app, page }) => {
  await page.route('**/upshot.json', (route) => route.fulfill({ json: { backned: '/agent' } }))
  await page.goto(await host(app))
  await expect(page.getByText(/upshot.json cannot be read.*"backned"/).first()).toBeVisible()
})

test('an engine that cannot be loaded is an error, and not an endless wait', async ({ app, page }) => {
  await page.route(/engine-worker/, (route) => route.abort())
  await page.goto(await host(app))
  await expect(page.getByText('A part of Upshot could not be loaded').first()).toBeVisible()
})

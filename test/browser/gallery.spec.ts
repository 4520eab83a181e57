import { readFileSync } from 'node:fs'
import { expect } from '@playwright/test'
import { HANDS_ON } from '../../src/demo/hands-on/stories'
import { GROUPS } from '../../src/demo/stories/catalog'
import { ENDINGS } from '../demo/endings'
import { shell, transfer } from '../support/calls'
import { capture } from '../support/captures'
import { runUpshot } from '../support/launcher'
import { choose, expectAccessible, test } from '../support/page'

const STORIES = GROUPS.flatMap(({ stories }) => stories)
const ASKING = STORIES.find(({ title }) => title === 'Approve a command')

const slider = (page) => page.getByRole('slider', { name: 'Position' })
const atEnd = (page) => slider(page).evaluate((input) => input.value === input.max)
const openGallery = async (app, page, path = '') => page.goto((await app.launch('demo')).at(`/demo${path}`))

/** Node checks every story's ending. These few show most of what only a browser can draw. */
const SAMPLE = ['tool-views', 'approve-edit', 'form', 'model-error', 'hook-limit', 'markdown']

for (const [which, colorScheme, stories] of [
  ['@slow: a sample of the stories', 'dark', STORIES.filter(({ id }) => SAMPLE.includes(id))],
  ['@long: every story', 'light', STORIES],
  ['@long: every story', 'dark', STORIES],
]) {
  test(`${which} plays to its ending, with no axe violation (${colorScheme})`, async ({ app, page, ui }) => {
    test.setTimeout(300_000)
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    await openGallery(app, page)
    await expect(slider(page)).toBeVisible()
    await expectAccessible(page)
    for (const { id, title } of stories) {
      await test.step(id, async () => {
        await page.locator(`nav[aria-label="Stories"] a[href="/demo/${id}"]`).click()
        await expect(page.locator('h1')).toHaveText(title)
        await choose(page, 'Speed', '16')
        await page.getByLabel('Restart').click()
        const play = page.getByLabel('Play', { exact: true })
        for (await play.waitFor(); !(await atEnd(page)); await play.waitFor()) {
          await expect(ui.ask).toBeVisible()
          await expectAccessible(page, '[data-part="ask"]')
          await play.click()
        }
        const { state, says } = ENDINGS[id]
        const last = page.locator('article').last()
        await expect(last.locator('[data-part="answer"]')).toHaveCount(state ? 1 : 0)
        await expect(last.locator(state ? `[data-state="${state}"]` : '[data-part="notice"]').last()).toContainText(
          says,
        )
        await expectAccessible(page, 'main')
      })
    }
  })
}

test('the gallery opens playing beside an ordinary client, with a filter and a protocol switch', async ({
  app,
  page,
  ui,
}) => {
  await openGallery(app, page)
  await expect(page).toHaveURL(/\/demo\/the-point/)
  await expect(ui.prompt).toBeVisible()
  await ui.button('Pause').click()
  await slider(page).press('End')
  await expect(page.getByRole('region', { name: 'In an ordinary client' }).locator('[data-bubble]')).toHaveCount(10)
  await expect(ui.answer).toHaveCount(1)

  const stories = page.getByRole('navigation', { name: 'Stories' })
  await expect(stories.getByRole('link')).toHaveCount(STORIES.length + HANDS_ON.length)
  await stories.getByRole('searchbox').fill('THOUSAND calls')
  await expect(stories.getByRole('link')).toHaveText(['A thousand calls'])
  await choose(page, 'Width', 'phone')
  expect((await ui.log.boundingBox()).width).toBe(360)

  await choose(page, 'Protocol', 'openai')
  await expect(page).toHaveURL(/protocol=openai.*width=phone/)
  await expect(page.getByLabel('What to notice')).toContainText('It has no sub-agents')
  await slider(page).press('End')
  await expect(ui.final).toContainText(ENDINGS['the-point'].says)
  await stories.getByRole('searchbox').fill('plain answer')
  await stories.getByRole('link', { name: 'A plain answer' }).click()
  await expect(page).toHaveURL(/plain-answer\?protocol=openai/)
  await expect(page.getByLabel('What to notice')).not.toContainText('cannot show')
})

test('stepping, scrubbing both ways and a shared address all give the same page', async ({ app, page, ui }) => {
  await openGallery(app, page, '/the-point?at=55')
  await expect(slider(page)).toHaveValue('55')
  for (let step = 0; step < 5; step++) await ui.button('Step forward').click()
  const stepped = await ui.log.innerText()
  expect(stepped).toContain('researcher')
  for (const position of ['140', '3']) {
    await slider(page).fill(position)
    expect(await ui.log.innerText()).not.toBe(stepped)
    await slider(page).fill('60')
    expect(await ui.log.innerText()).toBe(stepped)
  }
  await expect(page).toHaveURL(/at=60/)
  await page.reload()
  await expect(slider(page)).toHaveValue('60')
  expect(await ui.log.innerText()).toBe(stepped)
})

test("an ask in a story takes the viewer's own reply, which the address keeps", async ({ app, page, ui }) => {
  await openGallery(app, page, `/${ASKING.id}`)
  await choose(page, 'Speed', '16')
  await page.getByRole('textbox', { name: 'Reason for rejecting' }).fill('100% & more')
  await ui.button('Reject').click()
  await expect.poll(() => atEnd(page)).toBe(true)
  await expect(page).toHaveURL(new RegExp(`at=${await slider(page).inputValue()}&replies=`))
  await page.reload()
  await expect(ui.fold).toContainText('1 rejected')
  await expect(ui.final).not.toContainText(ENDINGS[ASKING.id].says)
  await ui.fold.click()
  await ui.activity.getByRole('button', { name: /^Run .*rejected/ }).click()
  await expect(page.getByRole('group', { name: 'Output' })).toContainText('Reason: 100% & more')
})

test('@slow: the inspector follows a real conversation, and explains it', async ({ app, page, ui }) => {
  await app.play([
    { calls: [transfer('researcher', { calls: [shell('ls')] }, { text: 'Three leads.' })] },
    { text: 'Choose B.' },
  ])
  await ui.button('Inspector').click()
  const inspector = page.getByRole('complementary', { name: 'Inspector' })
  const tab = async (name) => {
    await inspector.getByRole('tab', { name }).click()
    await expectAccessible(page, 'aside')
  }
  await tab('Payload')
  await expect(inspector).toContainText('The payload is made when the exchange ends.')
  await ui.button('Approve').click()
  await ui.idle()

  const payload = JSON.parse(await inspector.getByRole('group', { name: 'Stop payload' }).innerText())
  expect(payload).toEqual(JSON.parse((await runUpshot(['read', '--json', app.logPath()])).stdout))
  await tab('Timeline')
  await expect(
    inspector
      .getByRole('row', { name: /^researcher/ })
      .getByRole('cell')
      .nth(2),
  ).toHaveText(/\d s/)

  await tab('Turns')
  await inspector.getByRole('button', { name: 'stop, but from the child session of researcher.' }).click()
  await expect(inspector.getByRole('button', { name: /This decided it/ })).toHaveText(/^token_usage.*finish stop/)
  await expectAccessible(page, 'aside')
  await ui.button('Show all frames').click()
  await choose(page, 'Type', 'frame:token_usage')
  await expect(inspector.getByRole('button', { name: /^token_usage/ })).toHaveCount(4)
  await choose(page, 'Session', 'researcher')
  await expect(inspector.getByRole('button', { name: /^token_usage/ })).toHaveCount(2)

  await tab('Payload')
  const [download] = await Promise.all([page.waitForEvent('download'), ui.button('Download the raw stream').click()])
  expect((await runUpshot(['read', await download.path()])).stdout).toBe('Choose B.\n')
})

test('@slow: replay opens what is picked, dropped or pasted, read-only, and names a line that it cannot read', async ({
  app,
  page,
  ui,
}) => {
  await app.play([{ text: 'From a log.' }])
  await ui.idle()
  const log = readFileSync(app.logPath())
  await page.getByRole('link', { name: 'Demo and replay' }).click()
  const transfer = (type, text) =>
    page.evaluate(
      ([kind, content]) => {
        const data = new DataTransfer()
        if (kind === 'drop') data.items.add(new File([content], 'dropped.json'))
        else data.setData('text/plain', content)
        const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data }
        document.body.dispatchEvent(kind === 'drop' ? new DragEvent(kind, init) : new ClipboardEvent(kind, init))
      },
      [type, text],
    )
  const pick = (...files) =>
    page
      .locator('input[type="file"]')
      .setInputFiles(files.map(([name, text]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })))

  await expect(slider(page)).toBeVisible()
  await transfer('drop', capture('subagent.history.json'))
  await expect(ui.final).toHaveText('The researcher says Friday.')
  await pick(['run-10.sse', capture('two-exchanges-2.sse')], ['run-9.sse', capture('two-exchanges-1.sse')])
  await expect(ui.final).toHaveText(['The writer does: Friday.', 'Nothing else.'])
  await pick(['export.jsonl', log])
  await expect(ui.final).toHaveText('From a log.')

  await transfer('paste', capture('approve.sse'))
  await expect(ui.final).toHaveText('It has one line.')
  while (!(await ui.activity.textContent()).includes('Waiting for you')) await ui.button('Step back').click()
  await expect(ui.button('Approve')).toBeDisabled()
  await expect(ui.message).toHaveCount(0)

  await pick(['cut.sse', `${capture('plain.sse')}data: {"ty`])
  await expect(page.getByRole('alert')).toContainText(/cut\.sse, line \d+: this frame cannot be read/)
  await expect(ui.final).toHaveText('Hello! How can I help?')
  await pick(['notes.txt', '\nDear reader'])
  await expect(page.getByRole('alert')).toContainText('notes.txt, line 2: this is not an event stream')
  await expectAccessible(page)
})

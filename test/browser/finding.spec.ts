import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { expectAccessible, test } from '../support/page'
import { logsOf, said } from '../support/stored'

const LONG = Array.from({ length: 300 }, (_, at) =>
  said(`Question ${at + 1}`, `Answer ${at + 1}.${'\n\nMore.'.repeat((at * 7) % 12)}`, {
    output: at === 49 ? `${'a line\n'.repeat(60)}the walrus\n${'a line\n'.repeat(60)}` : 'nothing',
  }),
)

async function openLong(app, page, path, long = LONG) {
  mkdirSync(join(app.dataDir, 'conversations'))
  for (const [file, log] of logsOf({ long, short: [said('Hello', 'Hi')] })) writeFileSync(join(app.dataDir, file), log)
  await page.goto((await app.launch()).at(path))
}

const frames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))))

test('a long log keeps the place and a selection while exchanges come and go', async ({ app, page, ui }) => {
  await openLong(app, page, '/c/long?exchange=150')
  const answer = page.getByText('Answer 150.')
  const y = async () => (await answer.boundingBox()).y
  await expect(answer).toBeInViewport()
  await page.evaluate(() => document.fonts.ready)
  await answer.selectText()
  await frames(page)
  const start = await y()
  for (let step = 0; step < 8; step++) {
    await ui.log.evaluate((box) => box.scrollBy(0, -600))
    await frames(page)
  }
  expect(Math.abs((await y()) - start - 4800)).toBeLessThan(8)
  expect(await page.evaluate(() => getSelection().toString().trim())).toBe('Answer 150.')
  expect(await ui.answer.count()).toBeLessThan(25)

  const seen = () =>
    ui.prompt.evaluateAll((all) => {
      const first = all.find((it) => it.getBoundingClientRect().top > 60)
      return first && { text: first.textContent, top: first.getBoundingClientRect().top }
    })
  const left = await seen()
  await page.getByRole('link', { name: 'short' }).click()
  await expect(ui.answer).toHaveText(['Hi'])
  await page.getByRole('link', { name: 'long' }).click()
  await expect.poll(seen).toEqual({ text: left.text, top: expect.closeTo(left.top, -0.5) })
  await ui.log.press('End')
  await expect(page.getByText('Answer 300.')).toBeInViewport()

  await page.context().grantPermissions(['clipboard-read'])
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.press('ControlOrMeta+c')
  expect((await page.evaluate(() => navigator.clipboard.readText())).match(/Question/g)).toHaveLength(300)
})

const matchInSight = (page) =>
  page.evaluate(() => {
    const [range] = CSS.highlights.get('find-current') ?? []
    const { x, y, height } = range?.getBoundingClientRect() ?? { x: 0, y: 0, height: 0 }
    return document.elementFromPoint(x + 2, y + height / 2)?.contains(range?.startContainer ?? null) && String(range)
  })

test('a very long answer opens at its end, and find reaches the parts that are not drawn', async ({
  app,
  page,
  ui,
}) => {
  const answer = Array.from({ length: 1500 }, (_, at) => `Part ${at} of it.${' And more.'.repeat(6)}`).join('\n\n')
  await openLong(app, page, '/c/long', [said('All of it', answer)])
  await expect(page.getByText('Part 1499 of')).toBeInViewport()
  await frames(page)
  await page.setViewportSize({ width: 480, height: 720 })
  await ui.log.press('f')
  for (const text of ['Part 513 of', 'Part 20 of', 'Part 1023 of']) {
    await page.getByRole('textbox', { name: 'Find' }).fill(text)
    await expect.poll(() => matchInSight(page)).toBe(text)
    await frames(page)
    await frames(page)
    expect(await matchInSight(page)).toBe(text)
  }
})

test('find brings a match in a closed, unmounted call into sight', async ({ app, page, ui }) => {
  await openLong(app, page, '/c/long')
  await expect(page.getByText('Answer 300.')).toBeInViewport()
  await ui.log.press('f')
  const field = page.getByRole('textbox', { name: 'Find' })
  await field.fill('Walrus')
  await expect.poll(() => matchInSight(page)).toBe('walrus')
  await expect(field).toBeFocused()
  await expectAccessible(page)
  await field.press('Escape')
  await expect(page.getByRole('group', { name: 'Exchange 50 of 300' })).toBeFocused()
})

import { expect } from '@playwright/test'
import { readFile } from '../support/calls'
import { gate } from '../support/gate'
import { test } from '../support/page'

const gap = (log) => log.evaluate((box) => Math.round(box.scrollHeight - box.scrollTop - box.clientHeight))
const top = (log) => log.evaluate((box) => box.scrollTop)
const tick = () => new Promise((resolve) => setTimeout(resolve, 20))
const ENDLESS = Array.from({ length: 3000 }, (_, index) => [`Paragraph ${index}.\n\n`, tick]).flat()

async function expectToGrow(log) {
  const height = () => log.evaluate((box) => box.scrollHeight)
  await expect.poll(height).toBeGreaterThan((await height()) + 300)
}

for (const [how, scrollUp] of [
  ['the wheel', (page) => page.mouse.wheel(0, -25)],
  ['the scroll bar', (_, log) => log.evaluate((box) => box.scrollBy(0, -25))],
]) {
  test(`25 px up by ${how} stops following, and Latest resumes it`, async ({ app, page, ui }) => {
    await app.play([{ text: ENDLESS }])
    await expect.poll(() => top(ui.log)).toBeGreaterThan(200)
    await ui.log.hover()
    await scrollUp(page, ui.log)
    await expect(ui.button('Latest')).toBeVisible()
    await expectToGrow(ui.log)
    const held = await top(ui.log)
    await expectToGrow(ui.log)
    expect(await top(ui.log)).toBe(held)

    await ui.button('Latest').click()
    await expectToGrow(ui.log)
    await expect.poll(() => gap(ui.log)).toBe(0)
    await expect(ui.button('Latest')).toBeHidden()
  })
}

test('scrolling back to the end resumes following', async ({ app, ui }) => {
  await app.play([{ text: ENDLESS }])
  await expect.poll(() => top(ui.log)).toBeGreaterThan(200)
  await ui.log.evaluate((box) => box.scrollTo(0, 0))
  await expect(ui.button('Latest')).toBeVisible()
  await ui.log.evaluate((box) => box.scrollTo(0, box.scrollHeight))
  await expectToGrow(ui.log)
  await expect.poll(() => gap(ui.log)).toBe(0)
})

test('an opened step, its selection and its place outlast the run', async ({ app, page, ui }) => {
  const rest = gate()
  const steps = Array.from({ length: 30 }, (_, index) => ({
    calls: [readFile(`file-${index + 1}`, { hold: index === 19 ? rest.hold : undefined })],
  }))
  await app.play([...steps, { text: 'An answer.\n\n'.repeat(40) }])
  await expect(ui.fold).toContainText('20 steps')
  await ui.fold.click()
  await page.getByRole('button', { name: 'Read file-8' }).click()
  const line = page.getByText('The text of file-8')
  await line.selectText()
  const box = await line.boundingBox()
  rest.open()
  await expect(ui.final).toBeAttached()
  await ui.idle()
  expect([await line.boundingBox(), await page.evaluate(() => getSelection().toString())]).toEqual([
    box,
    'The text of file-8',
  ])
})

test('a selection in a streaming answer survives, and holds the view', async ({ app, page, ui }) => {
  const [more, words] = [gate(), 'Select **these** words.']
  await app.play([{ text: [words, more.hold, ' More.\n\n'.repeat(60)] }])
  await ui.answer.getByText('these').selectText()
  more.open()
  await ui.idle()
  expect([await page.evaluate(() => getSelection().toString()), await top(ui.log)]).toEqual(['these', 0])
})

test('a long conversation opens at its end', async ({ app, page, ui }) => {
  await app.play([{ text: `${'Line.\n\n'.repeat(80)}The end.` }])
  await ui.idle()
  await page.reload()
  await expect(ui.answer.getByText('The end.')).toBeInViewport()
})

test('a printed log runs over as many pages as it needs', async ({ app, page, ui }) => {
  await app.play([{ text: 'A paragraph.\n\n'.repeat(200) }])
  await expect(ui.final).toBeAttached()
  await ui.idle()
  const pages = (await page.pdf()).toString('latin1').match(/\/Type \/Page\b/g)
  expect(pages?.length).toBeGreaterThan(3)
})

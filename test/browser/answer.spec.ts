import { expect } from '@playwright/test'
import { createMockAgent } from '../../src/mock/docker-agent/server'
import { never } from '../mock/client'
import { readFile, shell, transfer } from '../support/calls'
import { gate } from '../support/gate'
import { runUpshot } from '../support/launcher'
import { test } from '../support/page'

const LONG = 'A sentence that is long enough to be an answer. '.repeat(6)

for (const [name, before, text] of [
  ['after work', [{ calls: [readFile('a')] }], LONG],
  ['with no work', [], 'Short.'],
]) {
  test(`the draft becomes the answer in place, ${name}`, async ({ app, ui }) => {
    const finish = gate()
    await app.play([...before, { text, hold: finish.hold }])
    await expect(ui.answer).toHaveText(text)
    await expect(ui.answer).toHaveAttribute('data-state', 'draft')
    const draft = await ui.answer.elementHandle()
    const box = await draft.boundingBox()
    finish.open()
    await ui.idle()
    expect([await draft.getAttribute('data-state'), await draft.boundingBox()]).toEqual(['final', box])
  })
}

test('narration folds at the first sign of a call, and the line names the agent and its call', async ({ app, ui }) => {
  const [call, done] = [gate(), gate()]
  const test = shell('npm test', { approval: undefined, output: ['2 passing\n'], hold: done.hold })
  await app.play([
    { text: ['Let me ask.', call.hold], calls: [transfer('coder', { calls: [test] }, { text: 'Green.' })] },
    { text: 'They pass.' },
  ])
  await expect(ui.answer).toHaveText('Let me ask.')
  call.open()
  await expect(ui.fold).toContainText('coder · Running npm test')
  await expect(ui.answer).toHaveCount(0)
  await expect(ui.activity).toContainText('Let me ask.')
  done.open()
  await expect(ui.activity).toHaveText(/^Worked for [\d.]+ s · 2 steps · coder$/)
  await expect(ui.final).toHaveText('They pass.')
})

test('a step in the tail opens on its streaming output', async ({ app, page }) => {
  await app.play([
    { calls: [shell('make', { approval: undefined, output: ['\x1b[32mcompiling\x1b[0m\n'], hold: never })] },
  ])
  await page.getByRole('button', { name: /^Running make/ }).click()
  await expect(page.getByRole('group', { name: 'Output' })).toHaveText('compiling')
})

test("a child's text appears once, nested, live and after a reload", async ({ app, page, ui }) => {
  await app.play([{ calls: [transfer('researcher', { text: 'scratch: 3 leads' })] }, { text: 'Choose B.' }])
  for (const _ of ['live', 'reloaded']) {
    await ui.idle()
    await expect(ui.answer).toHaveText(['Choose B.'])
    await expect(page.getByText('scratch: 3 leads')).toHaveCount(0)
    await ui.fold.click()
    await page.getByRole('button', { name: /^Asked researcher/ }).click()
    await expect(page.getByText('scratch: 3 leads')).toHaveCount(1)
    await expect(page.getByRole('group', { name: 'Work of researcher' })).toHaveText('scratch: 3 leads')
    await page.reload()
  }
})

test('nothing spins after Stop, nor after a reload', async ({ app, page, ui }) => {
  const running = shell('sleep 99', { approval: undefined, hold: never })
  await app.play([
    { calls: [running, transfer('coder', { calls: [{ name: 'read_file', args: '{"path":"sr' }], hold: never })] },
  ])
  await expect(ui.fold).toContainText('3 steps')
  await ui.button('Stop').click()
  for (const _ of ['live', 'reloaded']) {
    await expect(ui.notice).toContainText('Stopped')
    await ui.fold.click()
    await expect(ui.activity.getByRole('button', { name: /interrupted/ })).toHaveCount(3)
    await expect.poll(() => page.evaluate(() => document.getAnimations().length)).toBe(0)
    await page.reload()
  }
  const { stdout } = await runUpshot(['read', '--json', app.logPath()])
  expect(JSON.parse(stdout)).toMatchObject({ error_type: 'cancelled' })
})

test('conversations run at once, and a reload loses no word', async ({ app, page, ui }) => {
  const more = gate()
  const scenarios = ['apple', 'birch'].map((word) => ({
    id: word,
    prompt: `Say ${word}`,
    turns: [{ text: [`${word} `, more.hold, word] }],
  }))
  await app.open(createMockAgent({ scenarios, speed: Number.POSITIVE_INFINITY }).fetch)
  await ui.send('Say apple')
  await expect(ui.answer).toHaveText('apple')
  await ui.button('New conversation').click()
  await expect(ui.message).toBeFocused()
  await ui.send('Say birch')
  await expect(ui.answer).toHaveText('birch')
  await expect(page.getByRole('img', { name: 'Working' })).toHaveCount(2)
  await ui.button('Stop').click()
  await expect(ui.answer).toHaveAttribute('data-state', 'interrupted')
  await page.getByRole('link', { name: 'Say apple' }).click()
  await page.reload()
  await expect(ui.answer).toHaveText('apple')
  more.open()
  await expect(ui.final).toHaveText('apple apple')
})

test('the answer and its code can be copied, and the code is highlighted by a worker', async ({
  app,
  page,
  context,
  ui,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const text = 'Use **this**:\n\n```ts\nconst a = "b"\n```'
  await app.play([{ text }])
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText())
  await ui.button('Copy answer').click()
  await expect.poll(clipboard).toBe(text)
  await ui.answer.getByRole('button', { name: /^Copy/ }).click()
  await expect.poll(clipboard).toMatch(/^const a = "b"\n?$/)
  const colours = () =>
    ui.answer
      .locator('pre span')
      .evaluateAll((spans) => new Set(spans.map((span) => getComputedStyle(span).color)).size)
  await expect.poll(colours).toBeGreaterThan(1)
  expect(page.workers()).toHaveLength(1)
})

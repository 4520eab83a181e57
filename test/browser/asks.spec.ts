import { expect } from '@playwright/test'
import { shell, transfer } from '../support/calls'
import { test } from '../support/page'

const resumes = ({ requests }) => requests.filter(({ url }) => url.endsWith('/resume')).length

test("@chromium: a grandchild's approval stands outside the fold, and a double click answers one ask", async ({
  app,
  page,
  ui,
}) => {
  const runner = transfer('runner', { calls: [shell('echo hi'), shell('echo hi')] }, { text: 'Ran.' })
  const { server } = await app.play([
    { calls: [transfer('planner', { calls: [runner] }, { text: 'Planned.' })] },
    { text: 'Done.' },
  ])
  await expect(ui.ask).toContainText(/runner wants to use shell.*echo hi/)
  await expect(ui.activity.locator('[data-part="ask"]')).toHaveCount(0)
  await expect(page.getByRole('link', { name: /Needs you/ })).toBeVisible()

  // The worst case: the next ask is already under the pointer when the second click comes.
  const first = await ui.ask.elementHandle()
  await ui.button('Approve').click()
  await expect.poll(() => first.evaluate((card) => card.isConnected)).toBe(false)
  await ui.button('Approve').hover()
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await ui.button('Reject').click()
  await expect(ui.final).toHaveText('Done.')
  await expect(ui.fold).toContainText('1 rejected')
  expect(resumes(server)).toBe(2)
})

test('every line can be read, and neither a stray click nor typing decides', async ({ app, page, ui }) => {
  const lines = [...Array.from({ length: 29 }, (_, index) => `echo line ${index}`), 'echo TAIL']
  const { server } = await app.play([{ calls: [shell(lines.join('\n'))] }, { text: 'Done.' }])
  const action = ui.ask.getByRole('group', { name: 'The whole action' })
  await action.press('End')
  const lastLineInView = (box) =>
    box.querySelector('pre').getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom
  await expect.poll(() => action.evaluate(lastLineInView)).toBe(true)
  await expect(action).toContainText(lines.join(' '))
  await ui.log.click()
  await page.keyboard.press('Escape')
  await ui.message.pressSequentially('yes and\n')
  await expect(page.getByRole('region', { name: 'Queue' })).toContainText('yes and')
  await page.reload()
  await expect(ui.button('Approve')).toBeEnabled()
  await expect(page.getByRole('region', { name: 'Queue' })).toContainText('yes and')
  expect(resumes(server)).toBe(0)
})

test('@chromium: the Enter that confirms a composed word submits no field', async ({ app, page, ui }) => {
  const form = { name: 'user_prompt', args: {}, ask: { message: 'Name?' } }
  const { server } = await app.play([{ calls: [shell('ls')] }, { calls: [form] }, { text: 'Done.' }])
  const cdp = await page.context().newCDPSession(page)
  const posted = []
  page.on('request', (request) => request.postData()?.includes('確認') && posted.push(request.postData()))

  async function compose(field) {
    await field.fill('確認')
    await field.dispatchEvent('compositionend', { data: '確認' })
    await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
    await field.pressSequentially('!')
    await field.press('Enter')
  }
  await compose(page.getByRole('textbox', { name: 'Reason for rejecting' }))
  await compose(page.getByRole('textbox', { name: 'Your answer' }))
  await ui.idle()
  await page.getByTitle('Rename').click()
  await compose(page.getByRole('textbox', { name: 'Title' }))
  await expect(page.getByRole('link', { name: '確認!' })).toBeVisible()
  await compose(ui.message)
  await expect(ui.prompt.last()).toHaveText('確認!')
  const submitted = posted.filter((body) => body !== '{"unread":false}')
  expect(submitted).toEqual(Array(4).fill(expect.stringContaining('"確認!"')))
  expect(resumes(server)).toBe(1)
})

test('Reject and stop leaves a notice and no answer, and the conversation goes on', async ({ app, ui }) => {
  await app.play([{ text: 'Removing.', calls: [shell('rm -r build')] }, { text: 'Removed.' }])
  await ui.button('Reject and stop').click()
  await expect(ui.notice).toContainText('Rejected and stopped')
  await expect(ui.answer).toHaveCount(0)
  await expect(ui.message).toBeFocused()
  await ui.send()
  await ui.button('Approve').click()
  await expect(ui.final).toHaveText('Removed.')
})

test('at 200% zoom the queue gives way to an ask, and the conversation can still be reached', async ({
  app,
  page,
  ui,
}) => {
  await page.setViewportSize({ width: 640, height: 400 })
  await app.play([{ calls: [shell('ls')] }, { text: 'Done.' }])
  await expect(ui.ask).toBeVisible()
  for (const text of ['a', 'b', 'c']) {
    await ui.message.fill(text)
    await ui.button('Queue').click()
    await expect(ui.message).toHaveValue('')
  }
  await expect(ui.button('Approve')).toBeInViewport({ ratio: 1 })
  await ui.message.press('Escape')
  await expect(ui.log).toBeInViewport({ ratio: 0.9 })
})

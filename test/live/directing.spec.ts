// Steering, queueing, forking and attaching, as a real docker-agent and its model see them.
import { expect } from '@playwright/test'
import { PIXEL } from '../support/files'
import { choose } from '../support/page'
import { test } from './fixture'

const promptsIn = ({ messages }) => messages.filter(({ role }) => role === 'user').map(({ content }) => content)

test('a steer joins the exchange, and a queued message follows it', async ({ begin, page, rig, ui }) => {
  await begin('approve')
  await expect(ui.ask).toBeVisible()
  await ui.message.fill('Say hello.')
  await ui.button('Queue').click()
  await expect(ui.message).toHaveValue('')
  await ui.message.fill('Briefly, please.')
  await ui.button('Steer').click()
  const queue = page.getByRole('region', { name: 'Queue' })
  await expect(queue).toContainText(['Briefly, please.'])
  await ui.button('Approve').click()
  await expect(ui.final).toHaveText(['It has one line.', 'Hello! How can I help?'])
  await expect(queue).toBeHidden()
  expect(promptsIn(rig.requests.at(-1))).toEqual(['Count the lines.', 'Briefly, please.', 'Say hello.'])
})

test('a steer that Stop overtakes is back in the queue', async ({ begin, rig, ui }) => {
  await begin('approve')
  await expect(ui.ask).toBeVisible()
  await ui.message.fill('Say hello.')
  await ui.button('Steer').click()
  await expect(ui.message).toHaveValue('')
  await ui.button('Stop').click()
  await ui.button('Resume').click()
  await expect(ui.final).toHaveText('Hello! How can I help?')
  expect(promptsIn(rig.requests.at(-1))).toEqual(['Count the lines.', 'Say hello.'])
})

test('a fork after a sub-agent is cut at the right prompt, and the original stays', async ({
  begin,
  page,
  rig,
  ui,
}) => {
  await begin('subagent')
  await ui.idle()
  await ui.send('Say hello.')
  await expect(ui.final).toHaveCount(2)
  await ui.button('Edit in a fork').last().click()
  await page.getByRole('textbox', { name: 'Edited prompt' }).fill('What is in the notes?')
  await page.keyboard.press('Enter')
  await expect(ui.final).toHaveText(['The researcher says Friday.', 'The notes say: ship on Friday.'])
  expect(promptsIn(rig.requests.at(-1))).toEqual(['Ask the researcher.', 'What is in the notes?'])
  await page.reload()
  await expect(ui.prompt).toHaveCount(2)
  await page.getByRole('link', { name: 'Original' }).click()
  await expect(ui.prompt).toHaveText(['Ask the researcher.', 'Say hello.'])
})

test('the chosen model, a command and attachments reach the model', async ({ app, page, rig, ui }) => {
  await app.open(rig.url)
  await choose(page, 'Agent', 'team')
  await choose(page, 'Model', 'spare')
  await ui.message.fill('/no')
  for (const _ of ['completes', 'sends']) await ui.message.press('Enter')
  await expect(ui.final).toHaveText('The notes say: ship on Friday.')
  await choose(page, 'Model', 'scripted')
  await page.locator('input[type=file][multiple]').setInputFiles([
    { name: 'a.json', mimeType: 'application/json', buffer: Buffer.from('{"żółw":1}') },
    { name: 'dot.png', mimeType: 'image/png', buffer: PIXEL },
  ])
  await expect(page.getByRole('button', { name: /^Remove/ })).toHaveCount(2)
  await ui.send('Look.')
  await ui.idle()
  expect([rig.requests[0].model, rig.requests.at(-1).model]).toEqual(['spare', 'scripted'])
  expect(JSON.stringify(promptsIn(rig.requests.at(-1)).at(-1))).toMatch(/Look.*a\.json.*żółw/)
  await page.reload()
  await ui.send('Say hello.')
  await expect(ui.prompt).toHaveText(['What is in the notes?', 'Look.', 'Say hello.'])
})

test('a standing approval answers each later call, until it is turned off', async ({ begin, ui }) => {
  await begin('two-approvals')
  await ui.button('Always allow shell in this conversation').click()
  await expect(ui.final).toHaveCount(1)
  await ui.send('Count the lines.')
  await expect(ui.final).toHaveCount(2)
  await ui.button('Turn off').click()
  await expect(ui.button('Turn off')).toBeHidden()
  await ui.send('Count the lines.')
  await expect(ui.ask).toContainText('wc -l')
})

test('a masked value reaches the model and not the log', async ({ app, begin, rig, ui }) => {
  await begin('secret')
  await ui.ask.getByLabel('key').fill('se<s>"a\\mé&x')
  await ui.button('Submit').click()
  await expect(ui.final).toHaveText('Signed in.')
  await ui.idle()
  expect(JSON.parse(rig.requests.at(-1).messages.at(-1).content).content).toEqual({ key: 'se<s>"a\\mé&x' })
  expect([app.log().includes('[hidden]'), app.log().includes('mé')]).toEqual([true, false])
})

test('a steer that is removed after Stop never reaches the model', async ({ begin, rig, ui }) => {
  await begin('approve')
  await expect(ui.ask).toBeVisible()
  await ui.message.fill('Briefly, please.')
  await ui.button('Steer').click()
  await expect(ui.message).toHaveValue('')
  await ui.button('Stop').click()
  await ui.button('Remove').click()
  await ui.send('Say hello.')
  await expect(ui.final).toHaveText('Hello! How can I help?')
  expect(promptsIn(rig.requests.at(-1))).toEqual(['Count the lines.', 'Say hello.'])
})

test('a steer that the server already holds at Stop is read once', async ({ begin, page, rig, ui }) => {
  await begin('slow')
  await expect(page.getByText('Slowly. Slowly.')).toBeVisible()
  await ui.message.fill('Say hello.')
  await ui.button('Steer').click()
  await expect(ui.message).toHaveValue('')
  await ui.button('Stop').click()
  const queue = page.getByRole('region', { name: 'Queue' })
  await expect(queue).toContainText('Read with your next prompt')
  await ui.send('Go on.')
  await expect(queue).toBeHidden()
  await ui.idle()
  expect(promptsIn(rig.requests.at(-1)).join(' ').split(/\s+/).join(' ')).toBe('Go slowly. Go on. Say hello.')
})

test('a steer that a sub-agent reads is marked, and reaches the root too', async ({ begin, page, rig, ui }) => {
  await begin('slow-child')
  await expect(ui.ask).toBeVisible()
  await ui.message.fill('Briefly, please.')
  await ui.button('Steer').click()
  await expect(ui.message).toHaveValue('')
  await ui.button('Approve').click()
  await expect(page.getByText('read by researcher')).toBeVisible()
  await expect(ui.final.last()).toHaveText(/Noted/)
  await ui.idle()
  expect(promptsIn(rig.requests.at(-1))).toEqual(['Have it counted.', expect.stringMatching(/Briefly, please\.$/)])
})

for (const isLost of [false, true])
  test(`a fork after ten turns keeps them, at a prompt that ${isLost ? 'was lost' : 'arrived'}`, async ({
    begin,
    page,
    rig,
    ui,
  }) => {
    await begin('ten-turns')
    await expect(ui.final).toHaveText('Thought.')
    await ui.idle()
    // The server refuses a body of more than 1 MB before it stores anything.
    await ui.send(isLost ? 'x'.repeat(1_100_000) : 'Say hello.')
    await expect(ui.prompt).toHaveCount(2)
    await ui.idle()
    await ui.button('Edit in a fork').last().click()
    await page.getByRole('textbox', { name: 'Edited prompt' }).fill('What is in the notes?')
    await page.keyboard.press('Enter')
    await expect(ui.final).toHaveText(['Thought.', 'The notes say: ship on Friday.'])
    expect(promptsIn(rig.requests.at(-1))).toEqual(['Think hard.', 'What is in the notes?'])
    expect(rig.requests.at(-1).messages.filter(({ role }) => role === 'tool')).toHaveLength(9 + 3)
  })

test("a background job's recall shows its approval, its form and its answer", async ({ begin, ui }) => {
  await begin('recall')
  await ui.button('Approve').click()
  await expect(ui.ask).toContainText('touch built', { timeout: 15_000 })
  await ui.button('Approve').click()
  await ui.ask.getByLabel('key').fill('sesame-open')
  await ui.button('Submit').click()
  await expect(ui.final).toHaveText(['Started.', 'The build is done.'])
})

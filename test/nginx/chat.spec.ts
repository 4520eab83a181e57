import { expect } from '@playwright/test'
import { never } from '../mock/client'
import { shell } from '../support/calls'
import { gate } from '../support/gate'
import { partsOf } from '../support/page'
import { LOGIN } from './nginx'
import { test } from './proxy'

test.use({ httpCredentials: LOGIN, ignoreHTTPSErrors: true })

async function openChat(page, url) {
  await page.goto(url)
  await expect(page.getByRole('combobox', { name: 'Agent' })).toBeVisible()
  return partsOf(page)
}

test('the static build chats with the agent behind the proxy, and keeps the conversation', async ({ page, nginx }) => {
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (entry) => entry.type() === 'error' && errors.push(`${entry.text()} ${entry.location().url}`))
  const rest = gate()
  const turns = [{ text: 'Checking.', calls: [shell('echo hi')] }, { text: ['Early ', rest.hold, 'and late.'] }]
  const { url } = await nginx(turns, { token: 'agent-token' })
  const ui = await openChat(page, url)
  await ui.send()
  await ui.button('Approve').click()
  await expect(ui.answer).toHaveText('Early')
  rest.open()
  await expect(ui.final).toHaveText('Early and late.')
  await ui.idle()
  await page.reload()
  await expect(ui.final).toHaveText('Early and late.')
  // The mock has no list of a session's models, and a real server has none until the session has run.
  expect(errors.filter((error) => !/404.*\/models$/.test(error))).toEqual([])
})

test('Stop in the page closes the request to the agent', async ({ page, nginx }) => {
  const { url, agent } = await nginx([{ text: ['Early ', never] }])
  const ui = await openChat(page, url)
  await ui.send()
  await expect(ui.answer).toHaveText('Early')
  const { socket } = agent.requests.find((request) => request.url.includes('/agent/'))
  expect(socket.destroyed).toBe(false)
  await ui.button('Stop').click()
  await expect(ui.answer).toHaveAttribute('data-state', 'interrupted')
  await expect.poll(() => socket.destroyed).toBe(true)
})

import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { never } from '../mock/client'
import { shell } from '../support/calls'
import { gate } from '../support/gate'
import { test } from './proxy'

const SILENCE_MS = 120_000

test('one word arrives uncompressed while the rest is held', async ({ nginx }) => {
  const rest = gate()
  const { run, agent } = await nginx([{ text: ['Early', rest.hold, ' and late.'] }])
  const { response, received } = await run()
  expect(response.headers['content-encoding']).toBeUndefined()
  expect(agent.requests.at(-1).headers['accept-encoding']).toBeUndefined()
  await expect.poll(received, { timeout: 5000 }).toContain('"Early"')
  expect(received()).not.toContain('and late.')
  rest.open()
  await expect.poll(() => response.complete).toBe(true)
  expect(received()).toContain('and late.')
})

test('a run goes on after two silent minutes at an approval', async ({ nginx }) => {
  test.setTimeout(SILENCE_MS + 60_000)
  const { run } = await nginx([{ calls: [shell('echo hi')] }, { text: ['Still here.'] }])
  const { response, received, approve, isRunning } = await run()
  await expect.poll(received).toMatch(/tool_call_confirmation.*\n\n$/)
  const before = received()
  await sleep(SILENCE_MS)
  expect(received()).toBe(before)
  expect(await isRunning()).toBe(true)
  expect((await approve()).status).toBe(200)
  await expect.poll(() => response.complete).toBe(true)
  expect(received()).toContain('Still here.')
})

test('closing a silent stream ends its run on the agent', async ({ nginx }) => {
  const { run } = await nginx([{ text: ['Early', never] }])
  const { response, received, isRunning } = await run()
  await expect.poll(received).toContain('"Early"')
  expect(await isRunning()).toBe(true)
  response.destroy()
  await expect.poll(isRunning, { timeout: 5000 }).toBe(false)
})

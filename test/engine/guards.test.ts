import { expect, test } from 'vitest'
import { createMock } from '../../src/mock/create-mock'
import { LIMITS } from '../../src/transcript/limits'
import { mockOf } from '../mock/client'
import { shell } from '../support/calls'
import { AGENT_URL, startEngine } from '../support/engine'
import { outline } from '../support/outline'

test.each([
  ['docker-agent', { approvesAll: true }],
  ['ag-ui', { approvesAll: true }],
  ['ai-sdk', { approves: ['shell'] }],
])('on %s, %j pauses at its limit, and goes on after a reply', async (protocol, rule) => {
  const calls = Array.from({ length: LIMITS.approvalsByRule + 5 }, (_, at) => ({ calls: [shell(`echo ${at}`)] }))
  const scenarios = [{ id: 'loop', prompt: 'Go.', turns: [...calls, { text: 'Done.' }] }]
  const mock = createMock(protocol, { scenarios, speed: Infinity })
  const app = startEngine(mock.fetch, { protocol, url: AGENT_URL + mock.path })
  const chat = await app.start()
  const first = await chat.asked()
  await app.client.request('PATCH', `/conversations/${chat.id}`, rule)
  await chat.until((last) => last.tally.approvedByRule === LIMITS.approvalsByRule)
  const held = await chat.asked(first)
  await app.client.request('PATCH', `/conversations/${chat.id}`, rule)
  expect(held.args).toContain(`echo ${LIMITS.approvalsByRule}`)
  await chat.reply(held, { decision: 'reject' })
  await chat.reply(await chat.asked(held), { decision: 'approve' })
  expect(outline(await chat.ended())).toMatch(/=> final "Done."$/)
})

test('a prompt that names another backend than its conversation has is not sent', async () => {
  const app = startEngine(mockOf([{ text: 'A' }]).fetch)
  const chat = await app.start()
  await chat.ended()
  const send = (backend) => app.client.request('POST', `/conversations/${chat.id}/prompts`, { text: 'Go.', backend })
  await expect(send('http://other.test')).rejects.toThrow(/Nothing was sent/)
  await send(AGENT_URL)
  await chat.ended(2)
  expect(app.sent('/agent/')).toHaveLength(2)
})

test.each([
  [{ text: 'A' }, undefined],
  [{ text: 'A', finish: 'length' }, 'Cut off'],
  [{ fail: { message: 'down' } }, 'Failed'],
])('after %j the conversation is marked %s', async (turn, label) => {
  const { id, chat, until } = await startEngine(mockOf([turn]).fetch).start()
  const mark = await until(() => chat.getState().attention?.[id])
  expect([mark.kind, mark.label]).toEqual([label ? 'failed' : 'done', label])
})

import { setImmediate as settle } from 'node:timers/promises'
import { expect, test } from 'vitest'
import type { Call } from '../../src/mock/scenario'
import { gate } from '../support/gate'
import { contents, deltas, mockOf, ofType, openSession } from './client'

const guarded = (result: string): Call => ({ name: 'shell', args: { cmd: result }, approval: true, result })
const REJECTED = 'The user rejected the tool call.'

async function start(...calls: Call[]) {
  const session = await openSession(mockOf([{ calls }, { text: 'Done.' }]))
  const run = await session.run()
  await settle()
  return { session, run }
}

test('a rejection carries its reason, skips the call and takes the other branch', async () => {
  const { session, run } = await start({ ...guarded('ran'), ifRejected: [{ text: 'Left it.' }] })
  await session.resume('reject', { reason: 'Not now' })
  expect(ofType(await run.all(), 'tool_call')).toEqual([])
  expect(contents(await session.history()).slice(2)).toEqual([`${REJECTED} Reason: Not now`, 'Left it.'])
})

test('a resume that comes early, or has an unknown verb, gets a 200 and is lost', async () => {
  const { hold: wait, open } = gate()
  const session = await openSession(mockOf([{ calls: [guarded('ran')], hold: wait }]))
  const run = await session.run()
  expect((await session.resume('approve')).status).toBe(200)
  open()
  await run.until('tool_call_confirmation')
  expect((await session.resume('yes')).status).toBe(200)
  await session.resume('reject')
  expect(await run.until('tool_call_response')).toMatchObject({ response: REJECTED })
})

test('one turn prompts for one call at a time, while approved calls run', async () => {
  const { session, run } = await start(guarded('one'), guarded('two'))
  const first = await run.until('tool_call_confirmation')
  await session.resume('approve')
  expect((await run.until('tool_call')).tool_call).toEqual(first.tool_call)
  await settle()
  expect(contents(await session.history()).slice(2)).toEqual(['one'])
  await session.resume('reject')
  await run.all()
  expect(contents(await session.history()).slice(2)).toEqual(['one', REJECTED, 'Done.'])
})

test('children prompt side by side, and the oldest prompt gets the next resume', async () => {
  const child = (agent: string): Call => ({
    name: 'transfer_task',
    args: { agent },
    child: { agent, turns: [{ calls: [guarded(agent)] }] },
  })
  const { session, run } = await start(child('coder'), child('reviewer'))
  const oldest = await run.until('tool_call_confirmation')
  await run.until('tool_call_confirmation')
  await session.resume('approve')
  expect(await run.until('tool_call_response')).toMatchObject({ response: oldest.agent_name })
})

test.each(['approve-session', 'approve-tool'])('%s covers the next call too', async (verb) => {
  const { session, run } = await start(guarded('one'), guarded('two'))
  await session.resume(verb, { tool_name: 'shell' })
  const frames = await run.all()
  expect(ofType(frames, 'tool_call_confirmation')).toHaveLength(1)
  expect(ofType(frames, 'tool_call')).toHaveLength(2)
})

test('a prompt dies with its run', async () => {
  const { session, run } = await start(guarded('ran'))
  await run.cancel()
  expect((await session.resume('approve')).status).toBe(200)
  await settle()
  expect((await session.history()).map((entry) => entry.message.role)).toEqual(['user', 'assistant'])
})

const form: Call = {
  name: 'user_prompt',
  args: {},
  ask: { message: 'Which day?' },
  ifAccepted: (answer) => [{ text: [`${String(answer.day)} it is.`] }],
  ifRejected: [{ text: 'No day.' }],
}

test('the script can use the answer to a form', async () => {
  const { session, run } = await start(form)
  const response = await session.call('POST', '/elicitation', { action: 'accept', content: { day: 'Friday' } })
  expect(await response.json()).toBeNull()
  expect(deltas(await run.all())).toEqual(['Friday it is.'])
})

test('a declined form is an error result, and takes the other branch', async () => {
  const { session, run } = await start(form)
  await session.call('POST', '/elicitation', { action: 'decline' })
  await run.all()
  expect((await session.history()).slice(2).map((entry) => entry.message)).toMatchObject([
    { content: '{"action":"decline"}', is_error: true },
    { content: 'No day.' },
  ])
})

test('with two requests open, an answer needs the right id, once', async () => {
  const { session, run } = await start(
    { name: 'login', args: {}, ask: { message: 'Log in', url: 'https://a.test' } },
    form,
  )
  const link = await run.until('elicitation_request')
  expect(link).toMatchObject({ mode: 'url', url: 'https://a.test' })
  const statuses = []
  for (const elicitation_id of [undefined, 'wrong', link.elicitation_id, link.elicitation_id]) {
    statuses.push((await session.call('POST', '/elicitation', { action: 'accept', elicitation_id })).status)
  }
  expect(statuses).toEqual([500, 500, 200, 500])
})

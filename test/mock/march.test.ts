import { expect, test } from 'vitest'
import type { Turn } from '../../src/mock/scenario'
import { mockOf, never, ofType, openSession, PROMPT, readRun } from './client'

async function start(...turns: Turn[]) {
  const session = await openSession(mockOf(turns, { shape: 'march' }))
  const post = () => session.call('POST', '/agent/dev-team', [{ role: 'user', content: PROMPT }])
  return { session, post, play: async () => readRun(await post()).all() }
}

test('refuses an object body in the words that clients match on', async () => {
  const response = await (await start()).session.post()
  expect(response.status).toBe(400)
  expect((await response.json()).message).toContain('cannot unmarshal object')
})

test('partial calls are cumulative and each has the definition, and a response has the whole call', async () => {
  const args = 'x'.repeat(50)
  const frames = await (await start({ calls: [{ name: 'shell', args }] })).play()
  const tool_definition = { name: 'shell' }
  expect(ofType(frames, 'partial_tool_call')).toMatchObject([
    { tool_definition },
    { tool_definition, tool_call: { function: { arguments: args.slice(0, 40) } } },
    { tool_definition, tool_call: { function: { arguments: args } } },
  ])
  const [response] = ofType(frames, 'tool_call_response')
  expect(response?.tool_call).toEqual(ofType(frames, 'tool_call')[0]?.tool_call)
  expect(response).not.toHaveProperty('tool_call_id')
})

test('gives no finish or stop reason, and stores authors as agentName', async () => {
  const child = { agent: 'coder', turns: [{ text: 'Mine.' }] }
  const { session, play } = await start({ calls: [{ name: 'transfer_task', args: {}, child }] }, { text: 'Done.' })
  expect(JSON.stringify(await play())).not.toMatch(/reason"/)
  const history = await session.history()
  expect(JSON.stringify(history)).not.toMatch(/finish_reason|agent_name/)
  expect(history.at(-1)).toMatchObject({ agentName: 'root' })
})

test('runs calls in turn', async () => {
  const call = { name: 'shell', args: {} }
  const types = (await (await start({ calls: [call, call] })).play()).map((frame) => frame.type)
  expect(types.filter((type) => type.startsWith('tool_call')).join()).toBe(
    'tool_call,tool_call_response,tool_call,tool_call_response',
  )
})

test('a failed child has an anonymous error and is never closed', async () => {
  const child = { agent: 'coder', turns: [{ fail: { message: 'Broken' } }] }
  const { session, play } = await start({ calls: [{ name: 'transfer_task', args: {}, child }] })
  const frames = await play()
  expect(ofType(frames, 'error')).toEqual([{ type: 'error', error: 'Broken', timestamp: expect.any(String) }])
  expect(ofType(frames, 'stream_stopped')).toMatchObject([{ session_id: session.id }])
  expect(ofType(frames, 'sub_session_completed')).toEqual([])
})

test('does not refuse a second run, and has no status route', async () => {
  const { session, post } = await start({ hold: never })
  expect([(await post()).status, (await post()).status]).toEqual([200, 200])
  expect((await session.call('GET', '/status')).status).toBe(404)
})

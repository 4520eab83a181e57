import { expect, test } from 'vitest'
import { eventually, startEngine } from '../support/engine'

/** Like many servers, it answers 404 to everything but a prompt. Its stream stays open after the first frame. */
function agent({ method }) {
  if (method !== 'POST') return new Response(null, { status: 404 })
  const start = (controller) => controller.enqueue(new TextEncoder().encode('data: {"type":"start"}\n\n'))
  return new Response(new ReadableStream({ start }), { headers: { 'content-type': 'text/event-stream' } })
}

test('an address is unproven until its first frame, and no later check doubts it again', async () => {
  const { client, start } = startEngine(agent, { protocol: 'ai-sdk', url: 'http://agent.test/chat' })
  const doubt = async () => (await client.request('GET', '/backend')).doubt
  await client.request('GET', '/backend/agents')
  expect(await doubt()).toContain('answered 404')

  const { exchanges, until } = await start('Go.', {})
  await until((last) => last)
  await eventually(async () => expect(await doubt()).toBeUndefined())
  expect(exchanges()[0].end).toBeUndefined()
  await client.request('GET', '/backend/agents')
  expect(await doubt()).toBeUndefined()
})

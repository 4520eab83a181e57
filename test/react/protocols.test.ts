import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createConversation } from '../../src/core/core'
import { Session } from '../../src/react/session'

/** The requests that start a run. Any other request finds nothing, except for ADK's apps and A2A's card. */
const RUNS = /\/(runs\/stream|run_sse|responses|messages|agent)$/
const CARD = {
  name: 'Agent',
  capabilities: { streaming: true },
  supportedInterfaces: [{ url: 'http://app.test/agent', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
}

test.each([
  ['langgraph', '', 'plain'],
  ['adk', '', 'plain'],
  ['a2a', '/agent', 'plain'],
  ['responses', '/v1/responses', 'plain'],
  ['anthropic', '/v1/messages', 'plain'],
  ['sse', '/agent', 'token-json'],
])('a session on %s gives the answer of its recording', async (protocol, path, name) => {
  const recording = readFileSync(new URL(`../captures/${protocol}/${name}.sse`, import.meta.url), 'utf8')
  async function fetch(url, { method }) {
    if (protocol === 'adk' && url.endsWith('/list-apps')) return Response.json(['app'])
    if (protocol === 'a2a' && url.endsWith('agent-card.json')) return Response.json(CARD)
    if (method !== 'POST') return Response.json({ detail: 'Not found' }, { status: 404 })
    if (RUNS.test(url)) return new Response(recording, { headers: { 'content-type': 'text/event-stream' } })
    return Response.json({ id: 's', thread_id: 's', appName: 'app' })
  }
  const options = { url: `http://app.test${path}`, protocol, fetch, model: 'm', agent: 'app' }
  const payload = await new Promise((onStop) => new Session({ ...options, onStop }).send('Go.'))
  let expected
  for await (const { answer } of createConversation().read(recording)) expected = answer?.text.trim()
  expect([payload.error_message, payload.response]).toEqual([undefined, expect.stringMatching(/\w/)])
  expect(payload.response).toBe(expected)
})

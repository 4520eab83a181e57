// A backend whose frames are as large as real servers send them. Its words are random, so they compress as text does.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { words } from '../words.mjs'

const tokens = (count) => Array.from({ length: count }, () => `${words(1)} `)

/** The AI SDK sends a sub-agent's whole message again for each of its tokens. */
function* subAgentRun(toolCallId) {
  const parts = []
  const output = (preliminary) => ({
    type: 'tool-output-available',
    toolCallId,
    output: { id: '', role: 'assistant', parts },
    preliminary,
  })
  yield* [{ type: 'start' }, { type: 'start-step' }]
  yield { type: 'tool-input-available', toolCallId, toolName: 'researcher', input: { task: 'Read the files.' } }
  for (let file = 0; file < 5; file++) {
    const read = { type: 'tool-read_file', toolCallId: `${toolCallId}-${file}`, input: { path: `${file}.md` } }
    parts.push({ type: 'step-start' }, { ...read, state: 'output-available', output: words(2000).slice(0, 10_000) })
    yield output(true)
  }
  const report = { type: 'text', text: '', state: 'streaming' }
  parts.push({ type: 'step-start' }, report)
  for (const token of tokens(1000)) {
    report.text += token
    yield output(true)
  }
  report.state = 'done'
  yield* [output(), { type: 'finish-step' }, { type: 'start-step' }, { type: 'text-start', id: 'a' }]
  for (const delta of tokens(100)) yield { type: 'text-delta', id: 'a', delta }
  yield* [{ type: 'text-end', id: 'a' }, { type: 'finish-step' }, { type: 'finish', finishReason: 'stop' }]
}

function* chatCompletion(id, count) {
  const chunk = (delta, reason = null) => ({
    id,
    object: 'chat.completion.chunk',
    created: Math.floor(Date.now() / 1000),
    model: 'a-model-2026-01-01',
    service_tier: 'default',
    system_fingerprint: 'fp_0123456789',
    choices: [{ index: 0, delta, logprobs: null, finish_reason: reason }],
  })
  for (const content of tokens(count)) yield chunk({ content })
  yield chunk({}, 'stop')
}

/** Serves the AI SDK at `/api/chat` and Chat Completions at `/v1`. "hi" gets one token, and "slowly" gets 100 a second. */
export async function startAgent() {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.end('{"data":[{"id":"a-model"}]}')
    const prompt = (await json(request)).messages.at(-1).content
    const id = crypto.randomUUID()
    const frames = request.url === '/api/chat' ? subAgentRun(id) : chatCompletion(id, prompt === 'hi' ? 1 : 800)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const frame of frames) {
      if (!response.write(`data: ${JSON.stringify(frame)}\n\n`)) await once(response, 'drain')
      if (prompt === 'slowly') await new Promise((resolve) => setTimeout(resolve, 10))
    }
    response.end('data: [DONE]\n\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() }
}

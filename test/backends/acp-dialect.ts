import { onTestFinished } from 'vitest'
import { createAcpBackend } from '../../src/backends/acp/adapter'

const update = (sessionUpdate, fields) => ({
  method: 'session/update',
  params: { sessionId: 'R', update: { sessionUpdate, ...fields } },
})
/** The client numbers its requests from 0, and the prompt is its third. */
const PROMPT_ID = 2
const RESULTS = { initialize: { protocolVersion: 1 }, 'session/new': { sessionId: 'R' } }
const close = { id: PROMPT_ID, result: { stopReason: 'end_turn' } }

const encode = (...messages) =>
  messages
    .flat(Number.POSITIVE_INFINITY)
    .map((message) => (typeof message === 'string' ? message : `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`))
    .join('')

/** An agent that writes `reply` to its output when it is prompted, and then exits. */
async function answering(reply) {
  let runs = 0
  const output = new TransformStream()
  let exited
  const ended = new Promise((resolve) => {
    exited = resolve
  })
  const input = new WritableStream({
    async write(bytes) {
      const { id, method } = JSON.parse(new TextDecoder().decode(bytes))
      const isPrompt = method === 'session/prompt'
      if (isPrompt) runs++
      const body = isPrompt ? reply : encode({ id, result: RESULTS[method] })
      await new Response(body).body.pipeTo(output.writable, { preventClose: !isPrompt })
      if (isPrompt) exited('exited with status 0')
    },
  })
  const peer = { input, output: output.readable, ended, stderr: () => '', stop: async () => {} }
  const backend = createAcpBackend({ command: 'agent', cwd: '/', start: async () => peer, now: () => 0 })
  onTestFinished(() => backend.close())
  await backend.create({ title: 'Go.' })
  return { backend, runs: () => runs }
}

/** ACP v1 always gives a stop reason, and has no child sessions, so the tests of those two do not apply. */
export const ACP_DIALECT = {
  protocol: 'acp',
  encode,
  answering,
  filler: '\n',
  lostAs: 'agent_exited',
  open: [],
  text: (text) => update('agent_message_chunk', { content: { type: 'text', text } }),
  close,
  callThenStop: [update('tool_call', { toolCallId: 'c', title: 'search', status: 'completed' }), close],
  fail: (message) => ({ id: PROMPT_ID, error: { code: -32603, message } }),
}

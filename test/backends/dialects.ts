import { connect, eventStream } from '../support/adapters'
import { R, replayAgent, session, sse } from '../support/wire'
import { ACP_DIALECT } from './acp-dialect'

export const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] })
export const toolCall = (id, name, args = '{}', index = 0) => ({
  tool_calls: [{ index, id, function: { name, arguments: args } }],
})

export const ag = {
  started: { type: 'RUN_STARTED', threadId: 'R', runId: 'theirs' },
  finished: (outcome?) => ({ type: 'RUN_FINISHED', threadId: 'R', runId: 'theirs', outcome }),
  text: (delta, messageId = 'm', rest = {}) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId, delta, ...rest }),
  call: (toolCallId, toolCallName, delta = '{}') => ({ type: 'TOOL_CALL_CHUNK', toolCallId, toolCallName, delta }),
  result: (toolCallId, content = 'ok') => ({
    type: 'TOOL_CALL_RESULT',
    messageId: `r-${toolCallId}`,
    toolCallId,
    content,
  }),
  snapshot: (...messages) => ({
    type: 'MESSAGES_SNAPSHOT',
    messages: [{ id: 'u', role: 'user', content: 'Go.' }, ...messages],
  }),
}

export const ai = {
  step: [{ type: 'start-step' }, { type: 'text-start', id: 't' }],
  text: (delta) => ({ type: 'text-delta', id: 't', delta }),
  call: (toolCallId, toolName) => ({ type: 'tool-input-available', toolCallId, toolName, input: {} }),
  result: (toolCallId, output, preliminary?) => ({ type: 'tool-output-available', toolCallId, output, preliminary }),
  finish: (finishReason?) => [{ type: 'finish-step' }, { type: 'finish', finishReason }, '[DONE]'],
}

const C = session('C', 'scout')
const SCRATCH = 'scratch: 3 leads'
const childMessage = { role: 'assistant', parts: [{ type: 'text', text: SCRATCH }] }

/** A server that answers its runs with `reply`, a body or a response, and whatever else its adapter asks on the way. */
export function serverOf(protocol, reply) {
  if (protocol === 'docker-agent') return replayAgent({ runs: [reply] })
  return async ({ method, url }) => {
    if (method === 'POST') return reply instanceof Response ? reply : eventStream(reply)
    if (protocol === 'openai' && url.endsWith('/v1/models')) return Response.json({ data: [{ id: 'tiny' }] })
    return new Response(null, { status: 405 })
  }
}

const overHttp = (protocol) => ({
  protocol,
  encode: sse,
  filler: ': still here\n\n',
  async answering(reply) {
    const { backend, posts } = await connect(serverOf(protocol, reply), protocol)
    return { backend, runs: () => posts().length }
  },
})

/**
 * How each protocol says the things that the contract is about. `encode` turns frames into a body, `answering` gives an
 * adapter whose run gets that body, and `filler` is what a server sends to keep a connection open.
 */
export const SSE_DIALECTS = [
  {
    ...overHttp('docker-agent'),
    open: R.open(),
    text: R.text,
    close: [R.finish('stop'), R.stopped()],
    closeWithNoReason: [R.usage(), R.stopped()],
    callThenStop: [R.partial('c', 'search'), R.finish('stop'), R.run('c', 'search'), R.respond('c'), R.stopped()],
    delegate: [
      R.calls('c', 'transfer_task', { agent: 'scout' }),
      C.started,
      C.says(SCRATCH),
      C.stopped(),
      R.respond('c'),
    ],
    fail: (message) => [R.error(message), R.stopped('error')],
  },
  {
    ...overHttp('ag-ui'),
    open: ag.started,
    text: (delta) => ag.text(delta),
    close: ag.finished({ type: 'success' }),
    closeWithNoReason: ag.finished(),
    callThenStop: [ag.call('c', 'search'), ag.finished({ type: 'success' })],
    delegate: [
      ag.call('c', 'transfer_task'),
      { type: 'SUBAGENT_STARTED', subagentRunId: 'C', name: 'scout', parentToolCallId: 'c' },
      ag.text(SCRATCH, 'child', { subagentRunId: 'C' }),
      { type: 'SUBAGENT_FINISHED', subagentRunId: 'C' },
      ag.result('c'),
    ],
    // As a subgraph's come back: with nothing to mark them, and last.
    repeatAll: ag.snapshot(
      { id: 'm', role: 'assistant', content: 'Choose B.' },
      { id: 'other', role: 'assistant', content: SCRATCH },
    ),
    fail: (message) => ({ type: 'RUN_ERROR', message }),
  },
  {
    ...overHttp('ai-sdk'),
    open: [{ type: 'start' }, ai.step],
    text: ai.text,
    close: ai.finish('stop'),
    closeWithNoReason: ai.finish(),
    callThenStop: [ai.call('c', 'search'), ai.finish('stop')],
    delegate: [
      ai.call('c', 'transfer_task'),
      ai.result('c', childMessage, true),
      ai.result('c', childMessage),
      ai.step,
    ],
    fail: (errorText) => [{ type: 'error', errorText }, '[DONE]'],
  },
  {
    ...overHttp('openai'),
    open: chunk({ role: 'assistant', content: null }),
    text: (content) => chunk({ content }),
    close: [chunk({}, 'stop'), '[DONE]'],
    closeWithNoReason: '[DONE]',
    callThenStop: [chunk(toolCall('c', 'search')), chunk({}, 'stop'), '[DONE]'],
    fail: (message) => [{ error: { message } }, '[DONE]'],
  },
]

export const DIALECTS = [...SSE_DIALECTS, ACP_DIALECT]

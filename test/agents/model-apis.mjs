// The four model APIs that the agents speak. Each reads a request into one shape, and writes a turn in its own.
// `stream` yields the frames before the turn's end, and `finish` those that end it, so that a turn can be left open.
import { randomUUID } from 'node:crypto'

const [INPUT_TOKENS, OUTPUT_TOKENS] = [120, 15]

const piecesOf = (text = '') => text.match(/.{1,14}/gsu) ?? []
const data = (value) => `data: ${JSON.stringify(value)}\n\n`
const event = (type, rest) => `event: ${type}\n${data({ type, ...rest })}`
const messagesOf = (items, isModel) => items.map((item) => ({ fromModel: isModel(item), json: JSON.stringify(item) }))

const chatUsage = {
  prompt_tokens: INPUT_TOKENS,
  completion_tokens: OUTPUT_TOKENS,
  total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
}
const chatReason = ({ cut, calls }) => (cut ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop')
const chatCall = ({ id, name }, args) => ({ id, type: 'function', function: { name, arguments: args } })
const chatHead = ({ id }, object) => ({ id: `chatcmpl-${id}`, object, created: 1, model: 'scripted' })
const chatChunk = (turn, delta, finish_reason = null) =>
  data({ ...chatHead(turn, 'chat.completion.chunk'), choices: [{ index: 0, delta, finish_reason }] })

const chatCompletions = {
  path: /\/chat\/completions$/,
  read: (body) => ({
    streams: body.stream,
    hasTools: body.tools?.length > 0,
    system: JSON.stringify(body.messages.filter(({ role }) => role === 'system' || role === 'developer')),
    messages: messagesOf(body.messages, ({ role }) => role === 'assistant'),
  }),
  error: (message) => ({ error: { message, type: 'invalid_request_error' } }),
  whole: (turn) => ({
    ...chatHead(turn, 'chat.completion'),
    usage: chatUsage,
    choices: [
      {
        index: 0,
        finish_reason: chatReason(turn),
        message: {
          role: 'assistant',
          content: turn.text ?? null,
          tool_calls: turn.calls.length > 0 ? turn.calls.map((call) => chatCall(call, call.json)) : undefined,
        },
      },
    ],
  }),
  *stream(turn) {
    yield chatChunk(turn, { role: 'assistant', content: '' })
    for (const content of piecesOf(turn.text)) yield chatChunk(turn, { content })
    for (const [index, call] of turn.calls.entries()) {
      yield chatChunk(turn, { tool_calls: [{ index, ...chatCall(call, '') }] })
      for (const piece of piecesOf(call.json))
        yield chatChunk(turn, { tool_calls: [{ index, function: { arguments: piece } }] })
    }
  },
  finish: (turn) => [
    chatChunk(turn, {}, chatReason(turn)),
    data({ ...chatHead(turn, 'chat.completion.chunk'), choices: [], usage: chatUsage }),
    'data: [DONE]\n\n',
  ],
}

const anthropicReason = ({ cut, calls }) => (cut ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn')
const anthropicBlocks = ({ text, calls }) => [
  ...(text ? [{ type: 'text', text }] : []),
  ...calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args })),
]

const anthropicMessages = {
  path: /\/messages$/,
  read: (body) => ({
    streams: body.stream,
    hasTools: body.tools?.length > 0,
    system: JSON.stringify(body.system ?? ''),
    messages: messagesOf(body.messages, ({ role }) => role === 'assistant'),
  }),
  error: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
  whole: (turn) => ({
    id: `msg_${turn.id}`,
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: anthropicBlocks(turn),
    stop_reason: anthropicReason(turn),
    usage: { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS },
  }),
  *stream(turn) {
    yield event('message_start', { message: { ...anthropicMessages.whole(turn), content: [], stop_reason: null } })
    for (const [index, block] of anthropicBlocks(turn).entries()) {
      const isText = block.type === 'text'
      yield event('content_block_start', {
        index,
        content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) },
      })
      for (const piece of piecesOf(isText ? block.text : JSON.stringify(block.input))) {
        const delta = isText ? { type: 'text_delta', text: piece } : { type: 'input_json_delta', partial_json: piece }
        yield event('content_block_delta', { index, delta })
      }
      if (!turn.staysOpen) yield event('content_block_stop', { index })
    }
  },
  finish: (turn) => [
    event('message_delta', { delta: { stop_reason: anthropicReason(turn) }, usage: { output_tokens: OUTPUT_TOKENS } }),
    event('message_stop'),
  ],
}

const responseItems = ({ id, text, calls }) => [
  ...(text
    ? [
        {
          type: 'message',
          id: `msg_${id}`,
          role: 'assistant',
          content: [{ type: 'output_text', text, annotations: [] }],
        },
      ]
    : []),
  ...calls.map((call) => ({
    type: 'function_call',
    id: `fc_${call.id}`,
    call_id: call.id,
    name: call.name,
    namespace: call.namespace,
    arguments: call.json,
  })),
]

const responses = {
  path: /\/responses$/,
  read: (body) => ({
    streams: body.stream,
    hasTools: body.tools?.length > 0,
    system: body.instructions ?? '',
    messages: messagesOf(body.input, ({ role, type }) => role === 'assistant' || type === 'function_call'),
  }),
  error: chatCompletions.error,
  whole: (turn) => ({
    id: `resp_${turn.id}`,
    object: 'response',
    status: turn.cut ? 'incomplete' : 'completed',
    incomplete_details: turn.cut ? { reason: 'max_output_tokens' } : null,
    output: responseItems(turn),
    usage: { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS, total_tokens: INPUT_TOKENS + OUTPUT_TOKENS },
  }),
  *stream(turn) {
    yield event('response.created', { response: { id: `resp_${turn.id}`, status: 'in_progress', output: [] } })
    for (const [output_index, item] of responseItems(turn).entries()) {
      const empty = item.content ? { content: [] } : { arguments: '' }
      yield event('response.output_item.added', { output_index, item: { ...item, ...empty } })
      for (const delta of piecesOf(item.content?.[0].text))
        yield event('response.output_text.delta', { output_index, item_id: item.id, content_index: 0, delta })
      if (!turn.staysOpen) yield event('response.output_item.done', { output_index, item })
    }
  },
  finish(turn) {
    const response = responses.whole(turn)
    return [event(`response.${response.status}`, { response })]
  },
}

const geminiCalls = ({ calls }) => calls.map(({ name, args }) => ({ functionCall: { name, args } }))
const geminiReply = (turn, parts, isLast) => ({
  responseId: turn.id,
  candidates: [
    {
      index: 0,
      content: { role: 'model', parts },
      finishReason: isLast ? (turn.cut ? 'MAX_TOKENS' : 'STOP') : undefined,
    },
  ],
  usageMetadata: isLast
    ? {
        promptTokenCount: INPUT_TOKENS,
        candidatesTokenCount: OUTPUT_TOKENS,
        totalTokenCount: INPUT_TOKENS + OUTPUT_TOKENS,
      }
    : undefined,
})

const gemini = {
  path: /:(streamG|g)enerateContent$/,
  read: (body, path) => ({
    streams: path.includes(':stream'),
    hasTools: body.tools?.length > 0,
    system: JSON.stringify(body.systemInstruction ?? ''),
    messages: messagesOf(body.contents, ({ role }) => role === 'model'),
  }),
  error: (message) => ({ error: { code: 400, message, status: 'INVALID_ARGUMENT' } }),
  whole: (turn) => geminiReply(turn, [...(turn.text ? [{ text: turn.text }] : []), ...geminiCalls(turn)], true),
  stream: (turn) => piecesOf(turn.text).map((text) => data(geminiReply(turn, [{ text }], false))),
  finish: (turn) => [data(geminiReply(turn, turn.calls.length > 0 ? geminiCalls(turn) : [{ text: '' }], true))],
}

export const MODEL_APIS = [chatCompletions, anthropicMessages, responses, gemini]

/** Gives a scripted turn and its calls the ids that a real model would. */
export function withIds(turn) {
  const newId = () => randomUUID().replaceAll('-', '').slice(0, 24)
  const calls = (turn.calls ?? []).map((call) => ({ ...call, id: `call_${newId()}`, json: JSON.stringify(call.args) }))
  return { ...turn, id: newId(), calls }
}

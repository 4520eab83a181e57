import * as v from 'valibot'
import { Content } from '../player/content'

const Message = v.object({
  role: v.picklist(['system', 'developer', 'user', 'assistant', 'tool']),
  content: v.nullish(Content),
  tool_calls: v.nullish(v.array(v.object({ id: v.string() })), []),
  tool_call_id: v.nullish(v.string()),
})

function answersEveryCall(messages: v.InferOutput<typeof Message>[]): boolean {
  const answered = new Set(messages.map((message) => message.tool_call_id))
  return messages.every((message) => message.tool_calls.every(({ id }) => answered.has(id)))
}

export const CompletionRequest = v.object({
  model: v.string(),
  messages: v.pipe(v.array(Message), v.check(answersEveryCall, 'each of tool_calls needs a tool message')),
  stream: v.literal(true, 'this server only streams'),
  stream_options: v.nullish(v.object({ include_usage: v.nullish(v.boolean()) })),
})

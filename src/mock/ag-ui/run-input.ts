import * as v from 'valibot'
import { Content } from '../player/content'
import type { Reply } from '../player/voice'

const id = v.string()
const ToolCall = v.object({
  id,
  type: v.literal('function'),
  function: v.object({ name: v.string(), arguments: v.string() }),
})
const Message = v.variant('role', [
  v.object({ id, role: v.literal('user'), content: Content }),
  v.object({
    id,
    role: v.literal('assistant'),
    content: v.nullish(v.string()),
    toolCalls: v.nullish(v.array(ToolCall)),
  }),
  v.object({ id, role: v.literal('tool'), content: Content, toolCallId: id }),
  v.object({ id, role: v.picklist(['system', 'developer', 'reasoning', 'activity']) }),
])
const Resume = v.object({
  interruptId: id,
  status: v.picklist(['resolved', 'cancelled']),
  payload: v.fallback(v.optional(v.record(v.string(), v.unknown()), {}), {}),
})

export const RunInput = v.object({
  threadId: id,
  runId: id,
  messages: v.array(Message),
  resume: v.nullish(v.array(Resume), []),
})

export function replyOf({ status, payload }: v.InferOutput<typeof Resume>): Reply {
  return {
    agreed: status === 'resolved' && payload.approved !== false,
    reason: typeof payload.reason === 'string' ? payload.reason : undefined,
    answer: payload,
  }
}

import * as v from 'valibot'
import type { Reply } from '../player/voice'

const Part = v.object({
  type: v.string(),
  text: v.optional(v.string()),
  state: v.optional(v.string()),
  approval: v.optional(v.object({ id: v.string(), approved: v.optional(v.boolean()), reason: v.optional(v.string()) })),
})
const Message = v.object({ id: v.string(), role: v.picklist(['system', 'user', 'assistant']), parts: v.array(Part) })
type Message = v.InferOutput<typeof Message>

export const ChatRequest = v.object({ id: v.string(), messages: v.array(Message) })

export function textOf({ parts }: Message): string {
  return parts.map(({ type, text = '' }) => (type === 'text' ? text : '')).join('')
}

export function repliesIn({ parts }: Message): Map<string, Reply> {
  const replies = new Map<string, Reply>()
  for (const { state, approval } of parts) {
    if (state === 'approval-responded' && approval?.approved !== undefined)
      replies.set(approval.id, { agreed: approval.approved, reason: approval.reason })
  }
  return replies
}

import type { Ask, Reply } from '../../transcript/events'
import { recordOf } from '../fields'
import type { TrackedCall } from '../turns'
import type { Interrupt } from './wire'

/* https://docs.ag-ui.com/concepts/interrupts */

export type Resume = { interruptId: string; status: 'resolved' | 'cancelled'; payload?: unknown }

/** Strands names no call, but its interrupt's id holds the call's. */
export function callFor<Call extends { id: string }>(
  { id, toolCallId }: Interrupt,
  open: readonly Call[],
): Call | undefined {
  return open.find((call) => (toolCallId ? call.id === toolCallId : id.split(/[:/|]/).includes(call.id)))
}

function isYesOrNo({ reason, responseSchema }: Interrupt, hasCall: boolean): boolean {
  if (!responseSchema)
    return reason === 'confirmation' || reason === 'tool_call' || (hasCall && reason !== 'input_required')
  const { type, properties, required } = recordOf(responseSchema)
  const needed: unknown[] = Array.isArray(required) ? required : []
  const decides = recordOf(recordOf(properties).approved).type === 'boolean'
  return type === 'boolean' || (decides && needed.every((name) => name === 'approved'))
}

export function askFor(
  interrupt: Interrupt,
  open: readonly TrackedCall[],
  asker: { sessionId: string; agent?: string },
): Ask {
  const call = callFor(interrupt, open)
  const about = { ...asker, id: interrupt.id, callId: call?.id ?? (interrupt.toolCallId || undefined) }
  const message = interrupt.message || (/\s/.test(interrupt.reason) ? interrupt.reason : undefined)
  if (isYesOrNo(interrupt, about.callId !== undefined))
    return { ...about, kind: 'approval', tool: call?.name ?? '', args: call?.args ?? '', message }
  return { ...about, kind: 'form', message: message ?? interrupt.reason, schema: interrupt.responseSchema ?? undefined }
}

/** A refusal is an answer like any other. Only a question that got none is cancelled. */
export function resumeFor(interrupt: Interrupt, ask: Ask | undefined, reply: Reply | undefined): Resume {
  const { id: interruptId, reason, responseSchema } = interrupt
  const { type, properties, additionalProperties } = recordOf(responseSchema)
  const resolved = (payload: unknown): Resume => ({ interruptId, status: 'resolved', payload })
  if (reply && ask?.kind === 'approval') {
    const approved = reply.decision === 'approve'
    if (type === 'boolean' || (!responseSchema && reason === 'confirmation')) return resolved(approved)
    const takesReason = additionalProperties !== false || 'reason' in recordOf(properties)
    return resolved({ approved, reason: !approved && takesReason ? reply.reason : undefined })
  }
  if (reply?.decision !== 'approve' || !reply.content) return { interruptId, status: 'cancelled' }
  return resolved(type === 'object' || properties ? reply.content : (Object.values(reply.content)[0] ?? ''))
}

import type { Ask, Reply } from '../../transcript/events'
import { jsonIn, printed, recordOf } from '../fields'
import type { TrackedCall } from '../turns'
import { actionsIn, langGraphValueOf, questionIn, takesNextPrompt } from './vendors'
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

function isYesOrNo(interrupt: Interrupt, hasCall: boolean): boolean {
  const { reason, responseSchema } = interrupt
  if (!responseSchema && questionIn(interrupt) && !/approv|confirm|permi|tool_call/i.test(reason)) return false
  if (!responseSchema)
    return reason === 'confirmation' || reason === 'tool_call' || (hasCall && reason !== 'input_required')
  const { type, properties, required } = recordOf(responseSchema)
  const needed: unknown[] = Array.isArray(required) ? required : []
  const decides = recordOf(recordOf(properties).approved).type === 'boolean'
  return type === 'boolean' || (decides && needed.every((name) => name === 'approved'))
}

type Asker = { sessionId: string; agent?: string }

function messageOf(interrupt: Interrupt): string | undefined {
  const graph = langGraphValueOf(interrupt)
  if (!graph)
    return (
      interrupt.message ||
      printed(questionIn(interrupt)) ||
      (/\s/.test(interrupt.reason) ? interrupt.reason : undefined)
    )
  const [only, ...others] = Object.values(recordOf(graph.value))
  // Any other field may be what the person has to decide on.
  return typeof only === 'string' && others.length === 0 ? only : printed(graph.value)
}

/** One interrupt can ask about several calls, and the person decides on each. */
function asksAboutActions(interrupt: Interrupt, open: readonly TrackedCall[], asker: Asker): Ask[] {
  const left = new Set(open)
  return actionsIn(interrupt).map(({ name: tool, args: given, description }, index) => {
    const args = JSON.stringify(given ?? {})
    const named = [...left].filter(({ name }) => name === tool)
    const call = named.find((it) => JSON.stringify(jsonIn(it.args)) === args) ?? named[0]
    if (call) left.delete(call)
    // The middleware's own wording only repeats the call.
    const message =
      typeof description === 'string'
        ? description.replace(/^Tool execution requires approval$|\s*Tool: [^]*/gm, '')
        : ''
    return {
      ...asker,
      id: `${interrupt.id}:${index}`,
      callId: call?.id,
      kind: 'approval',
      tool,
      args,
      message: message || undefined,
    }
  })
}

export function asksFor(interrupt: Interrupt, open: readonly TrackedCall[], asker: Asker): Ask[] {
  if (takesNextPrompt(interrupt)) return []
  if (actionsIn(interrupt).length > 0) return asksAboutActions(interrupt, open, asker)
  const call = callFor(interrupt, open)
  const about = { ...asker, id: interrupt.id, callId: call?.id ?? (interrupt.toolCallId || undefined) }
  const message = messageOf(interrupt)
  if (isYesOrNo(interrupt, about.callId !== undefined))
    return [{ ...about, kind: 'approval', tool: call?.name ?? '', args: call?.args ?? '', message }]
  return [
    { ...about, kind: 'form', message: message ?? interrupt.reason, schema: interrupt.responseSchema ?? undefined },
  ]
}

/** What the person has said to each ask, by its id, and the `prompt` that they have sent since, if any. */
export type Answers = { ask(id: string): Ask | undefined; reply(id: string): Reply | undefined; prompt: string }

function decisionFor(reply: Reply | undefined): object {
  return reply?.decision === 'approve' ? { type: 'approve' } : { type: 'reject', message: reply?.reason }
}

/** A rejected approval is sent as `resolved`. Only an unanswered or declined question is sent as `cancelled`. */
export function resumeFor(interrupt: Interrupt, answers: Answers): Resume {
  const { id: interruptId, reason, responseSchema } = interrupt
  const { type, properties, additionalProperties } = recordOf(responseSchema)
  const resolved = (payload: unknown): Resume => ({ interruptId, status: 'resolved', payload })
  if (takesNextPrompt(interrupt))
    return resolved([{ role: 'user', contents: [{ type: 'text', text: answers.prompt }] }])
  const decisions = actionsIn(interrupt).map((_, index) => decisionFor(answers.reply(`${interruptId}:${index}`)))
  if (decisions.length > 0) return resolved({ decisions })
  const [ask, reply] = [answers.ask(interruptId), answers.reply(interruptId)]
  if (reply && ask?.kind === 'approval') {
    const approved = reply.decision === 'approve'
    if (type === 'boolean' || (!responseSchema && reason === 'confirmation')) return resolved(approved)
    const takesReason = additionalProperties !== false || 'reason' in recordOf(properties)
    return resolved({ approved, reason: !approved && takesReason ? reply.reason : undefined })
  }
  if (reply?.decision !== 'approve' || !reply.content) return { interruptId, status: 'cancelled' }
  if (type === 'object' || properties) return resolved(reply.content)
  const value = Object.values(reply.content)[0] ?? ''
  // With no schema the form is a text box, and JSON typed there is the only way to give a structure.
  const isJson = !responseSchema && typeof value === 'string' && /^\s*[{[]/.test(value)
  return resolved((isJson && jsonIn(value)) || value)
}

import { jsonIn, recordOf } from '../fields'
import type { EventOfType, Interrupt } from './wire'

/* What one framework signals in its own way. Each entry names its recording in test/captures/ag-ui. */

type Call = { id: string; name: string; args: string }

const ADK_CONFIRMATION = 'adk_request_confirmation'

/** Calls that only steer the framework: adk-approval, msaf-handoff, adk-loop, agent-framework-approval. */
export const CONTROL_CALLS = new Set([ADK_CONFIRMATION, 'request_info', 'exit_loop', 'confirm_changes'])

/** The model's finish reason, which AG-UI has no field for: mastra-cut-off, langgraph-cut. */
export function finishReasonIn({ metadata, rawEvent }: { metadata?: unknown; rawEvent?: unknown }): string | undefined {
  const { output, chunk } = recordOf(recordOf(rawEvent).data)
  const holders = [metadata, ...Object.values(recordOf(metadata)), recordOf(output ?? chunk).response_metadata]
  const words = holders
    .map(recordOf)
    .map((it) => it.finishReason ?? it.finish_reason ?? it.stop_reason ?? it.stopReason)
  return words.find((it) => typeof it === 'string')
}

/** The agent has answered, and only waits for the person's next message: msaf-handoff. */
export function takesNextPrompt({ metadata }: Interrupt): boolean {
  return recordOf(recordOf(metadata).agent_framework).request_type === 'HandoffAgentUserRequest'
}

/** The value that a graph gave to `interrupt()`, if this interrupt is LangGraph's. */
export function langGraphValueOf({ metadata }: Interrupt): { value: unknown } | undefined {
  const { langgraph } = recordOf(metadata)
  return langgraph ? { value: recordOf(langgraph).raw } : undefined
}

/** The calls that LangChain's HumanInTheLoopMiddleware wants a decision on: langgraph-approval. */
export function actionsIn(interrupt: Interrupt): { name: string; args: unknown; description?: unknown }[] {
  const { action_requests, actionRequests } = recordOf(langGraphValueOf(interrupt)?.value)
  const actions = action_requests ?? actionRequests
  if (!Array.isArray(actions)) return []
  return actions.map(recordOf).map(({ name, args, description }) => ({ name: String(name), args, description }))
}

/** The call that an approval is about, where no event has announced it: mastra-approval. */
export function callIn({ metadata, toolCallId: id }: Interrupt): Call | undefined {
  const { toolName: name, args } = recordOf(recordOf(metadata).mastra)
  return id && typeof name === 'string' ? { id, name, args: JSON.stringify(args ?? {}) } : undefined
}

/** What a tool asks of the person, where the interrupt itself has only a name: strands-question. */
export function questionIn({ metadata }: Interrupt): unknown {
  return recordOf(metadata).reason
}

/** The name of an agent that has failed, in a run that will still end as a success: strands-failed-handoff. */
export function failedAgentIn({ name, value }: EventOfType<'CUSTOM'>): string | undefined {
  const { node_id, status } = recordOf(value)
  return name === 'MultiAgentNodeStatus' && status === 'failed' ? String(node_id) : undefined
}

const BLANK = { subagentRunId: '', reason: '', message: '', toolCallId: '', expiresAt: '' }

/** `raw` is the value that the graph gave to `interrupt()`. */
export function graphInterrupt(id: string, raw: unknown, schema: unknown): Interrupt {
  const { responseSchema = schema ?? recordOf(raw).response_schema } = recordOf(raw)
  return { ...BLANK, id, responseSchema, metadata: { langgraph: { raw } } }
}

/** At its defaults LangGraph tells of an interrupt only in a custom event: langgraph-approval. */
export function interruptInCustom(event: EventOfType<'CUSTOM'>, runId: string): Interrupt | undefined {
  if (event.name !== 'on_interrupt') return undefined
  const { id, value: given, response_schema } = recordOf(event.rawEvent)
  const raw = given ?? (typeof event.value === 'string' ? (jsonIn(event.value) ?? event.value) : event.value)
  const interrupt = graphInterrupt(typeof id === 'string' ? id : `${runId}-interrupt`, raw, response_schema)
  return { ...interrupt, subagentRunId: event.subagentRunId }
}

/** What a run has ended on. At its defaults ADK asks only by a call of its own, which names the real one: adk-approval. */
export function interruptsAt(
  { outcome }: EventOfType<'RUN_FINISHED'>,
  customs: readonly Interrupt[],
  unanswered: readonly Call[],
): Interrupt[] {
  const confirmations = unanswered.flatMap(({ id, name, args }) => {
    const toolCallId = name === ADK_CONFIRMATION && recordOf(recordOf(jsonIn(args)).originalFunctionCall).id
    return typeof toolCallId === 'string' ? [{ ...BLANK, id, reason: 'tool_call', toolCallId }] : []
  })
  const stated = outcome?.type === 'interrupt' ? outcome.interrupts : []
  if (stated.length === 0) return [...customs, ...confirmations]
  return stated.map((it) => confirmations.find(({ id }) => id === it.id) ?? it)
}

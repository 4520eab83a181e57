import type { Ask, Reply } from '../../transcript/events'
import type { Resume } from '../backend'
import { printed, recordOf, recordsIn, stringIn } from '../fields'
import type { Turns } from '../turns'

/* ADK's calls, which look the same in its own events and inside A2A's data parts. */

const CONFIRMATION = 'adk_request_confirmation'
const QUESTION = 'adk_request_input'
/** A control call only steers the framework: adk-loop-exit. */
const CONTROL_CALLS = new Set(['exit_loop', 'set_model_response'])
/** ADK sends this placeholder result for a call that waits for confirmation. */
const PLACEHOLDER = /^This tool call requires confirmation/
const USUAL_HINT = /^Please approve or reject the tool call/

/** Starts a call. If the call only carries a question for the person, it returns an ask instead. */
export function startAdkCall(turns: Turns, sessionId: string, functionCall: unknown, agent?: string): Ask | undefined {
  const { id: given, name, args = {} } = recordOf(functionCall)
  const id = stringIn(given, `call-${turns.calls.size + 1}`)
  const { originalFunctionCall, toolConfirmation, message, payload, responseSchema, response_schema } = recordOf(args)
  if (name === QUESTION)
    return {
      kind: 'form',
      id,
      sessionId,
      agent,
      // The payload is what the question is about, such as a draft or the choices.
      message: [stringIn(message, 'The agent needs more input.'), printed(payload ?? '')].filter(Boolean).join('\n\n'),
      schema: responseSchema ?? response_schema ?? undefined,
    }
  if (name === CONFIRMATION) {
    const original = recordOf(originalFunctionCall)
    const hint = stringIn(recordOf(toolConfirmation).hint)
    const about = { id, sessionId, agent, callId: stringIn(original.id) || undefined, takesNoReason: true }
    const call = { tool: stringIn(original.name), args: JSON.stringify(original.args ?? {}) }
    return { kind: 'approval', ...about, ...call, message: USUAL_HINT.test(hint) ? undefined : hint || undefined }
  }
  if (turns.calls.get(id)?.state === 'running') return undefined
  const call = turns.startCall(
    sessionId,
    id,
    stringIn(name),
    CONTROL_CALLS.has(stringIn(name)) ? { isControl: true } : {},
  )
  turns.execute(call, JSON.stringify(args))
  return undefined
}

/** Gives a call its result. It returns the id of the call or the ask that no longer waits, if there is one. */
export function answerAdkCall(turns: Turns, functionResponse: unknown, actions: unknown): string | undefined {
  const { id, name, response } = recordOf(functionResponse)
  const callId = stringIn(id, turns.unanswered().find((call) => call.name === name)?.id)
  if (name === CONFIRMATION || name === QUESTION) return callId
  const { error, result } = recordOf(response)
  if (callId in recordOf(recordOf(actions).requestedToolConfirmations) || PLACEHOLDER.test(stringIn(error)))
    return undefined
  const isOneValue = Object.keys(recordOf(response)).length === 1
  const failure = error === 'This tool call is rejected.' ? 'rejected' : 'error'
  turns.answer(callId, error ? failure : 'ok', printed((isOneValue ? (error ?? result) : undefined) ?? response))
  return callId
}

/** The `functionResponse` that answers one of these asks. */
export function adkResponseTo(ask: Ask, reply: Reply): object {
  if (ask.kind !== 'form')
    return { id: ask.id, name: CONFIRMATION, response: { confirmed: reply.decision === 'approve' } }
  const content = reply.decision === 'approve' ? (reply.content ?? {}) : {}
  const isObject = reply.decision === 'approve' && 'properties' in recordOf(ask.schema)
  return { id: ask.id, name: QUESTION, response: isObject ? content : { result: Object.values(content)[0] ?? false } }
}

/**
 * Whether the person has declined a workflow's question that has no way to say no. A workflow checks each reply against
 * the question's schema, and fails on a mismatch. `events` are those of the stored session.
 */
export function hasDeclinedWorkflowInput({ answers }: Resume, events: readonly Record<string, unknown>[]): boolean {
  const parts = events.flatMap(({ content }) => recordsIn(recordOf(content).parts))
  const workflowAskIds = parts.map(({ functionCall }) => recordOf(recordOf(functionCall).args).interruptId)
  return answers.some(({ ask, reply }) => {
    const takesFalse = ask.kind !== 'form' || !ask.schema || recordOf(ask.schema).type === 'boolean'
    return reply.decision === 'reject' && !takesFalse && workflowAskIds.includes(ask.id)
  })
}

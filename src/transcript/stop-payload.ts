import { judge, type StopReason } from './answer'
import { durationOf } from './duration'
import { latestTurn } from './edit'
import type { Outcome } from './events'
import { toArray } from './list'
import { type Decision, type Exchange, rootOf } from './model'

type ToolUse = {
  name: string
  agent?: string
  outcome: Outcome | 'interrupted'
  /** Present for a call that the agent asked about. `decider` is the rule or the hook. */
  decided_by?: Decision['by']
  decider?: string
}

export type StopPayload = {
  session_id?: string
  cwd: string
  stop_hook_active: boolean
  response: string
  last_assistant_message: string
  finish_reason?: string
  prompt?: string
  agent?: string
  tools: ToolUse[]
  usage?: { input_tokens?: number; output_tokens?: number }
  cost?: number
  /** Some of the tokens came with no price, so the true cost is higher. */
  cost_partial?: true
  duration_ms?: number
} & (
  | { hook_event_name: 'Stop'; stop_reason: StopReason; error_type?: never; error_message?: never }
  | { hook_event_name: 'StopFailure'; error_type: string; error_message: string; stop_reason?: never }
)

/** `sessionId` is the fallback for a run that failed before the backend named its session. */
export type PayloadContext = { cwd: string; sessionId?: string }

function toolsOf(exchange: Exchange): ToolUse[] {
  return [...exchange.sessions.values()]
    .flatMap((session) => toArray(session.steps))
    .flatMap((step) => (step.kind === 'turn' ? toArray(step.calls).map((call) => ({ call, agent: step.agent })) : []))
    .sort((a, b) => a.call.order - b.call.order)
    .map(({ call, agent }) => ({
      name: call.name,
      agent: agent || undefined,
      outcome: call.result?.outcome ?? 'interrupted',
      ...(call.decision && { decided_by: call.decision.by, decider: call.decision.name }),
    }))
}

/** Undefined for an exchange that has not ended. A figure that the backend did not report stays undefined. */
export function stopPayload(exchange: Exchange, context: PayloadContext): StopPayload | undefined {
  const { answer, ending } = judge(exchange)
  if (!ending) return undefined
  const root = rootOf(exchange)
  const response = answer?.turn.text.trim() ?? ''
  const finish = (answer && answer.state !== 'stand-in' ? answer.turn : latestTurn(root))?.finish
  const { inputTokens, outputTokens, cost } = exchange.tally.usage
  const session = {
    session_id: exchange.rootId || context.sessionId,
    cwd: exchange.cwd ?? context.cwd,
    stop_hook_active: exchange.prompt?.from === 'hook',
  }
  return {
    ...(ending.event === 'Stop'
      ? { hook_event_name: ending.event, ...session, stop_reason: ending.reason }
      : { hook_event_name: ending.event, ...session, error_type: ending.reason, error_message: ending.message }),
    response,
    last_assistant_message: response,
    finish_reason: finish || undefined,
    prompt: exchange.prompt?.text,
    agent: answer?.turn.agent || root?.agent || undefined,
    tools: toolsOf(exchange),
    usage:
      (inputTokens ?? outputTokens) === undefined
        ? undefined
        : { input_tokens: inputTokens, output_tokens: outputTokens },
    // Rounding drops the noise that adding binary fractions leaves.
    cost: cost === undefined ? undefined : Number(cost.toPrecision(12)),
    cost_partial:
      (cost !== undefined && [...exchange.tally.spent.values()].some(({ unpriced }) => unpriced > 0)) || undefined,
    duration_ms: durationOf(exchange),
  }
}

import type { HookEvent, HookOutcome } from '../../transcript/events'
import type { HookPayload } from '../../transcript/hook-payloads'

export type Delivery = {
  payload: HookPayload & { transcript_path?: string; person?: string }
  /** The same for each try of one payload. */
  id: string
  /** The conversation's own working directory, if it has one. The payload's is masked, and may be only where Upshot runs. */
  cwd?: string
  signal: AbortSignal
}

/** The host makes these from its configuration. No route and no backend can add one. */
export type Hook = {
  event: HookEvent
  /** Shown in the page and written to the log, so it holds no secret. No two hooks of an event share one. */
  name: string
  /** Of the hooks with one key that match a payload, only the first runs. */
  key?: string
  /** It is a command, and runs in the conversation's folder. */
  runsHere?: boolean
  matcher?: RegExp
  /** How many times in a row a block may send the agent back to work. */
  maxBlocks: number
  run(delivery: Delivery): Promise<HookOutcome>
}

/** What a matcher is tried on. A tool has up to three names, and an event with no subject has the empty string, as in Kimi. */
export function subjectsOf(payload: HookPayload): string[] {
  if ('tool_name' in payload)
    return [payload.tool_name, payload.agent_tool_name, payload.tool_kind ?? payload.tool_name]
  if (payload.hook_event_name === 'SubagentStop') return [payload.agent_name]
  if (payload.hook_event_name === 'Notification') return [payload.notification_type]
  return [payload.hook_event_name === 'StopFailure' ? payload.error_type : '']
}

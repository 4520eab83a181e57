import type { Ask } from './events'
import { toArray } from './list'
import type { Call, Exchange, Session } from './model'
import { type PayloadContext, type StopPayload, stopPayload } from './stop-payload'
import { Table } from './table'

export type SubagentPayload = Omit<StopPayload, 'hook_event_name'> & {
  hook_event_name: 'SubagentStop'
  agent_name: string
  /** Claude Code's names for the child's session and agent. */
  agent_id: string
  agent_type: string
}

export type NotificationPayload = {
  hook_event_name: 'Notification'
  session_id?: string
  cwd: string
  sink: 'upshot'
  notification_type: 'permission_prompt' | 'elicitation_dialog'
  title: string
  body: string
  /** Claude Code's name for the title. */
  message: string
  severity: 'info'
  agent?: string
}

export type PromptPayload = { hook_event_name: 'UserPromptSubmit'; session_id?: string; cwd: string; prompt: string }

export type ToolPayload = {
  hook_event_name: 'PreToolUse' | 'PermissionRequest' | 'PostToolUse'
  session_id?: string
  cwd: string
  /** The name and the arguments that Claude Code's own tool of this kind would have. */
  tool_name: string
  tool_input: Record<string, unknown>
  tool_use_id?: string
  /** The tool's name at this agent, and `shell`, `read`, `edit` or `fetch` if it is one of those. */
  agent_tool_name: string
  tool_kind?: string
  tool_response?: { stdout: string; stderr: ''; exit_code?: number; success: true }
}

export type HookPayload = StopPayload | SubagentPayload | NotificationPayload | PromptPayload | ToolPayload

function withDescendants(exchange: Exchange, session: Session): Session[] {
  const calls = toArray(session.steps).flatMap((step) => (step.kind === 'turn' ? toArray(step.calls) : []))
  const children = calls.flatMap((call) => call.children).flatMap((id) => exchange.sessions.get(id) ?? [])
  return [session, ...children.flatMap((child) => withDescendants(exchange, child))]
}

/** A child's work, judged by the same rule as if it were an exchange of its own. */
export function subagentPayload(
  exchange: Exchange,
  child: Session,
  call: Call,
  context: PayloadContext,
): SubagentPayload {
  const sessions = Table.from(withDescendants(exchange, child).map((session) => [session.id, session] as const))
  const failed = call.result?.outcome === 'error'
  const end = { at: 0, kind: failed ? 'failed' : 'done', message: call.result?.output } as const
  const { usage, cost, prompt, ...own } = stopPayload(
    { ...exchange, rootId: child.id, sessions, end },
    context,
  ) as StopPayload
  return {
    ...own,
    hook_event_name: 'SubagentStop',
    session_id: exchange.rootId,
    agent_name: child.agent,
    agent_id: child.id,
    agent_type: child.agent,
  }
}

function wordsOf(ask: Ask): { title: string; body: string } {
  const agent = ask.agent || 'The agent'
  if (ask.kind === 'approval') return { title: `${agent} wants to use ${ask.tool}`, body: ask.args }
  if (ask.kind === 'limit') return { title: `${agent} has reached its iteration limit`, body: 'It wants to go on.' }
  return {
    title: ask.kind === 'form' ? `${agent} has a question` : `${agent} asks you to open a page`,
    body: ask.message,
  }
}

export function notificationPayload(exchange: Exchange, ask: Ask, context: PayloadContext): NotificationPayload {
  return {
    hook_event_name: 'Notification',
    session_id: exchange.rootId ?? context.sessionId,
    cwd: exchange.cwd ?? context.cwd,
    sink: 'upshot',
    notification_type: ask.kind === 'approval' || ask.kind === 'limit' ? 'permission_prompt' : 'elicitation_dialog',
    ...wordsOf(ask),
    message: wordsOf(ask).title,
    severity: 'info',
    agent: ask.agent,
  }
}

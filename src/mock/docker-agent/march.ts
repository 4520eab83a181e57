// Rewrites what the server sends into the shapes of docker-agent as of March 2026.
import type { WireEvent } from './stage'

type WireCall = { id: string; function: { name: string; arguments?: string } }

/** For one run's events, in order. */
export function createMarchEvents(): (event: WireEvent) => WireEvent {
  const calls = new Map<unknown, { tool_call: WireCall; tool_definition: unknown }>()
  return (event) => {
    switch (event.type) {
      case 'partial_tool_call': {
        const part = event.tool_call as WireCall
        const known = calls.get(part.id)
        const soFar = (known?.tool_call.function.arguments ?? '') + (part.function.arguments ?? '')
        const whole = {
          tool_call: { ...part, function: { ...part.function, arguments: soFar || undefined } },
          tool_definition: known?.tool_definition ?? event.tool_definition,
        }
        calls.set(part.id, whole)
        return { ...event, ...whole }
      }
      case 'tool_call_response':
        return { ...event, tool_call_id: undefined, tool_call: calls.get(event.tool_call_id)?.tool_call }
      case 'stream_stopped':
        return { ...event, reason: undefined }
      case 'error':
        return { ...event, code: undefined, session_id: undefined }
      case 'token_usage':
        return { ...event, usage: marchRecord(event.usage) }
      case 'sub_session_completed':
        return { ...event, sub_session: marchRecord(event.sub_session) }
      default:
        return event
    }
  }
}

/** For stored messages and usage, at any depth. */
export function marchRecord(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(marchRecord)
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => key !== 'finish_reason')
      .map(([key, field]) => [key === 'agent_name' ? 'agentName' : key, marchRecord(field)]),
  )
}

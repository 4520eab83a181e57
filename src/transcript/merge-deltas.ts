import type { AgentEvent } from './events'

export const isSaid = ({ type }: { type: string }): boolean => type === 'text' || type === 'reasoning'

/** The one event that means the same as `first` followed by `second`, if there is one. */
export function mergeDeltas(first: AgentEvent, second: AgentEvent): AgentEvent | undefined {
  if ((first.type === 'text' || first.type === 'reasoning') && second.type === first.type) {
    const { at, type, sessionId, delta } = first
    const joins = sessionId === second.sessionId && delta !== '' && !('offset' in first || 'offset' in second)
    return joins ? { at, type, sessionId, delta: delta + second.delta } : undefined
  }
  if (first.type === 'state' && second.type === 'state') return second
  if (first.type === 'output' && second.type === 'output' && first.callId === second.callId) {
    return { ...first, delta: first.delta + second.delta }
  }
  if (
    first.type === 'call' &&
    second.type === 'call' &&
    first.id === second.id &&
    first.sessionId === second.sessionId
  ) {
    return { ...first, name: second.name ?? first.name, argsDelta: first.argsDelta + second.argsDelta }
  }
  return undefined
}

export function mergeAll(events: Iterable<AgentEvent>): AgentEvent[] {
  const merged: AgentEvent[] = []
  for (const event of events) {
    const last = merged.at(-1)
    const joined = last && mergeDeltas(last, event)
    if (joined) merged[merged.length - 1] = joined
    else merged.push(event)
  }
  return merged
}

import type { Entry, Frame } from '../../backends/backend'
import type { AgentEvent } from '../../transcript/events'

/** The events of one kind and one subject. A server that replays a run sends them in the same order again. */
function kindOf(event: AgentEvent): string {
  if (event.type === 'notice') return `notice ${event.text}`
  if (event.type === 'call') return `call ${event.id}`
  return `${event.type} ${'callId' in event ? event.callId : 'sessionId' in event ? event.sessionId : ''}`
}

const deltaOf = (event: AgentEvent): string | undefined =>
  event.type === 'call' ? event.argsDelta : 'delta' in event ? event.delta : undefined

/**
 * Takes what is already in the log out of a replayed run. The log merges deltas, and can end in the middle of what one
 * frame brought, so deltas are counted in characters.
 */
export class Repeats {
  /** By kind, how many events or characters have still to come again. */
  private readonly left = new Map<string, number>()
  /** A frame waits until one of its events has proved new. */
  private frame?: Frame
  private hasCaughtUp = false

  constructor(logged: readonly AgentEvent[]) {
    for (const event of logged) {
      const kind = kindOf(event)
      this.left.set(kind, (this.left.get(kind) ?? 0) + (deltaOf(event)?.length ?? 1))
    }
  }

  filter(entry: Entry): Entry[] {
    if (entry.type === 'frame') {
      this.frame = this.hasCaughtUp ? undefined : entry
      return this.hasCaughtUp ? [entry] : []
    }
    const rest = this.newPartOf(entry)
    if (rest) this.hasCaughtUp = true
    else if (this.frame?.events) this.frame = { ...this.frame, events: this.frame.events - 1 }
    const frame = rest && this.frame
    if (frame) this.frame = undefined
    return [frame, rest].filter((it) => it !== undefined)
  }

  private newPartOf(event: AgentEvent): AgentEvent | undefined {
    const [kind, delta] = [kindOf(event), deltaOf(event)]
    const left = this.left.get(kind)
    if (left === undefined) return event
    this.left.set(kind, Math.max(0, left - (delta?.length ?? 1)))
    if (delta === undefined) return left > 0 ? undefined : event
    if (delta.length <= left) return undefined
    if (event.type === 'call') return { ...event, argsDelta: delta.slice(left) }
    const offset = event.type === 'text' && event.offset !== undefined ? { offset: event.offset + left } : {}
    return { ...event, ...offset, delta: delta.slice(left) } as AgentEvent
  }
}

import type { EventBody, Usage } from '../../transcript/events'
import { validate } from '../validate'
import { markdownOf } from './content'
import { TrackedCall } from './tracked-call'
import { CallUpdate, Chunk, Notice, Plan, type Update } from './wire'

const PLAN_STATUS = { pending: 'pending', in_progress: 'active', completed: 'done' } as const

/** Cuts the updates of one exchange into turns, which ACP does not mark. */
export class Turns {
  isEmpty = true
  private readonly sessionId: string
  private readonly calls = new Map<string, TrackedCall>()
  private open = new Set<TrackedCall>()
  /** The message that each kind of text last belonged to in the open turn. */
  private messages: { text?: string; reasoning?: string } = {}
  private lastSaid?: 'text' | 'reasoning'

  constructor(sessionId: string) {
    this.sessionId = sessionId
  }

  /** Throws on a malformed update, and can go on afterwards. */
  push(update: Update): EventBody[] {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.say('text', update)
      case 'agent_thought_chunk':
        return this.say('reasoning', update)
      case 'tool_call':
      case 'tool_call_update': {
        const change = validate(CallUpdate, update)
        const { call, events } = this.find(change, update.sessionUpdate === 'tool_call')
        return [...events, ...call.update(change, this.open.has(call))]
      }
      case 'plan': {
        const { entries } = validate(Plan, update)
        return [
          {
            type: 'plan',
            entries: entries.map(({ content, status }) => ({ text: content, status: PLAN_STATUS[status] })),
          },
        ]
      }
      case 'notice': {
        const { severity, title, description } = validate(Notice, update)
        return [{ type: 'notice', level: severity, text: description ? `${title}: ${description}` : title }]
      }
      default:
        return []
    }
  }

  hold(request: CallUpdate): { call: TrackedCall; events: EventBody[]; args: string } {
    const { call, events } = this.find(request, true)
    const held = call.hold(request, this.open.has(call))
    return { call, events: [...events, ...held.events], args: held.args }
  }

  /** For a clean end, after which no call is still running. */
  abandonCalls(): EventBody[] {
    return [...this.calls.values()].flatMap((call) => call.abandon())
  }

  finish(reason: string, usage?: Usage): EventBody {
    const madeCalls = this.open.size > 0
    this.open = new Set()
    this.messages = {}
    return {
      type: 'finish',
      sessionId: this.sessionId,
      reason: madeCalls && reason === 'stop' ? 'tool_calls' : reason,
      usage,
    }
  }

  private say(type: 'text' | 'reasoning', update: Update): EventBody[] {
    const { content, messageId } = validate(Chunk, update)
    const delta = markdownOf(content)
    if (delta === '' || (this.open.size > 0 && delta.trim() === '')) return []
    const unheardOf = [...this.open].flatMap((call) => (call.isReported || call.waiting ? [] : call.abandon()))
    const closed = this.open.size > 0 ? [...unheardOf, this.finish('tool_calls')] : []
    const [before, message] = [this.messages[type], messageId ?? '']
    const isAnother = before !== undefined && (before !== message || (!messageId && this.lastSaid !== type))
    this.messages[type] = message
    this.lastSaid = type
    this.isEmpty &&= type !== 'text'
    return [...closed, { type, sessionId: this.sessionId, delta: isAnother ? `\n\n${delta}` : delta }]
  }

  private find(update: CallUpdate, mayReuseId: boolean): { call: TrackedCall; events: EventBody[] } {
    const known = this.calls.get(update.toolCallId)
    if (known && !(known.done && mayReuseId)) return { call: known, events: [] }
    const isNextTurn = this.open.size > 0 && (known || [...this.open].every(({ done }) => done))
    const closed = isNextTurn ? [this.finish('tool_calls')] : []
    const call = new TrackedCall(this.sessionId, update)
    this.calls.set(call.id, call)
    this.open.add(call)
    this.isEmpty = false
    return { call, events: [...closed, call.announce()] }
  }
}

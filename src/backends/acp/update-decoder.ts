import * as v from 'valibot'
import type { EventBody, FinishReason, Usage } from '../../transcript/events'
import { Turns } from '../turns'
import { validate } from '../validate'
import { markdownOf, plainText } from './content'
import { MessageIds } from './message-ids'
import { TrackedCall } from './tracked-call'
import { announcesFailure, isCompaction, isNotice, parentOf, todosIn } from './vendors'
import { CallUpdate, Chunk, Compaction, Notice, Plan, type Update } from './wire'

const PLAN_STATUS = { pending: 'pending', in_progress: 'active', completed: 'done' } as const

const childOf = (callId: string): string => `child:${callId}`

/** Turns the updates of one exchange into events. Each method gives those that it caused. */
export class UpdateDecoder {
  isEmpty = true
  /** What the agent has said since it announced a failure. */
  failure?: string
  private readonly rootId: string
  private readonly events: EventBody[] = []
  private readonly turns = new Turns((event) => void this.events.push(event))
  private readonly calls = new Map<string, TrackedCall>()
  private readonly children = new Set<string>()
  private readonly ids = new MessageIds()
  private readonly summaries = new Map<string, string>()
  /** By session, the kind of words that came last, and their message. */
  private readonly lastSaid = new Map<string, { type: string; id?: string }>()

  constructor(sessionId: string) {
    this.rootId = sessionId
  }

  /** Throws on a malformed update, and can go on afterwards. */
  push(update: Update): EventBody[] {
    this.apply(update)
    return this.events.splice(0)
  }

  private apply(update: Update): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.say('text', update)
      case 'agent_thought_chunk':
        return this.say('reasoning', update)
      case 'user_message_chunk':
        return this.turns.pause(this.sessionOf(update as object))
      case 'tool_call':
      case 'tool_call_update':
        return this.updateCall(validate(CallUpdate, update), update.sessionUpdate === 'tool_call')
      case 'compaction_update':
      case 'compaction_summary_chunk':
        return this.compact(update)
      case 'session_info_update':
        if (announcesFailure(update as object)) this.failure ??= ''
        return typeof update.title === 'string' ? this.emit({ type: 'title', text: update.title }) : undefined
      case 'plan':
        this.turns.pause(this.sessionOf(update as object))
        return this.emitPlan(validate(Plan, update))
      case 'notice': {
        const { severity, title, description } = validate(Notice, update)
        return this.emit({ type: 'notice', level: severity, text: description ? `${title}: ${description}` : title })
      }
      default:
    }
  }

  private emit(event: EventBody): void {
    if (event.type !== 'result') return void this.events.push(event)
    if (this.children.delete(childOf(event.callId))) this.turns.finish(childOf(event.callId))
    this.turns.result(event)
  }

  private emitPlan({ entries }: v.InferOutput<typeof Plan>): void {
    this.emit({
      type: 'plan',
      entries: entries.map(({ content, status }) => ({ text: content, status: PLAN_STATUS[status] })),
    })
  }

  hold(request: CallUpdate): { call: TrackedCall; events: EventBody[]; args: string } {
    const call = this.find(request, true)
    const held = call.hold(request, this.isInOpenTurn(call))
    return { call, events: [...this.events.splice(0), ...held.events], args: held.args }
  }

  /** After a clean end no call is still running. */
  finish(reason: FinishReason, about: { signal?: string; usage?: Usage }, isClean: boolean): EventBody[] {
    if (isClean) this.abandon(() => true)
    this.turns.conclude(this.rootId, reason, about)
    return this.events.splice(0)
  }

  /** The prompt has failed with this message. */
  fail(error: string): EventBody[] {
    this.turns.dropError(this.rootId, error.trim())
    this.turns.flush()
    return this.events.splice(0)
  }

  private abandon(test: (call: TrackedCall) => boolean): void {
    for (const call of this.calls.values()) if (test(call)) call.abandon().forEach((event) => this.emit(event))
  }

  private isInOpenTurn({ id }: TrackedCall): boolean {
    const call = this.turns.calls.get(id)
    return call !== undefined && this.turns.isInOpenTurn(call)
  }

  /** Announces a sub-agent when it is first heard of. */
  private sessionOf(update: Pick<CallUpdate, '_meta'>): string {
    const parent = parentOf(update)
    if (!parent) return this.rootId
    const [id, call] = [childOf(parent.callId), this.calls.get(parent.callId)]
    if (this.children.has(id)) return id
    this.children.add(id)
    const agent = parent.agent ?? call?.subagentType ?? 'sub-agent'
    this.emit({ type: 'session', id, agent, parentId: call?.sessionId ?? this.rootId, parentCallId: parent.callId })
    return id
  }

  private say(type: 'text' | 'reasoning', update: Update): void {
    const chunk = validate(Chunk, update)
    const [delta, id] = [markdownOf(chunk.content), chunk.messageId ?? undefined]
    if (delta === '') return
    if (this.failure !== undefined && type === 'text' && id === undefined) return void (this.failure += delta)
    this.failure = undefined
    const sessionId = this.sessionOf(chunk)
    const { turns } = this
    const hasCalls = turns.hasCalls(sessionId)
    if (hasCalls && /\S/.test(delta)) this.abandon((call) => !call.isReported && !call.waiting)
    const open = hasCalls ? undefined : turns.of(sessionId)?.messages.at(-1)
    if (type === 'text' && id === undefined && open?.id !== undefined && isNotice(delta))
      return this.emit({ type: 'notice', level: 'warning', text: delta.trim(), sessionId })
    const last = this.lastSaid.get(sessionId)
    // With no id to tell, text on both sides of a thought is one text. Thoughts with different ids share one field.
    const startsParagraph =
      type === 'text'
        ? !id && last?.type !== type && open && !open.cut && /[.!?:。]$/.test(open.text.trimEnd())
        : last?.type === type && last.id !== id && !hasCalls
    this.lastSaid.set(sessionId, { type, id })
    this.isEmpty &&= type !== 'text'
    const messageId = type === 'text' ? this.ids.resolve(sessionId, id, delta, open) : id
    turns.say(type, sessionId, startsParagraph ? `\n\n${delta}` : delta, messageId)
  }

  private updateCall(update: CallUpdate, isNew: boolean): void {
    this.isEmpty = false
    if (isCompaction(update)) {
      const { toolCallId: compactionId, status } = update
      return this.compact({ sessionUpdate: 'compaction_update', compactionId, status })
    }
    const call = this.find(update, isNew)
    for (const event of call.update(update, this.isInOpenTurn(call))) this.emit(event)
    const entries = todosIn(update)
    const plan = entries !== undefined && call.sessionId === this.rootId && v.safeParse(Plan, { entries })
    if (plan && plan.success) this.emitPlan(plan.output)
  }

  private compact(update: Update): void {
    const { compactionId: id, status, summary, content, error } = validate(Compaction, update)
    const text =
      summary?.map(plainText).join('\n') ?? (this.summaries.get(id) ?? '') + (content ? plainText(content) : '')
    this.summaries.set(id, text)
    this.turns.pause(this.rootId)
    this.isEmpty = false
    if (status === 'completed') this.emit({ type: 'compaction', sessionId: this.rootId, summary: text })
    if (status === 'failed')
      this.emit({
        type: 'notice',
        level: 'warning',
        text: `The agent could not compact its context${error ? ` (${error})` : ''}.`,
      })
  }

  private find(update: CallUpdate, mayReuseId: boolean): TrackedCall {
    const known = this.calls.get(update.toolCallId)
    if (known && !(known.done && mayReuseId)) return known
    const call = new TrackedCall(this.sessionOf(update), update)
    this.calls.set(call.id, call)
    this.turns.startCall(call.sessionId, call.id, call.name, { kind: call.kind })
    this.isEmpty = false
    return call
  }
}

import { Decoder, type DecoderOptions } from '../decoder'
import { usageIn } from '../fields'
import { finishReasonOf, isOutputLimit } from '../finish-reasons'
import { Activities } from './activities'
import { asksFor } from './interrupts'
import { SharedState } from './shared-state'
import { takeSnapshot } from './snapshot'
import { CONTROL_CALLS, callIn, failedAgentIn, finishReasonIn, interruptInCustom, interruptsAt } from './vendors'
import {
  type EventOfType,
  type Interrupt,
  isOurRun,
  type Message,
  parseEvent,
  roleOf,
  SILENT,
  textOf,
  type WireEvent,
} from './wire'

type Words = EventOfType<'TEXT_MESSAGE_START' | 'TEXT_MESSAGE_CONTENT' | 'TEXT_MESSAGE_CHUNK'>
type Streamed = { id: string; sessionId: string; text: string; role: string; callsBefore: number; reason?: string }

type Run = {
  id?: string
  replayed?: boolean
  /** The ids of the open runs that sub-agents have started inside this one. */
  nested: Set<string>
  /** How many calls the root has made, control calls aside. */
  rootCalls: number
  messages: Map<string, Streamed>
  /** By session, since a chunk may leave its id out. */
  lastMessage: Map<string, Streamed>
  lastCall: Map<string, string>
  agents: Map<string, string>
  /** The calls whose sub-agent has failed. */
  failed: Set<string>
  parentCalls: Map<string, string>
  /** This exchange's part of the last snapshot, unless the root has streamed more since. */
  snapshot: Message[]
  snapshotHasPrompt?: boolean
  interrupts: Interrupt[]
  /** An agent that has failed since the root last spoke. */
  failedAgent?: string
  activities: Activities
}

const newRun = (): Run => ({
  nested: new Set(),
  rootCalls: 0,
  messages: new Map(),
  lastMessage: new Map(),
  lastCall: new Map(),
  agents: new Map(),
  failed: new Set(),
  parentCalls: new Map(),
  snapshot: [],
  interrupts: [],
  activities: new Activities(),
})

/** https://docs.ag-ui.com/concepts/events. Turns are told apart by order, since `parentMessageId` is often wrong. */
export class AgUiDecoder extends Decoder {
  private run = newRun()
  private readonly runId?: string
  private readonly isLive: boolean
  private isOurs = false
  /** The ids of the messages and calls that are already known, and are skipped in a snapshot. */
  private readonly known: Set<string>
  private readonly state: SharedState
  private readonly activityTypes: readonly string[]

  constructor(
    options: DecoderOptions & {
      runId?: string
      known?: Iterable<string>
      state?: unknown
      activityTypes?: readonly string[]
    },
  ) {
    super(options)
    this.activityTypes = options.activityTypes ?? []
    this.state = new SharedState(options.state)
    this.runId = options.runId
    this.isLive = options.rootId !== undefined
    this.known = new Set(options.known)
  }

  protected read(data: string): void {
    if (data.trim() === '[DONE]') return this.onViolation('The stream ends with [DONE], which AG-UI does not have.')
    const { type, frame } = parseEvent(data)
    if (type.startsWith('THINKING_')) this.onViolation('THINKING_* events are outdated: REASONING_* replace them.')
    if (!frame) return SILENT.test(type) ? undefined : this.onViolation(`The event type "${type}" is unknown.`)
    if (frame.type === 'RUN_STARTED') return this.start(frame)
    if (this.run.id === undefined && type !== 'RUN_ERROR') {
      this.onViolation('The stream does not begin with RUN_STARTED.')
      this.start({ type: 'RUN_STARTED', threadId: '', runId: this.runId ?? '' })
    }
    if (this.run.replayed) return
    if (!this.ending || type === 'RUN_ERROR') this.apply(frame)
    else this.onViolation(`${type} came after the run had ended.`)
  }

  /** After a run has finished, the server can still start another, or fail as it saves the first. */
  acceptsLateFrame(data: string): boolean {
    return /"type": *"RUN_(ERROR|STARTED)"/.test(data)
  }

  private start({ threadId, runId }: EventOfType<'RUN_STARTED'>): void {
    const isNested = !this.ending && runId !== this.run.id && this.turns.unanswered().length > 0
    if (isNested) return void this.run.nested.add(runId)
    // Each of Upshot's requests names its own run, so any other run in its recording came in the same response.
    this.isOurs ||= isOurRun(this.run.id ?? '')
    if (this.isLive || (this.isOurs && !isOurRun(runId))) {
      this.turns.finish(this.rootId)
      this.over = false
      this.ending = undefined
      this.asks = []
    } else {
      if (this.run.id !== undefined || this.ending) this.endRun()
      this.rootId = threadId
    }
    const replayed = this.isLive && runId !== this.runId && isOurRun(runId)
    if (this.isLive && runId !== this.runId && !replayed)
      this.onViolation('RUN_STARTED does not repeat the runId of the request.')
    this.run = { ...newRun(), id: runId, replayed }
    if (!replayed) this.emit({ type: 'session', id: this.rootId, agent: '' })
  }

  private apply(event: WireEvent): void {
    const { run, turns } = this
    const sessionId = this.sessionOf(event)
    switch (event.type) {
      case 'TEXT_MESSAGE_START':
      case 'TEXT_MESSAGE_CONTENT':
      case 'TEXT_MESSAGE_CHUNK':
        return this.say(sessionId, event)
      case 'TEXT_MESSAGE_END': {
        const message = run.messages.get(event.messageId)
        if (message) message.reason = finishReasonIn(event)
        return turns.endMessage(message?.sessionId ?? sessionId, event.messageId)
      }
      case 'REASONING_MESSAGE_CONTENT':
      case 'REASONING_MESSAGE_CHUNK':
      case 'THINKING_TEXT_MESSAGE_CONTENT':
        return turns.say('reasoning', sessionId, event.delta)
      case 'TOOL_CALL_START':
      case 'TOOL_CALL_ARGS':
      case 'TOOL_CALL_CHUNK':
        return this.addCall(sessionId, event)
      case 'TOOL_CALL_END': {
        const call = turns.calls.get(event.toolCallId)
        return call && turns.execute(call)
      }
      case 'TOOL_CALL_RESULT':
        this.known.add(event.toolCallId)
        return turns.answer(event.toolCallId, run.failed.has(event.toolCallId) ? 'error' : 'ok', textOf(event.content))
      case 'SUBAGENT_FINISHED':
        if (event.outcome?.type === 'suspended') return turns.finish(sessionId)
        return turns.conclude(sessionId, 'stop', { signal: event.type })
      case 'SUBAGENT_ERROR':
        run.failed.add(run.parentCalls.get(sessionId) ?? '')
        return this.emit({ type: 'notice', level: 'error', text: event.message, sessionId })
      case 'MESSAGES_SNAPSHOT':
        run.snapshotHasPrompt = event.messages.some(({ role }) => role === 'user')
        run.snapshot = event.messages.slice(event.messages.findLastIndex(({ role }) => role === 'user') + 1)
        for (const { toolCallId: id, content, error } of run.snapshot)
          if (id && turns.calls.has(id)) turns.answer(id, error ? 'error' : 'ok', textOf(content) || textOf(error))
        return
      case 'CUSTOM':
        run.failedAgent = failedAgentIn(event) ?? run.failedAgent
        run.interrupts = run.interrupts.concat(interruptInCustom(event, run.id ?? '') ?? [])
        return
      case 'ACTIVITY_SNAPSHOT':
      case 'ACTIVITY_DELTA':
        return run.activities.push(sessionId, event, this.activityTypes).forEach((note) => this.emit(note))
      case 'STATE_SNAPSHOT':
      case 'STATE_DELTA':
        return this.state.push(event).forEach((change) => this.emit(change))
      case 'RUN_FINISHED':
        return run.nested.delete(event.runId) ? undefined : this.finish(event)
      case 'RUN_ERROR':
        return this.finish(event)
      default:
    }
  }

  /** Announces a sub-agent when it is first named. */
  private sessionOf(event: WireEvent): string {
    const { run, turns, rootId } = this
    const id = 'subagentRunId' in event ? event.subagentRunId : ''
    if (!id || run.agents.has(id)) return id || rootId
    const started = event.type === 'SUBAGENT_STARTED' ? event : undefined
    const parentId = started?.parentSubagentRunId || rootId
    const parentCallId = started?.parentToolCallId || undefined
    const call = turns.calls.get(parentCallId ?? '')
    // What the parent said before it delegated is narration, also where no call shows the delegation.
    if (call) turns.execute(call)
    else if (!turns.isMidMessage(parentId)) turns.finish(parentId)
    run.agents.set(id, started?.name || 'sub-agent')
    if (parentCallId) run.parentCalls.set(id, parentCallId)
    this.emit({ type: 'session', id, agent: run.agents.get(id) as string, parentId, parentCallId })
    return id
  }

  private say(named: string, { type, messageId, role, delta }: Words): void {
    const { run, turns } = this
    let message = messageId ? run.messages.get(messageId) : run.lastMessage.get(named)
    // Each agent may number its messages from the start.
    if (type === 'TEXT_MESSAGE_START' && message && message.sessionId !== named) message = undefined
    if (!message && type === 'TEXT_MESSAGE_CONTENT') this.onViolation('Text came before the start of its message.')
    if (!message || (type === 'TEXT_MESSAGE_START' && !messageId)) {
      const id = messageId || `message-${run.messages.size}`
      message = { id, sessionId: named, text: '', role: roleOf(role), callsBefore: run.rootCalls }
      run.messages.set(id, message)
    }
    run.lastMessage.set(message.sessionId, message)
    if (message.role === 'reasoning') return turns.say('reasoning', message.sessionId, delta)
    if (message.role !== 'assistant') return
    turns.startMessage(message.sessionId, message.id)
    if (!delta) return
    message.callsBefore = run.rootCalls
    turns.say('text', message.sessionId, delta, message.id)
    message.text += delta
    if (message.sessionId !== this.rootId || !/\S/.test(delta)) return
    run.snapshot = []
    run.failedAgent = undefined
  }

  private addCall(
    sessionId: string,
    event: EventOfType<'TOOL_CALL_START' | 'TOOL_CALL_ARGS' | 'TOOL_CALL_CHUNK'>,
  ): void {
    const { run, turns } = this
    const id = event.toolCallId || (run.lastCall.get(sessionId) ?? '')
    let call = turns.calls.get(id)
    if (event.toolCallName && (!call || call.state === 'answered')) {
      const isControl = CONTROL_CALLS.has(event.toolCallName)
      if (sessionId === this.rootId && !isControl) {
        // A snapshot that lacks this call was taken before the call.
        if (!run.snapshot.some(({ toolCalls }) => toolCalls?.some((it) => it.id === id))) this.takeSnapshot()
        run.rootCalls++
      }
      call = turns.startCall(sessionId, id, event.toolCallName, isControl ? { isControl } : {})
    }
    if (!call) return this.onViolation('Arguments came before the start of their call.')
    run.lastCall.set(sessionId, id)
    turns.addArguments(call, event.delta)
  }

  private takeSnapshot(): void {
    const { run, rootId, known } = this
    const { snapshot, snapshotHasPrompt: hasPrompt = false } = run
    if (snapshot.length === 0) return
    run.snapshot = []
    const all = [...run.messages.values()]
    const streamed = all
      .filter((it) => it.sessionId === rootId && it.role === 'assistant')
      .map((it) => ({ ...it, isNarration: it.callsBefore < run.rootCalls }))
    const children = all.filter((it) => it.sessionId !== rootId)
    takeSnapshot(this.turns, rootId, { snapshot, hasPrompt, streamed, children, known })
    for (const { id } of snapshot) known.add(id)
  }

  private finish(event: EventOfType<'RUN_FINISHED' | 'RUN_ERROR'>): void {
    const { run, turns, rootId } = this
    for (const usage of event.usage.map(usageIn)) if (usage) this.emit({ type: 'usage', sessionId: rootId, usage })
    this.over = this.isLive && (run.id ?? this.runId) === this.runId
    if (event.type === 'RUN_ERROR' && !this.ending && isOutputLimit(event.message)) {
      this.ending = { kind: 'done' }
      return turns.finish(rootId, 'length', { signal: event.type })
    }
    if (event.type === 'RUN_ERROR') {
      this.ending = { kind: 'failed', code: event.code || undefined, message: event.message || undefined }
      return
    }
    const { type = 'success', pendingToolCallIds: pending = [] } = event.outcome ?? {}
    if (type === 'cancelled') this.ending = { kind: 'cancelled', message: 'The server ended the run.' }
    if (run.failedAgent)
      this.ending ??= {
        kind: 'failed',
        message: `The agent "${run.failedAgent}" failed. The server's log may say why.`,
      }
    if (this.ending) return
    const interrupts = interruptsAt(event, run.interrupts, turns.unanswered())
    if (type === 'interrupt' && interrupts.length === 0) {
      this.ending = { kind: 'failed', message: 'The run was interrupted, and the server gave nothing to answer.' }
      return
    }
    this.ending = { kind: 'done' }
    this.takeSnapshot()
    for (const call of interrupts.length > 0 ? turns.unanswered() : [])
      if (call.isControl && !interrupts.some(({ toolCallId, id }) => toolCallId === call.id && id !== call.id))
        turns.retract(call)
    for (const { id, name, args } of interrupts.flatMap((it) => callIn(it) ?? []))
      if (!turns.calls.has(id)) turns.execute(turns.startCall(rootId, id, name), args)
    this.asks = interrupts.flatMap((it) =>
      asksFor(it, turns.unanswered(), {
        sessionId: it.subagentRunId || rootId,
        agent: run.agents.get(it.subagentRunId),
      }),
    )
    if (this.asks.length > 0) return turns.finish(rootId)
    if (typeof event.result === 'string' && run.messages.size === 0 && !turns.textOf(rootId))
      turns.say('text', rootId, event.result)
    for (const call of turns.unanswered()) {
      const left = pending.includes(call.id) || turns.of(rootId)?.calls.includes(call)
      if (!left) this.onViolation('A tool call got no result.')
      turns.answer(call.id, left ? 'not_run' : 'unreported')
    }
    const word = finishReasonIn(event) ?? run.messages.get(turns.of(rootId)?.messages.at(-1)?.id ?? '')?.reason
    const family = word === undefined ? 'stop' : finishReasonOf(word)
    // The last turn's own calls say whether it ended on a call.
    const reason = !/^(success|interrupt)$/.test(type) ? '' : family === 'tool_calls' ? 'stop' : family
    turns.conclude(rootId, reason, { signal: word ?? event.type })
  }

  protected onRunEnd(): void {
    for (const event of [...this.run.activities.end(), ...this.state.flush()]) this.emit(event)
    for (const id of this.run.messages.keys()) this.known.add(id)
    this.run = newRun()
  }
}

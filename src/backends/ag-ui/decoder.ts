import { Decoder, type DecoderOptions } from '../decoder'
import { printed, usageIn } from '../fields'
import { askFor } from './interrupts'
import { type EventOfType, isOurRun, type Message, parseEvent, SILENT, textOf, type WireEvent } from './wire'

type Words = EventOfType<'TEXT_MESSAGE_START' | 'TEXT_MESSAGE_CONTENT' | 'TEXT_MESSAGE_CHUNK'>
type Streamed = { sessionId: string; text: string; isAssistant: boolean; turn?: object }

type Run = {
  id?: string
  replayed?: boolean
  messages: Map<string, Streamed>
  /** By session, since a chunk may leave its id out. */
  lastMessage: Map<string, Streamed>
  lastCall: Map<string, string>
  agents: Map<string, string>
  /** The calls whose sub-agent has failed. */
  failed: Set<string>
  parentCalls: Map<string, string>
  snapshot: Message[]
}

const newRun = (): Run => ({
  messages: new Map(),
  lastMessage: new Map(),
  lastCall: new Map(),
  agents: new Map(),
  failed: new Set(),
  parentCalls: new Map(),
  snapshot: [],
})

/** https://docs.ag-ui.com/concepts/events. Turns are told apart by order, since `parentMessageId` is often wrong. */
export class AgUiDecoder extends Decoder {
  private run = newRun()
  private readonly runId?: string
  private readonly isLive: boolean
  /** The ids of the messages and calls that a snapshot brings nothing new about. */
  private readonly known: Set<string>

  constructor(options: DecoderOptions & { runId?: string; known?: Iterable<string> }) {
    super(options)
    this.runId = options.runId
    this.isLive = options.rootId !== undefined
    this.known = new Set(options.known)
  }

  protected read(data: string): void {
    if (data.trim() === '[DONE]') return this.depart('The stream ends with [DONE], which AG-UI does not have.')
    const { type, frame } = parseEvent(data)
    if (type.startsWith('THINKING_')) this.depart('THINKING_* events are outdated: REASONING_* replace them.')
    if (!frame) return SILENT.test(type) ? undefined : this.depart(`The event type "${type}" is unknown.`)
    if (frame.type === 'RUN_STARTED') return this.start(frame)
    if (this.run.id === undefined && type !== 'RUN_ERROR') {
      this.depart('The stream does not begin with RUN_STARTED.')
      this.start({ type: 'RUN_STARTED', threadId: '', runId: this.runId ?? '' })
    }
    if (this.run.replayed) return
    if (!this.ending || type === 'RUN_ERROR') this.apply(frame)
    else this.depart(`${type} came after the run had ended.`)
  }

  private start({ threadId, runId }: EventOfType<'RUN_STARTED'>): void {
    if (this.isLive) {
      this.turns.finish(this.rootId)
      this.ending = undefined
      this.asks = []
    } else {
      if (this.run.id !== undefined || this.ending) this.endRun()
      this.rootId = threadId
    }
    const replayed = this.isLive && runId !== this.runId && isOurRun(runId)
    if (this.isLive && runId !== this.runId && !replayed)
      this.depart('RUN_STARTED does not repeat the runId of the request.')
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
      case 'REASONING_MESSAGE_CONTENT':
      case 'REASONING_MESSAGE_CHUNK':
      case 'THINKING_TEXT_MESSAGE_CONTENT':
        return turns.sayAfterCalls('reasoning', sessionId, event.delta)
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
        return turns.finish(
          sessionId,
          event.outcome?.type === 'suspended' || turns.hasCalls(sessionId) ? undefined : 'stop',
        )
      case 'SUBAGENT_ERROR':
        run.failed.add(run.parentCalls.get(sessionId) ?? '')
        return this.emit({ type: 'notice', level: 'error', text: event.message, sessionId })
      case 'MESSAGES_SNAPSHOT':
        run.snapshot = event.messages.slice(event.messages.findLastIndex(({ role }) => role === 'user') + 1)
        for (const { toolCallId: id, content, error } of run.snapshot)
          if (id && turns.calls.has(id)) turns.answer(id, error ? 'error' : 'ok', textOf(content) || textOf(error))
        return
      case 'CUSTOM':
        if (event.name !== 'on_interrupt') return
        return this.emit({ type: 'notice', level: 'info', text: `The agent paused with: ${printed(event.value)}` })
      case 'RUN_FINISHED':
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
    else turns.finish(parentId)
    run.agents.set(id, started?.name || 'sub-agent')
    if (parentCallId) run.parentCalls.set(id, parentCallId)
    this.emit({ type: 'session', id, agent: run.agents.get(id) as string, parentId, parentCallId })
    return id
  }

  private say(named: string, { type, messageId, role, delta }: Words): void {
    const { run, turns } = this
    let message = messageId ? run.messages.get(messageId) : run.lastMessage.get(named)
    if (!message && type === 'TEXT_MESSAGE_CONTENT') this.depart('Text came before the start of its message.')
    if (!message || type === 'TEXT_MESSAGE_START')
      message = { sessionId: named, text: '', isAssistant: !role || role === 'assistant' }
    if (messageId) run.messages.set(messageId, message)
    const { sessionId } = message
    run.lastMessage.set(sessionId, message)
    if (!message.isAssistant || !delta) return
    const turn = turns.of(sessionId)
    // A message that was under way when a call started stays in that call's turn, until a result has come.
    if (turn && message.turn === turn && turn.calls.every(({ state }) => state !== 'answered'))
      turns.say('text', sessionId, delta)
    else turns.sayAfterCalls('text', sessionId, turn?.text && turn.calls.length === 0 ? `\n\n${delta}` : delta)
    message.text += delta
    if (!turns.hasCalls(sessionId)) message.turn = turns.of(sessionId)
  }

  private addCall(
    sessionId: string,
    event: EventOfType<'TOOL_CALL_START' | 'TOOL_CALL_ARGS' | 'TOOL_CALL_CHUNK'>,
  ): void {
    const { run, turns } = this
    const id = event.toolCallId || (run.lastCall.get(sessionId) ?? '')
    let call = turns.calls.get(id)
    if (event.toolCallName && (!call || call.state === 'answered'))
      call = turns.startCall(sessionId, id, event.toolCallName)
    if (!call) return this.depart('Arguments came before the start of their call.')
    run.lastCall.set(sessionId, id)
    turns.addArguments(call, event.delta)
  }

  /**
   * An agent that does not stream sends its messages only in a snapshot. Once the root has streamed an answer, a message
   * that only the snapshot has is more likely a subgraph's, so that answer stands, in the snapshot's wording.
   */
  private takeSnapshot(): void {
    const { run, turns, rootId } = this
    const own = run.snapshot.filter(
      ({ role, subagentRunId }) => !subagentRunId && (role === 'assistant' || role === 'tool'),
    )
    const turn = turns.of(rootId)
    if (turn?.text.trim() && turn.calls.length === 0) {
      const text = textOf(own.findLast(({ id }) => run.messages.get(id)?.text === turn.text)?.content)
      if (text && text.trim() !== turn.text.trim()) this.emit({ type: 'revise', sessionId: rootId, text })
      return
    }
    const said = new Set([...run.messages.values()].map(({ text }) => text.trim()).filter(Boolean))
    const isKnown = ({ id, content, toolCalls, toolCallId }: Message): boolean =>
      [id, toolCallId, ...(toolCalls ?? []).map((call) => call.id)].some(
        (it) => it && (this.known.has(it) || run.messages.has(it) || turns.calls.has(it)),
      ) || said.has(textOf(content).trim())
    for (const { content, toolCalls, toolCallId } of own.slice(own.findLastIndex(isKnown) + 1)) {
      if (toolCallId) turns.answer(toolCallId, 'ok', textOf(content))
      else {
        turns.finish(rootId)
        turns.say('text', rootId, textOf(content))
      }
      for (const { id, function: called } of toolCalls ?? [])
        turns.execute(turns.startCall(rootId, id, called.name), called.arguments)
    }
  }

  private finish(event: EventOfType<'RUN_FINISHED' | 'RUN_ERROR'>): void {
    const { run, turns, rootId } = this
    for (const usage of event.usage.map(usageIn)) if (usage) this.emit({ type: 'usage', sessionId: rootId, usage })
    this.over = this.isLive && (run.id ?? this.runId) === this.runId
    if (event.type === 'RUN_ERROR') {
      this.ending = { kind: 'failed', code: event.code || undefined, message: event.message || undefined }
      return
    }
    const { type = 'success', interrupts = [], pendingToolCallIds: pending = [] } = event.outcome ?? {}
    if (type === 'cancelled') this.ending = { kind: 'cancelled', message: 'The server ended the run.' }
    else if (type !== 'success' && interrupts.length === 0)
      this.ending = { kind: 'failed', message: `The run ended with the outcome "${type}", and nothing to answer.` }
    if (this.ending) return
    this.ending = { kind: 'done' }
    this.takeSnapshot()
    this.asks = interrupts.map((it) =>
      askFor(it, turns.unanswered(), {
        sessionId: it.subagentRunId || rootId,
        agent: run.agents.get(it.subagentRunId),
      }),
    )
    if (this.asks.length > 0) return turns.finish(rootId)
    if (typeof event.result === 'string' && run.messages.size === 0 && !turns.of(rootId)?.text)
      turns.sayAfterCalls('text', rootId, event.result)
    for (const call of turns.unanswered()) {
      const left = pending.includes(call.id) || turns.of(rootId)?.calls.includes(call)
      if (!left) this.depart('A tool call got no result.')
      turns.answer(call.id, left ? 'not_run' : 'unreported')
    }
    turns.finish(rootId, turns.hasCalls(rootId) ? 'tool_calls' : 'stop')
  }

  protected settle(): void {
    this.run = newRun()
  }
}

import { parseJson } from '../../transcript/limits'
import type { Interrupt } from '../ag-ui/wire'
import type { WireFrame } from '../backend'
import { Decoder, type DecoderOptions } from '../decoder'
import { messageIn, recordOf, stringIn } from '../fields'
import type { Seen } from '../seen'
import type { TrackedCall } from '../turns'
import { asksAbout, interruptsIn } from './interrupts'
import { Subgraphs } from './subgraphs'
import { type GraphMessage, latestMessagesIn, messageOf } from './wire'

/** Where a graph with no list of messages usually keeps its answer. */
const ANSWER_KEYS = ['final_answer', 'answer', 'response', 'generation', 'final_report', 'output']

type Streamed = {
  id: string
  sessionId: string
  text: string
  reason: string
  isWhole?: true
  hasUsage?: true
  calls: Map<unknown, TrackedCall>
}

type Run = {
  id?: string
  hasFrames?: true
  hasValues?: true
  agent?: string
  messages: Map<string, Streamed>
  /** The message whose chunks were the last thing to come, unless it has ended. */
  unfinished?: Streamed
  /** The last AI message that the root graph has stored, and its other values. */
  stored?: GraphMessage
  values: Record<string, unknown>
  answered: Set<string>
  /** Present once the graph has paused. */
  interrupts?: Map<string, Interrupt>
}

const newRun = (): Run => ({ messages: new Map(), values: {}, answered: new Set() })

/** https://docs.langchain.com/langsmith/streaming. `messages` frames are drafts, and a root update is what was stored. */
export class LangGraphDecoder extends Decoder {
  private run = newRun()
  private subgraphs = new Subgraphs(this.turns, (event) => this.emit(event))
  /** The ids of the messages of earlier runs. */
  private readonly known: Set<string>
  private readonly seen?: Seen

  /** With `seen`, the frames are a snapshot of a run whose start has already been shown. */
  constructor(options: DecoderOptions & { known?: Iterable<string>; seen?: Seen }) {
    super(options)
    this.known = new Set(options.known)
    this.seen = options.seen
  }

  protected read(data: string, { event = '' }: WireFrame): void {
    const [mode = '', ...namespace] = event.split('|')
    const json = parseJson(data)
    const fields = recordOf(json)
    if (mode === 'metadata') return this.start(stringIn(fields.run_id))
    if (mode === 'error' || (!mode && fields.error)) {
      const code = typeof fields.error === 'string' && fields.message ? fields.error : undefined
      this.ending = { kind: 'failed', code, message: messageIn(json) ?? data }
      return
    }
    if (!/^(messages|updates$|values$|custom$)/.test(mode)) return
    if (!this.run.hasFrames) this.announce('')
    this.run.hasFrames = true
    if (mode === 'messages') this.readTuple(json, namespace)
    else if (mode === 'custom') this.emit({ type: 'data', name: 'custom', value: json, isTransient: true })
    else if (mode === 'updates' || mode === 'values') this.readState(fields, namespace, mode)
    // The older `messages` mode sends the whole of a message so far.
    else if (Array.isArray(json))
      for (const message of json.map(messageOf))
        this.add(this.rootId, message, '', mode === 'messages/partial' ? 'so far' : 'whole')
  }

  private start(id: string): void {
    if (this.run.id === id) return
    if (this.run.id !== undefined) this.endRun()
    this.run.id = id
  }

  private announce(agent: string): void {
    if (agent !== this.run.agent) this.emit({ type: 'session', id: this.rootId, agent })
    this.run.agent = agent
  }

  private readTuple(json: unknown, streamed: string[]): void {
    if (!Array.isArray(json)) throw new Error('a "messages" frame should hold a message and its metadata')
    const [message, metadata] = [messageOf(json[0]), recordOf(json[1])]
    // A model that a tool calls directly has no subgraph, and only its checkpoint's namespace shows where it runs.
    const own = message.isChunk ? stringIn(metadata.langgraph_checkpoint_ns) : ''
    const agent = stringIn(metadata.lc_agent_name)
    const sessionId = this.subgraphs.sessionOf(this.rootId, own ? own.split('|') : streamed, agent)
    this.add(sessionId, message, agent, message.isChunk ? 'chunk' : 'whole')
  }

  private readState(
    { __interrupt__: paused, ...fields }: Record<string, unknown>,
    namespace: string[],
    mode: string,
  ): void {
    const { run } = this
    run.unfinished = undefined
    if (paused && namespace.length === 0) run.interrupts ??= new Map()
    for (const interrupt of interruptsIn(paused)) (run.interrupts ??= new Map()).set(interrupt.id, interrupt)
    // The first state is the one that the run starts from.
    const isStart = mode === 'values' && !run.hasValues && run.messages.size === 0 && run.id !== undefined
    run.hasValues ||= mode === 'values' || undefined
    for (const [node, update] of mode === 'values' ? [['', fields] as const] : Object.entries(fields)) {
      for (const state of [update].flat()) {
        const messages = latestMessagesIn(state)
        // The approval middleware repeats the message that it held up in the last run.
        const isRepeat = (it: GraphMessage): boolean =>
          node.startsWith('HumanInTheLoop') && it.role === 'ai' && !run.messages.has(it.id)
        for (const { id } of isStart ? messages : messages.filter(isRepeat)) this.known.add(id)
        for (const message of messages.filter(({ id }) => !id || !this.known.has(id))) {
          const sessionId = this.subgraphs.sessionOf(this.rootId, namespace, message.role === 'ai' ? message.name : '')
          this.add(sessionId, message, message.name, 'whole')
          if (namespace.length === 0 && message.role === 'ai' && (message.text.trim() || message.calls.length > 0))
            run.stored = message
        }
        const { messages: _, ...values } = recordOf(state)
        if (namespace.length === 0 && !isStart && !node.startsWith('__')) Object.assign(run.values, values)
      }
    }
  }

  private add(sessionId: string, message: GraphMessage, agent: string, form: 'chunk' | 'so far' | 'whole'): void {
    const { run, turns } = this
    if (message.id && this.known.has(message.id)) return
    if (message.result) return this.addResult(message.result)
    if (message.role !== 'ai' || this.wasShown(message, form)) return
    const id =
      message.id ||
      (form === 'whole' ? `message-${run.messages.size}` : (run.unfinished?.id ?? `message-${run.messages.size}`))
    const streamed: Streamed = run.messages.get(id) ?? { id, sessionId, text: '', reason: '', calls: new Map() }
    streamed.reason = message.reason || streamed.reason
    if (streamed.isWhole) return
    if (!run.messages.has(id)) {
      if (sessionId === this.rootId && agent) this.announce(agent)
      run.messages.set(id, streamed)
    }
    this.addWords(streamed, message, form)
    if (form !== 'so far' || message.reason) this.addCalls(streamed, message, form === 'chunk')
    if (message.usage && (form === 'chunk' || !streamed.hasUsage)) {
      streamed.hasUsage = true
      this.emit({ type: 'usage', sessionId: streamed.sessionId, usage: message.usage })
    }
    const hasEnded = form === 'whole' || streamed.reason !== '' || message.isLastChunk
    run.unfinished = hasEnded ? undefined : streamed
    if (form === 'whole') streamed.isWhole = true
    if (!hasEnded) return
    turns.endMessage(streamed.sessionId, id)
    this.subgraphs.noteText(streamed.sessionId, streamed.text)
    for (const call of streamed.calls.values()) turns.execute(call)
  }

  /** Whether a stored message only repeats, under a new id or with none, what has been shown. */
  private wasShown({ id, text, calls }: GraphMessage, form: string): boolean {
    const { run, turns, seen } = this
    if (form !== 'whole' || run.messages.has(id)) return false
    if (calls.length > 0)
      return calls.every((call) => turns.calls.has(call.id) || run.answered.has(call.id) || seen?.callIds.has(call.id))
    return [...run.messages.values()].at(-1)?.text === text
  }

  private addWords(streamed: Streamed, { text, reasoning }: GraphMessage, form: string): void {
    const { turns, seen } = this
    const { id, sessionId } = streamed
    if (seen?.open?.text && text.startsWith(seen.open.text) && !streamed.text) {
      this.reopenTurn((streamed.text = seen.open.text), id)
      seen.open = undefined
    } else if (seen && (seen.open || seen.endsOnCall)) {
      this.emit({ type: 'finish', sessionId, reason: '' })
      Object.assign(seen, { open: undefined, endsOnCall: false })
    }
    if (form === 'chunk' || (form === 'whole' && !streamed.text && streamed.calls.size === 0))
      turns.say('reasoning', sessionId, reasoning)
    const delta = form === 'chunk' ? text : text.startsWith(streamed.text) ? text.slice(streamed.text.length) : ''
    if (!delta) return
    turns.startMessage(sessionId, id)
    turns.say('text', sessionId, delta, id)
    streamed.text += delta
  }

  private addCalls({ id: messageId, sessionId, calls, text }: Streamed, message: GraphMessage, isChunk: boolean): void {
    const { turns } = this
    for (const { id, name, args, index } of message.calls) {
      const own = [...calls.values()]
      let call = id ? own.find((it) => it.id === id) : isChunk ? calls.get(index) : own.find((it) => it.name === name)
      if (!call && name) {
        // One agent's call must not turn another agent's finished text into narration.
        if (calls.size === 0 && !text && !turns.isMidMessage(sessionId) && turns.textOf(sessionId))
          turns.finish(sessionId)
        call = turns.startCall(sessionId, id || `${messageId}-${calls.size}`, name)
        if (calls.has(index)) calls.set(Symbol('an earlier call with this index'), calls.get(index) as TrackedCall)
        calls.set(index, call)
      }
      if (call && isChunk) turns.addArguments(call, args)
      else if (call) turns.execute(call, args)
    }
  }

  private addResult({ callId, output, outcome }: NonNullable<GraphMessage['result']>): void {
    if (this.run.answered.has(callId)) return
    this.run.answered.add(callId)
    this.subgraphs.onResult(callId, output)
    this.turns.answer(callId, outcome, output)
  }

  /** The root graph's stored answer takes priority over streamed text, which may be a router's or a grader's output. */
  private takeStored(): void {
    const { run, turns, rootId } = this
    const value = stringIn(...ANSWER_KEYS.map((key) => run.values[key]))
    const stored = run.stored ?? { id: 'value', text: value, calls: [] }
    const streamed = [...run.messages.values()].flatMap(({ sessionId, text }) =>
      sessionId === rootId && text ? text : [],
    )
    if (stored.calls.length === 0) turns.takeStored(rootId, stored, streamed)
    // An agent with a response format keeps its result under this key.
    const structured = run.values.structured_response
    if (structured) this.emit({ type: 'data', name: 'structured_response', value: structured })
    else if (!run.stored && !value && streamed.length === 0 && Object.keys(run.values).length > 0)
      this.emit({ type: 'state', value: run.values })
  }

  protected onRunEnd(): void {
    const { run, turns, rootId } = this
    if (!this.ending && run.hasFrames && this.closing !== 'broken' && !run.unfinished) {
      if (run.interrupts) this.asks = asksAbout([...run.interrupts.values()], turns.unanswered(), rootId)
      else this.takeStored()
      const last =
        run.messages.get(turns.of(rootId)?.messages.at(-1)?.id ?? '') ??
        [...run.messages.values()].findLast((it) => it.sessionId === rootId)
      this.conclude(last?.reason || run.stored?.reason || 'stop')
    }
    for (const id of run.messages.keys()) if (!id.startsWith('message-')) this.known.add(id)
    this.run = newRun()
    this.subgraphs = new Subgraphs(turns, (event) => this.emit(event))
  }
}

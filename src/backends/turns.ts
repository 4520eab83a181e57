import type { CallKind, EventBody, EventOf, FinishReason, Outcome } from '../transcript/events'
import {
  breakBefore,
  continuesSentence,
  isTailOf,
  joined,
  type Message,
  newMessage,
  repeats,
  type Span,
  sentLength,
  withoutSpace,
} from './messages'
import { type Piece, withoutReasoning } from './think-tags'

export type TrackedCall = {
  id: string
  sessionId: string
  name: string
  args: string
  state: 'preparing' | 'running' | 'answered'
  /** How many calls had started before it. */
  order: number
  isControl?: boolean
}

export type OpenTurn = {
  messages: Message[]
  calls: TrackedCall[]
  /** The text-only turns just before this one. One of their messages may yet turn out to overlap with this turn's. */
  earlier: Message[][]
  /** The messages of `earlier` that can still continue, by id. */
  resumable: Map<string | undefined, Message>
}

type Said = 'text' | 'reasoning'

/**
 * An insertion in the middle of a turn's text copies all of that text. So in a text longer than `from`, insertions wait
 * until they make up this share of it, which keeps the total cost close to linear.
 */
const INSERT_BATCH = { from: 16_000, share: 1 / 500 }

/**
 * Decides where turns and texts begin and end, for every protocol that does not mark them, and writes their events.
 * The rules are in docs/answer.md, under "Agents that do not mark their turns".
 */
export class Turns {
  readonly calls = new Map<string, TrackedCall>()
  private readonly open = new Map<string, OpenTurn>()
  /** The names of the calls that waited for an approval, by id. A server may announce them again when it resumes. */
  private waiting: Map<string, string>
  /** The sessions whose reasoning has arrived apart from their text. */
  private readonly reasoned = new Set<string>()
  /** By session and message id. */
  private readonly spans = new Map<string, Span>()
  private started = 0
  private clock = 0
  private readonly emit: (event: EventBody) => void

  constructor(emit: (event: EventBody) => void, waiting: ReadonlyMap<string, string> = new Map()) {
    this.emit = emit
    this.waiting = new Map(waiting)
  }

  /** Forgets the run. If it ended on asks, the next run may announce its open calls again. */
  reset(endedOnAsks: boolean): void {
    const open = new Map([...this.waiting, ...this.unanswered().map(({ id, name }) => [id, name] as const)])
    this.waiting = endedOnAsks ? open : new Map()
    this.calls.clear()
    this.open.clear()
    this.reasoned.clear()
    this.spans.clear()
  }

  /** The name of a call that an earlier run left open. */
  waitingName(callId: string): string | undefined {
    return this.waiting.get(callId)
  }

  of(sessionId: string): OpenTurn | undefined {
    return this.open.get(sessionId)
  }

  textOf(sessionId: string): string {
    return joined(this.of(sessionId)?.messages ?? [])
  }

  /** A control call only steers the framework, so it does not make its turn's text narration. */
  hasCalls(sessionId: string): boolean {
    return this.of(sessionId)?.calls.some(({ isControl }) => !isControl) ?? false
  }

  isInOpenTurn(call: TrackedCall): boolean {
    return this.of(call.sessionId)?.calls.includes(call) ?? false
  }

  unanswered(): TrackedCall[] {
    return [...this.calls.values()].filter(({ state }) => state !== 'answered')
  }

  /** Whether the protocol has marked the start of one of the open turn's messages, and not yet its end. */
  isMidMessage(sessionId: string): boolean {
    return this.of(sessionId)?.messages.some((it) => this.isOpen(sessionId, it)) ?? false
  }

  private spanOf(sessionId: string, id?: string): Span | undefined {
    return id === undefined ? undefined : this.spans.get(`${sessionId}\n${id}`)
  }

  private isOpen(sessionId: string, { id }: Message): boolean {
    const span = this.spanOf(sessionId, id)
    return span !== undefined && span.endedAt === undefined
  }

  private begin(sessionId: string): OpenTurn {
    const turn = this.open.get(sessionId) ?? { messages: [], calls: [], earlier: [], resumable: new Map() }
    this.open.set(sessionId, turn)
    return turn
  }

  /** The protocol has marked the start of a message. With `isPart`, it belongs to the same model response as the last one. */
  startMessage(sessionId: string, id: string, isPart?: boolean): void {
    const span = this.spanOf(sessionId, id)
    if (span && span.endedAt === undefined) return
    this.spans.set(`${sessionId}\n${id}`, { startedAt: this.clock++, isPart: span?.isPart ?? isPart })
  }

  /** The protocol has marked the end of a message. */
  endMessage(sessionId: string, id: string): void {
    const span = this.spanOf(sessionId, id)
    if (span) span.endedAt ??= this.clock++
    const turn = this.of(sessionId)
    const older = turn?.calls.length === 0 ? turn.resumable.get(id) : undefined
    if (turn && older && !older.isEnded) this.gather(sessionId, turn, older)
    const message = turn?.messages.find((it) => it.id === id)
    if (message) message.isEnded = true
  }

  /** Appends text to the open turn unconditionally, for protocols that mark their own turns. */
  append(type: Said, sessionId: string, delta: string, id?: string): void {
    if (delta === '') return
    const turn = this.begin(sessionId)
    if (type === 'reasoning') {
      this.reasoned.add(sessionId)
      return this.emit({ type, sessionId, delta })
    }
    let message = turn.messages.find((it) => it.id === id)
    if (!message)
      turn.messages.push((message = newMessage(id, this.started, this.clock++, this.spanOf(sessionId, id)?.isPart)))
    message.isEnded = false
    this.write(sessionId, message, message.tags.push(delta, this.reasoned.has(sessionId)))
  }

  /** Finds the turn that these words belong to. `id` is that of their message. Blank space alone opens no turn. */
  say(type: Said, sessionId: string, delta: string, id?: string): void {
    const turn = this.of(sessionId)
    if (turn && !this.fits(sessionId, turn, type, id)) {
      if (!/\S/.test(delta) && !(type === 'text' && turn.resumable.has(id))) return
      if (type === 'reasoning') this.finish(sessionId)
      else this.makeRoom(sessionId, turn, delta, id)
    }
    this.append(type, sessionId, delta, id)
  }

  private fits(sessionId: string, { messages, calls, resumable }: OpenTurn, type: Said, id?: string): boolean {
    const message = messages.find((it) => it.id === id)
    // A message that was open when a call started stays in that call's turn, until a result has come.
    if (message && type === 'text') return !message.cut && (calls.length === 0 || message.spansCall === true)
    if (calls.length > 0 || messages.some(({ cut }) => cut)) return false
    if (type === 'reasoning' || messages.length === 0) return true
    const span = this.spanOf(sessionId, id)
    if (!span || resumable.has(id)) return false
    const overlaps = (it: Message): boolean => span.startedAt < (this.spanOf(sessionId, it.id)?.endedAt ?? -1)
    return span.isPart === true || messages.some(overlaps)
  }

  /** For text that cannot simply be added to the open turn. */
  private makeRoom(sessionId: string, turn: OpenTurn, delta: string, id?: string): void {
    const own = turn.messages.find((it) => it.id === id)
    if (own?.cut === 'soft' && continuesSentence(own.text, delta)) {
      own.cut = undefined
      return turn.calls.length === 0 ? undefined : this.moveToNewTurn(sessionId, [own])
    }
    const older = own ? undefined : turn.resumable.get(id)
    // One reopened message may be a second draft. Two that take turns are being written side by side.
    const overlaps = older && (!older.isEnded || turn.messages.some(({ wasReopened }) => wasReopened))
    if (overlaps && turn.calls.length === 0) return this.gather(sessionId, turn, older)
    this.finish(sessionId)
    const next = this.begin(sessionId)
    if (turn.calls.length === 0 && !own) {
      Object.assign(next, { earlier: turn.earlier, resumable: turn.resumable })
      next.earlier.push(turn.messages)
      for (const message of turn.messages) if (!message.cut) next.resumable.set(message.id, message)
    }
    if (!older) return
    next.resumable.delete(id)
    next.messages.push({ ...older, wasReopened: true })
    this.emit({ type: 'text', sessionId, delta: older.text })
  }

  /** Takes these messages out of the open turn, and starts the next turn with them. */
  moveToNewTurn(sessionId: string, moved: readonly Message[]): void {
    const turn = this.of(sessionId)
    if (!turn || moved.length === 0) return
    this.flush(sessionId)
    turn.messages = turn.messages.filter((it) => !moved.includes(it))
    this.rewrite(sessionId, joined(turn.messages))
    this.finish(sessionId)
    this.begin(sessionId).messages.push(...moved)
    this.emit({ type: 'text', sessionId, delta: joined(moved) })
  }

  /** An older message is still under way, so all that has been said since it began belongs to one turn. */
  private gather(sessionId: string, turn: OpenTurn, older: Message): void {
    this.flush(sessionId)
    const firstOrder = Math.min(older.order, ...turn.messages.map(({ order }) => order))
    const from = turn.earlier.findIndex((messages) => messages.some(({ order }) => order >= firstOrder))
    const groups = [...turn.earlier.splice(from), turn.messages]
    for (const messages of groups) if (/\S/.test(joined(messages))) this.rewrite(sessionId, '')
    // A reopened message is in two groups, and its later copy is the whole one.
    const byOrder = new Map(groups.flat().map((it) => [it.order, it]))
    turn.messages = [...byOrder.values()].sort((a, b) => a.order - b.order)
    for (const { id } of turn.messages) turn.resumable.delete(id)
    this.emit({ type: 'text', sessionId, delta: joined(turn.messages) })
  }

  private rewrite(sessionId: string, text: string): void {
    for (const message of this.of(sessionId)?.messages ?? []) message.unsent = ''
    this.emit({ type: 'revise', sessionId, text, moved: true })
  }

  private write(sessionId: string, message: Message, pieces: readonly Piece[]): void {
    const { messages } = this.begin(sessionId)
    for (const { type, delta } of pieces) {
      if (type === 'unsaid') {
        const thought = message.text + delta
        const wasShown = /\S/.test(message.text)
        message.text = ''
        if (wasShown) this.rewrite(sessionId, joined(messages))
        this.emit({ type: 'reasoning', sessionId, delta: thought })
      } else if (type === 'reasoning') this.append(type, sessionId, delta)
      else if (delta !== '') {
        message.text += delta
        message.unsent += delta
        const length = message === messages.at(-1) ? 0 : sentLength(messages)
        if (length < INSERT_BATCH.from || message.unsent.length >= length * INSERT_BATCH.share)
          this.send(sessionId, messages, message)
      }
    }
  }

  /** Emits the end of a message's text, at its place among the turn's other messages. */
  private send(sessionId: string, messages: readonly Message[], message: Message): void {
    const { text, unsent } = message
    if (!unsent) return
    const through = messages.indexOf(message) + 1
    const offset = sentLength(messages.slice(0, through))
    const next = messages.slice(through).find((it) => it.text.length > it.unsent.length)
    const isStart = text.length === unsent.length
    const delta = !isStart
      ? unsent
      : offset > 0
        ? breakBefore(message) + unsent
        : unsent + (next ? breakBefore(next) : '')
    message.unsent = ''
    this.emit({ type: 'text', sessionId, delta, ...(next && { offset }) })
  }

  /** Emits all text that was held back, such as what could have been the start of a tag. */
  flush(sessionId?: string): void {
    for (const id of sessionId === undefined ? this.open.keys() : [sessionId]) {
      const { messages = [] } = this.of(id) ?? {}
      for (const message of messages) {
        this.write(id, message, message.tags.flush())
        this.send(id, messages, message)
      }
    }
  }

  /** Something that is neither text nor a call has come, such as a new plan. Later text is new, unless it continues a sentence. */
  pause(sessionId: string): void {
    for (const message of this.of(sessionId)?.messages ?? []) message.cut ??= 'soft'
  }

  /** A call that follows a result was made by a later turn, and so was one whose id has been used before. */
  startCall(
    sessionId: string,
    id: string,
    name: string,
    about: { kind?: CallKind; isControl?: true } = {},
  ): TrackedCall {
    const { isControl } = about
    const call: TrackedCall = { id, sessionId, name, args: '', state: 'preparing', order: this.started++, isControl }
    this.calls.set(id, call)
    if (this.waiting.get(id) === name && this.waiting.delete(id)) return call
    const { calls = [], messages = [] } = this.of(sessionId) ?? {}
    if (calls.some((it) => it.state === 'answered' || it.id === id) || messages.some(({ cut }) => cut === 'hard'))
      this.finish(sessionId)
    this.flush(sessionId)
    for (const message of messages) message.spansCall = this.isOpen(sessionId, message)
    this.begin(sessionId).calls.push(call)
    this.emit({ type: 'call', sessionId, id, name, ...about, argsDelta: '' })
    return call
  }

  /** Arguments that come after their turn has closed are held back until the call runs. */
  addArguments(call: TrackedCall, argsDelta: string): void {
    const { sessionId, id, name } = call
    call.args += argsDelta
    if (argsDelta && this.isInOpenTurn(call)) this.emit({ type: 'call', sessionId, id, name, argsDelta })
  }

  execute(call: TrackedCall, args = call.args): void {
    if (call.state !== 'preparing') return
    call.state = 'running'
    call.args = args
    this.emit({ type: 'execute', callId: call.id, args })
  }

  /** The call may be one of an earlier run, and so unknown here. */
  answer(callId: string, outcome: Outcome, output = ''): void {
    const call = this.calls.get(callId)
    if (call?.state === 'answered') return
    if (call && (outcome === 'ok' || outcome === 'error')) this.execute(call)
    this.result({ type: 'result', callId, output, outcome })
  }

  /** A result ends the text before it. The exception is a message that began after the call, if the result does not repeat it. */
  result(event: EventBody & { type: 'result' }): void {
    const call = this.calls.get(event.callId)
    this.emit(event)
    this.waiting.delete(event.callId)
    if (!call) return
    call.state = 'answered'
    for (const message of this.of(call.sessionId)?.messages ?? []) {
      if (message.callsBefore <= call.order || repeats(event.output, message)) message.cut = 'hard'
      else if (message.id === undefined) message.cut ??= 'soft'
    }
  }

  /** Without a reason it only closes the turn. A limit or a refusal counts even when nothing was said. */
  finish(
    sessionId: string,
    reason: FinishReason = this.hasCalls(sessionId) ? 'tool_calls' : '',
    about: Pick<EventOf<'finish'>, 'signal' | 'usage'> = {},
  ): void {
    this.flush(sessionId)
    if (this.open.delete(sessionId) || reason === 'length' || reason === 'refusal')
      this.emit({ type: 'finish', sessionId, reason, ...about })
    else if (about.usage) this.emit({ type: 'usage', sessionId, usage: about.usage })
  }

  /** The run has ended well, and `signal` is the frame or the word that says so. */
  conclude(sessionId: string, reason: FinishReason, about: Pick<EventOf<'finish'>, 'signal' | 'usage'>): void {
    this.finish(sessionId, reason === 'stop' && this.hasCalls(sessionId) ? 'tool_calls' : reason, about)
  }

  /** Uses the server's stored answer in place of the streamed one. `streamed` are the texts so far. */
  takeStored(sessionId: string, stored: { id: string; text: string }, streamed: readonly string[]): void {
    this.flush(sessionId)
    const { id } = stored
    const text = withoutReasoning(stored.text)
    const shown = this.hasCalls(sessionId) ? [] : (this.of(sessionId)?.messages ?? [])
    const isShown = withoutSpace(joined(shown)) === withoutSpace(text) || isTailOf(streamed, stored.text)
    if ((shown.length > 0 && isShown) || !/\S/.test(text)) return
    if (shown.some((it) => it.id === id)) {
      this.begin(sessionId).messages = [{ ...newMessage(id, this.started, this.clock++), text }]
      return this.emit({ type: 'revise', sessionId, text })
    }
    this.finish(sessionId)
    this.append('text', sessionId, text, id)
  }

  /** Removes an error that the agent streamed as if it were an answer. The previous text becomes the latest again. */
  dropError(sessionId: string, error: string): void {
    this.flush(sessionId)
    const turn = this.of(sessionId)
    const said = turn?.messages.at(-1)?.text.trim()
    if (!turn || !said || !error.endsWith(said)) return
    turn.messages.pop()
    this.rewrite(sessionId, joined(turn.messages))
    const before = turn.messages.length === 0 && turn.earlier.at(-1)?.[0]
    if (before) this.gather(sessionId, turn, before)
  }

  /** Removes a call that the server made only to ask the person a question. */
  retract(call: TrackedCall): void {
    this.calls.delete(call.id)
    this.emit({ type: 'retract', callId: call.id })
  }

  discard(sessionId: string): void {
    for (const { id } of this.of(sessionId)?.calls ?? []) this.calls.delete(id)
    if (this.open.delete(sessionId)) this.emit({ type: 'discard', sessionId })
  }
}

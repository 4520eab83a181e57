import type { CallKind, EventBody, EventOf, FinishReason, Outcome } from '../transcript/events'
import { continuesSentence, joined, type Message, newMessage, repeats } from './messages'
import type { Piece } from './think-tags'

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
  /** The turns just before it that hold only text. A message of theirs may yet turn out to overlap with this turn's. */
  earlier: Message[][]
}

type Said = 'text' | 'reasoning'

/**
 * Decides where turns and texts begin and end, for every protocol that does not mark them, and writes their events.
 * The rules are in docs/answer.md, under "Agents that do not mark their turns".
 */
export class Turns {
  readonly calls = new Map<string, TrackedCall>()
  private readonly open = new Map<string, OpenTurn>()
  /** The names of the calls that waited for an approval, by id. A server may announce them again when it goes on. */
  waiting = new Map<string, string>()
  /** The sessions whose reasoning has come apart from their text. */
  private readonly reasoned = new Set<string>()
  private started = 0
  private readonly emit: (event: EventBody) => void

  constructor(emit: (event: EventBody) => void) {
    this.emit = emit
  }

  reset(): void {
    this.calls.clear()
    this.open.clear()
    this.reasoned.clear()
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

  private begin(sessionId: string): OpenTurn {
    const turn = this.open.get(sessionId) ?? { messages: [], calls: [], earlier: [] }
    this.open.set(sessionId, turn)
    return turn
  }

  /** For words that the protocol places in the open turn, whatever came before them. */
  append(type: Said, sessionId: string, delta: string, id?: string): void {
    if (delta === '') return
    const turn = this.begin(sessionId)
    if (type === 'reasoning') {
      this.reasoned.add(sessionId)
      return this.emit({ type, sessionId, delta })
    }
    let message = turn.messages.find((it) => it.id === id)
    if (!message) turn.messages.push((message = newMessage(id, this.started)))
    message.isEnded = false
    this.write(sessionId, message, message.tags.push(delta, this.reasoned.has(sessionId)))
  }

  /** Finds the turn that these words belong to. `id` is that of their message. Blank space alone opens no turn. */
  say(type: Said, sessionId: string, delta: string, id?: string): void {
    const turn = this.of(sessionId)
    if (turn && !this.fits(turn, type, id)) {
      if (!/\S/.test(delta) && !(type === 'text' && this.revive(turn, id))) return
      if (type === 'reasoning') this.finish(sessionId)
      else this.makeRoom(sessionId, turn, delta, id)
    }
    this.append(type, sessionId, delta, id)
  }

  private fits({ messages, calls }: OpenTurn, type: Said, id?: string): boolean {
    if (type === 'reasoning') return calls.length === 0 && !messages.some(({ isCut }) => isCut)
    const message = messages.find((it) => it.id === id)
    // A message that was under way when a call started stays in that call's turn, until a result has come.
    if (message) return !message.isCut && (calls.length === 0 || id !== undefined)
    return calls.length === 0 && messages.length === 0
  }

  /** The message of this id in the turns just before the open one. */
  private revive({ earlier }: OpenTurn, id?: string): Message | undefined {
    return earlier.flat().find((it) => it.id === id && !it.isCut)
  }

  /** For text that cannot simply be added to the open turn. */
  private makeRoom(sessionId: string, turn: OpenTurn, delta: string, id?: string): void {
    const own = turn.messages.find((it) => it.id === id)
    const older = own ? undefined : this.revive(turn, id)
    if (older && !older.isEnded && turn.calls.length === 0) return this.gather(sessionId, turn, older)
    const goesOn = own?.isCut && !own.isEnded && continuesSentence(own, delta)
    if (goesOn) own.isCut = false
    if (goesOn && turn.calls.length === 0) return
    const carried = goesOn ? own : older
    if (goesOn) {
      turn.messages = turn.messages.filter((it) => it !== own)
      this.rewrite(sessionId, joined(turn.messages))
    }
    this.finish(sessionId)
    const next = this.begin(sessionId)
    if (turn.calls.length === 0 && !own) next.earlier = [...turn.earlier, turn.messages]
    if (!carried) return
    next.earlier = next.earlier.map((messages) => messages.map((it) => (it === carried ? { ...it, isCut: true } : it)))
    next.messages.push(carried)
    this.emit({ type: 'text', sessionId, delta: carried.text })
  }

  /** An older message is still under way, so all that has been said since it began belongs to one turn. */
  private gather(sessionId: string, turn: OpenTurn, older: Message): void {
    const groups = [...turn.earlier.splice(turn.earlier.findIndex((it) => it.includes(older))), turn.messages]
    for (const messages of groups) if (/\S/.test(joined(messages))) this.rewrite(sessionId, '')
    turn.messages = groups.flat()
    this.emit({ type: 'text', sessionId, delta: joined(turn.messages) })
  }

  private rewrite(sessionId: string, text: string): void {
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
      else if (delta !== '') this.insert(sessionId, messages, message, delta)
    }
  }

  private insert(sessionId: string, messages: readonly Message[], message: Message, added: string): void {
    if (messages.length === 1) this.emit({ type: 'text', sessionId, delta: added })
    else {
      const through = messages.indexOf(message) + 1
      const offset = joined(messages.slice(0, through)).length
      const isLast = messages.slice(through).every(({ text }) => !text)
      const delta = message.text ? added : offset > 0 ? `\n\n${added}` : isLast ? added : `${added}\n\n`
      this.emit({ type: 'text', sessionId, delta, ...(!isLast && { offset }) })
    }
    message.text += added
  }

  /** The protocol has marked the end of a message. */
  endMessage(sessionId: string, id: string): void {
    const turn = this.of(sessionId)
    const older = turn?.calls.length === 0 ? this.revive(turn, id) : undefined
    if (turn && older && !older.isEnded) this.gather(sessionId, turn, older)
    const message = turn?.messages.find((it) => it.id === id)
    if (message) message.isEnded = true
  }

  /** Writes out what was held back in case it began a tag. */
  flush(sessionId?: string): void {
    for (const id of sessionId === undefined ? this.open.keys() : [sessionId])
      for (const message of this.of(id)?.messages ?? []) this.write(id, message, message.tags.flush())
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
    if (calls.some((it) => it.state === 'answered' || it.id === id) || messages.some(({ isCut }) => isCut))
      this.finish(sessionId)
    this.flush(sessionId)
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

  /** A result ends the text before it, but for a message that began after the call and that the result does not repeat. */
  result(event: EventBody & { type: 'result' }): void {
    const call = this.calls.get(event.callId)
    this.emit(event)
    this.waiting.delete(event.callId)
    if (!call) return
    call.state = 'answered'
    for (const message of this.of(call.sessionId)?.messages ?? []) {
      const isBeside = message.id !== undefined && message.callsBefore > call.order
      message.isCut ||= !isBeside || repeats(event.output, message)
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

  /** The server has stored `text` as the answer, and that outranks what it streamed. `streamed` are the texts so far. */
  takeStored(sessionId: string, { id, text }: { id: string; text: string }, streamed: readonly string[]): void {
    this.flush(sessionId)
    const bare = (it: string): string => it.replace(/\s+/g, '')
    const shown = this.hasCalls(sessionId) ? [] : (this.of(sessionId)?.messages ?? [])
    const stored = bare(text)
    // Some frameworks store the narration and the answer as one text, or keep the reasoning's tags in it.
    const isShown = (from: number): boolean => bare(streamed.slice(from).join('')) === stored
    if (shown.length > 0 && (bare(joined(shown)) === stored || streamed.some((_, from) => isShown(from)))) return
    if (shown.some((it) => it.id === id)) {
      this.begin(sessionId).messages = [{ ...newMessage(id, this.started), text }]
      return this.emit({ type: 'revise', sessionId, text })
    }
    this.finish(sessionId)
    this.append('text', sessionId, text, id)
  }

  /** An agent may say its error as if it were an answer. The text before that then stands in its place again. */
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

  /** For a call that was only the form in which the server put a question. */
  retract(call: TrackedCall): void {
    this.calls.delete(call.id)
    this.emit({ type: 'retract', callId: call.id })
  }

  discard(sessionId: string): void {
    for (const { id } of this.of(sessionId)?.calls ?? []) this.calls.delete(id)
    if (this.open.delete(sessionId)) this.emit({ type: 'discard', sessionId })
  }
}

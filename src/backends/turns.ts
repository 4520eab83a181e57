import type { EventBody, FinishReason, Outcome } from '../transcript/events'

export type OpenTurn = { text: string; calls: TrackedCall[] }
export type TrackedCall = {
  id: string
  sessionId: string
  name: string
  args: string
  state: 'preparing' | 'running' | 'answered'
}

/** Writes the events of turns and calls, for a protocol that leaves their bookkeeping to the client. */
export class Turns {
  readonly calls = new Map<string, TrackedCall>()
  private readonly open = new Map<string, OpenTurn>()
  private readonly emit: (event: EventBody) => void

  constructor(emit: (event: EventBody) => void) {
    this.emit = emit
  }

  reset(): void {
    this.calls.clear()
    this.open.clear()
  }

  of(sessionId: string): OpenTurn | undefined {
    return this.open.get(sessionId)
  }

  hasCalls(sessionId: string): boolean {
    return Boolean(this.of(sessionId)?.calls.length)
  }

  unanswered(): TrackedCall[] {
    return [...this.calls.values()].filter(({ state }) => state !== 'answered')
  }

  private begin(sessionId: string): OpenTurn {
    const turn = this.open.get(sessionId) ?? { text: '', calls: [] }
    this.open.set(sessionId, turn)
    return turn
  }

  say(type: 'text' | 'reasoning', sessionId: string, delta: string): void {
    if (delta === '') return
    const turn = this.begin(sessionId)
    if (type === 'text') turn.text += delta
    this.emit({ type, sessionId, delta })
  }

  /** Words that follow a call belong to the next turn. Blank space alone opens none. */
  sayAfterCalls(type: 'text' | 'reasoning', sessionId: string, delta: string): void {
    if (this.hasCalls(sessionId)) {
      if (!/\S/.test(delta)) return
      this.finish(sessionId)
    }
    this.say(type, sessionId, delta)
  }

  /** A call that follows a result was made by a later turn, and so was one whose id has been used before. */
  startCall(sessionId: string, id: string, name: string): TrackedCall {
    if (this.of(sessionId)?.calls.some((call) => call.state === 'answered' || call.id === id)) this.finish(sessionId)
    const call: TrackedCall = { id, sessionId, name, args: '', state: 'preparing' }
    this.calls.set(id, call)
    this.begin(sessionId).calls.push(call)
    this.emit({ type: 'call', sessionId, id, name, argsDelta: '' })
    return call
  }

  /** Arguments that come after their turn has closed are held back until the call runs. */
  addArguments(call: TrackedCall, argsDelta: string): void {
    const { sessionId, id, name } = call
    call.args += argsDelta
    if (argsDelta && this.of(sessionId)?.calls.includes(call))
      this.emit({ type: 'call', sessionId, id, name, argsDelta })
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
    if (call) call.state = 'answered'
    this.emit({ type: 'result', callId, output, outcome })
  }

  /** Without a reason it only closes the turn. A limit or a refusal counts even when nothing was said. */
  finish(sessionId: string, reason: FinishReason = this.hasCalls(sessionId) ? 'tool_calls' : ''): void {
    if (this.open.delete(sessionId) || reason === 'length' || reason === 'refusal')
      this.emit({ type: 'finish', sessionId, reason })
  }

  discard(sessionId: string): void {
    for (const { id } of this.of(sessionId)?.calls ?? []) this.calls.delete(id)
    if (this.open.delete(sessionId)) this.emit({ type: 'discard', sessionId })
  }
}

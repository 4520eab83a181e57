import type { End } from '../../transcript/events'
import { Asks } from './asks'
import { Calls } from './calls'
import { usageOf } from './results'
import { type Emit, type LiveSession, Sessions } from './sessions'
import type { FrameOf, WireFrame } from './wire'

const FAILURES = new Set(['error', 'hook_blocked', 'loop_detected', 'budget_exceeded'])

export const LIMIT_NOTICE = 'The agent stopped at its iteration limit.'

/** Turns the frames of one run into events. It reads no clock and does no I/O. */
export class RunDecoder {
  readonly sessions: Sessions
  private readonly calls: Calls
  private readonly asks: Asks
  private readonly emit: Emit
  private started = false
  /** The root's `stream_stopped.reason`. */
  private stopped?: string
  /** An error of the root is fatal only if nothing follows it. */
  private error?: { code: string; text: string }

  constructor(emit: Emit, rootId?: string) {
    this.emit = emit
    this.sessions = new Sessions(emit, rootId)
    this.calls = new Calls(this.sessions, emit)
    this.asks = new Asks(this.sessions, emit)
  }

  push(frame: WireFrame, at: number): void {
    const { sessions, calls, asks, emit } = this
    switch (frame.type) {
      case 'user_message':
        return this.prompt(frame)
      case 'stream_started':
        return this.start(frame)
      case 'stream_stopped':
        return this.stop(frame)
      case 'agent_choice':
      case 'agent_choice_reasoning':
        return this.delta(frame)
      case 'agent_choice_reasoning_reset':
        return emit({ type: 'discard', sessionId: sessions.of(frame).id, only: 'reasoning' })
      case 'agent_info':
        return this.prepare(frame)
      case 'message_added':
        return this.stored(sessions.of(frame))
      case 'token_usage':
        return this.usage(frame)
      case 'partial_tool_call':
        this.recover()
        return calls.partial(frame)
      case 'tool_call_confirmation':
        return asks.approval(calls.dispatch(frame), frame, at)
      case 'tool_call':
        return void calls.dispatch(frame)
      case 'tool_call_output':
        return calls.output(frame)
      case 'tool_call_response':
        return calls.respond(frame)
      case 'tool_calls_retracted':
        return frame.tool_call_ids.forEach((id) => calls.retract(id))
      case 'sub_session_completed':
        return this.completed(frame)
      case 'session_summary':
        return emit({
          type: 'compaction',
          sessionId: sessions.of(frame).id,
          summary: frame.summary,
          usage: usageOf(null, frame.cost),
        })
      case 'elicitation_request':
        return asks.elicitation(frame, at)
      case 'elicitation_closed':
        return asks.closeElicitation(frame.elicitation_id)
      case 'authorization_event':
        return asks.closeSignIn()
      case 'max_iterations_reached':
        return asks.limit(frame, at)
      case 'model_fallback':
        return this.fallback(frame)
      case 'warning':
      case 'budget_exceeded':
        return emit({
          type: 'notice',
          level: 'warning',
          text: frame.message,
          sessionId: this.started ? sessions.of(frame).id : undefined,
        })
      case 'error':
        return this.fail(frame)
      case 'team_info':
        return
    }
  }

  hasStopped(): boolean {
    return this.stopped !== undefined
  }

  /** How the run ended. Call it once the response body has closed. */
  end(): End {
    const { root } = this.sessions
    const answered = root?.finish === 'stop' && !root.ranCalls
    if (root && answered) this.sessions.stop(root)
    if (this.stopped === 'canceled') return { kind: 'cancelled', message: 'The server cancelled the run.' }
    if (this.stopped === 'normal') this.recover()
    const reason = this.stopped && FAILURES.has(this.stopped) ? this.stopped : undefined
    if (this.error || reason) return { kind: 'failed', code: this.error?.code || reason, message: this.error?.text }
    return { kind: this.stopped !== undefined || answered ? 'done' : 'disconnected' }
  }

  private prompt(frame: FrameOf<'user_message'>): void {
    const toRoot = this.sessions.isRoot(frame.session_id)
    // A user message that comes before the stream starts is only an echo of this run's prompt.
    if (!this.started) return
    const reader = toRoot ? undefined : this.sessions.find(frame.session_id)
    this.emit({ type: 'prompt', text: frame.message.trim(), from: 'steer', ...(reader && { readBy: reader.agent }) })
    const { root } = this.sessions
    if (!toRoot || !root) return
    Object.assign(root, { finish: undefined, text: '', ranCalls: false })
    this.sessions.announce(root)
  }

  /** A model call is about to begin. If it follows a `stop` and comes from another agent, it is a forced hand-off. */
  private prepare({ agent_name: agent }: FrameOf<'agent_info'>): void {
    const [session, other] = this.sessions.leaves()
    if (!session || other) return
    this.asks.moved(session)
    if (session.finish !== 'stop' || !agent || agent === session.agent) return
    this.sessions.settleTurn(session)
    Object.assign(session, { agent, finish: undefined })
    this.sessions.announce(session)
  }

  private start({ session_id: id, agent_name: agent }: FrameOf<'stream_started'>): void {
    this.started = true
    if (this.sessions.find(id)) return
    this.sessions.start(id, agent, this.sessions.isRoot(id) ? undefined : this.calls.parentOf(agent))
  }

  private stop(frame: FrameOf<'stream_stopped'>): void {
    const session = this.sessions.of(frame)
    this.asks.moved(session)
    if (frame.finish_reason && session.turn !== 'none') this.sessions.finish(session, frame.finish_reason)
    this.sessions.stop(session)
    if (!session.parent) this.stopped = frame.reason
  }

  private completed(frame: FrameOf<'sub_session_completed'>): void {
    const child = this.sessions.find(frame.sub_session.id)
    if (child && !child.parent && frame.parent_session_id && frame.parent_session_id !== child.id) {
      this.sessions.reroot(child, frame.parent_session_id)
      this.stopped = undefined
      this.error = undefined
    }
    if (!child?.parent) return
    this.calls.claim(child, frame)
    this.sessions.stop(child)
  }

  private delta(frame: FrameOf<'agent_choice' | 'agent_choice_reasoning'>): void {
    if (!frame.content) return
    const session = this.sessions.of(frame)
    this.started = true
    this.recover()
    this.asks.moved(session)
    this.sessions.speak(session, frame.agent_name)
    const type = frame.type === 'agent_choice' ? 'text' : 'reasoning'
    if (type === 'text') session.text += frame.content
    this.emit({ type, sessionId: session.id, delta: frame.content })
  }

  private stored(session: LiveSession): void {
    const declined = this.asks.moved(session) && session.turn === 'none'
    if (declined) this.emit({ type: 'notice', level: 'warning', text: LIMIT_NOTICE, sessionId: session.id })
    if (session.turn === 'open') session.turn = 'stored'
  }

  private usage({ session_id: id, usage }: FrameOf<'token_usage'>): void {
    // Indexing reports usage with no session, and compaction reports it with no turn.
    const session = this.sessions.find(id)
    const last = usage.last_message
    if (!session || usage.snapshot_only || (!last && session.turn === 'none')) return
    const spent = usageOf(last, last?.Cost)
    const contextLimit = usage.context_limit || undefined
    this.sessions.finish(session, last?.finish_reason ?? '', spent && { ...spent, contextLimit })
  }

  private fallback(frame: FrameOf<'model_fallback'>): void {
    const session = this.sessions.of(frame)
    if (session.turn === 'open') {
      session.text = ''
      session.calls.clear()
      this.emit({ type: 'discard', sessionId: session.id })
    }
    const text = `${frame.failed_model} failed (${frame.reason}), so ${frame.fallback_model} took over.`
    this.emit({ type: 'notice', level: 'info', text, sessionId: session.id })
  }

  private fail(frame: FrameOf<'error'>): void {
    const session = this.sessions.of(frame)
    if (session.parent) return this.emit({ type: 'notice', level: 'error', text: frame.error, sessionId: session.id })
    this.recover()
    this.error = { code: frame.code, text: frame.error }
  }

  private recover(): void {
    if (this.error) this.emit({ type: 'notice', level: 'warning', text: this.error.text })
    this.error = undefined
  }
}

import type { Ask } from '../../transcript/events'
import type { Emit, LiveCall, LiveSession, Sessions } from './sessions'
import type { FrameOf } from './wire'

const SERVER_ID = 'elicitation:'

/** The id that the server gave a form or URL request. The March release gives none. */
export function elicitationIdOf(ask: Ask): string | undefined {
  return ask.id.startsWith(SERVER_ID) ? ask.id.slice(SERVER_ID.length) : undefined
}

const stringOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined)

/** Raises asks, and withdraws those that the stream shows to be over. */
export class Asks {
  private readonly sessions: Sessions
  private readonly emit: Emit
  private raised = 0
  private readonly approvals = new Map<LiveSession, { askId: string; call: LiveCall }>()
  /** An iteration-limit ask names no session. It stays open until each session that could have raised it sends a frame. */
  private limits: { askId: string; suspects: Set<LiveSession> }[] = []
  private signIns: string[] = []

  constructor(sessions: Sessions, emit: Emit) {
    this.sessions = sessions
    this.emit = emit
  }

  /** The timestamp makes ids unique across runs, so that a stale tab cannot answer a later ask. */
  private newId(at: number): string {
    return `${at}-${++this.raised}`
  }

  approval(call: LiveCall, frame: FrameOf<'tool_call_confirmation'>, at: number): void {
    const { session } = call
    const earlier = this.approvals.get(session)
    // One turn's calls are asked about one at a time, but only the root's calls are certain to be of one turn.
    if (earlier?.call.state === 'asked' && !session.parent && session.calls.has(earlier.call)) {
      this.emit({ type: 'withdraw', askId: earlier.askId })
    }
    const id = this.newId(at)
    this.approvals.set(session, { askId: id, call })
    const { blast_radius: radius, reason } = frame.metadata
    const risk = [stringOf(radius) && `Blast radius: ${stringOf(radius)}.`, stringOf(reason)].filter(Boolean).join(' ')
    const { name: tool, arguments: args } = frame.tool_call.function
    const about = { agent: frame.agent_name || session.agent, sessionId: session.id, callId: call.id }
    this.emit({ type: 'ask', ask: { id, ...about, kind: 'approval', tool, args, risk: risk || undefined } })
  }

  limit(frame: FrameOf<'max_iterations_reached'>, at: number): void {
    const suspects = this.sessions.leaves()
    const only = suspects.length === 1 ? suspects[0] : undefined
    const id = this.newId(at)
    this.limits.push({ askId: id, suspects: new Set(suspects) })
    const iterations = frame.max_iterations ?? undefined
    this.emit({ type: 'ask', ask: { id, agent: only?.agent, sessionId: only?.id, kind: 'limit', iterations } })
  }

  /** Whether `session` was held by a limit until now. */
  moved(session: LiveSession): boolean {
    const over = this.limits.filter(({ suspects }) => suspects.delete(session) && suspects.size === 0)
    if (over.length === 0) return false
    for (const { askId } of over) this.emit({ type: 'withdraw', askId })
    this.limits = this.limits.filter((limit) => !over.includes(limit))
    return true
  }

  elicitation(frame: FrameOf<'elicitation_request'>, at: number): void {
    const { meta, message } = frame
    const session = frame.session_id ? this.sessions.find(frame.session_id) : this.sessions.root
    const running = [...(session?.calls ?? [])].filter((call) => call.state === 'running')
    const about = {
      id: frame.elicitation_id ? SERVER_ID + frame.elicitation_id : this.newId(at),
      agent: frame.agent_name || session?.agent,
      sessionId: session?.id,
      callId: running.length === 1 ? running[0]?.id : undefined,
      message,
    }
    if ((meta['docker-agent/type'] ?? meta['cagent/type']) === 'oauth_flow') {
      this.signIns.push(about.id)
      // With these details the server leaves the sign-in to its client, and a bare "accept" would fail.
      const declineOnly = 'auth_server' in meta
      this.emit({
        type: 'ask',
        ask: { ...about, kind: 'url', url: stringOf(meta['docker-agent/authorize_url']), declineOnly },
      })
    } else if (frame.mode === 'url') {
      this.emit({ type: 'ask', ask: { ...about, kind: 'url', url: frame.url } })
    } else {
      this.emit({
        type: 'ask',
        ask: { ...about, kind: 'form', title: stringOf(meta['cagent/title']), schema: frame.schema ?? undefined },
      })
    }
  }

  closeElicitation(elicitationId: string): void {
    this.emit({ type: 'withdraw', askId: SERVER_ID + elicitationId })
  }

  closeSignIn(): void {
    const askId = this.signIns.shift()
    if (askId) this.emit({ type: 'withdraw', askId })
  }
}

import type { EventBody, Usage } from '../../transcript/events'

export type Emit = (event: EventBody) => void

export type LiveCall = {
  id: string
  wireId: string
  name: string
  args: string
  session: LiveSession
  state: 'announced' | 'asked' | 'running'
  child?: LiveSession
}

export type LiveSession = {
  id: string
  agent: string
  parent?: LiveSession
  /** The state `stored` lasts from `message_added` until the usage frame that gives the finish reason. */
  turn: 'none' | 'open' | 'stored'
  /** The text of the latest turn that had content. */
  text: string
  ranCalls: boolean
  finish?: string
  /** Unanswered calls. */
  calls: Set<LiveCall>
}

/** Tracks the sessions of one run, and the state of each session's current turn. */
export class Sessions {
  root?: LiveSession
  /** Ordered by their latest frame, with the most recently active session last. */
  private readonly open = new Map<string, LiveSession>()
  private readonly known = new Map<string, LiveSession>()
  private readonly emit: Emit
  private rootId?: string

  constructor(emit: Emit, rootId?: string) {
    this.emit = emit
    this.rootId = rootId
  }

  find(id: string): LiveSession | undefined {
    return this.known.get(id)
  }

  /** A recording does not say which session is the root, but the root is always named first. */
  isRoot(id: string): boolean {
    this.rootId ??= id || undefined
    return id === (this.rootId ?? '')
  }

  start(id: string, agent: string, parentCall?: LiveCall): LiveSession {
    const session: LiveSession = { id, agent, turn: 'none', text: '', ranCalls: false, calls: new Set() }
    if (this.isRoot(id)) this.root = session
    else session.parent = parentCall?.session ?? this.root ?? this.start(this.rootId ?? '', '')
    if (parentCall) parentCall.child = session
    this.known.set(id, session)
    this.open.set(id, session)
    this.announce(session, parentCall)
    return session
  }

  /** A recording that starts inside a child shows only at the child's end that it was not the root. */
  reroot(child: LiveSession, rootId: string): void {
    this.rootId = rootId
    child.parent = this.known.get(rootId) ?? this.start(rootId, '')
    child.parent.parent = undefined
    this.root = child.parent
    this.announce(child)
  }

  announce(session: LiveSession, parentCall?: LiveCall): void {
    const { id, agent, parent } = session
    this.emit({ type: 'session', id, agent, parentId: parent?.id, parentCallId: parentCall?.id })
  }

  stop(session: LiveSession): void {
    this.settleTurn(session)
    if (session.parent) this.open.delete(session.id)
  }

  isOpen(session: LiveSession): boolean {
    return this.open.has(session.id)
  }

  all(): LiveSession[] {
    return [...this.open.values()]
  }

  /** Open sessions that wait for no child. */
  leaves(): LiveSession[] {
    const all = this.all()
    const parents = new Set(all.map((session) => session.parent))
    return all.filter((session) => !parents.has(session))
  }

  /** The session of a frame. With no id, it is guessed by `fits`, then by agent name, then by recent activity. */
  of(frame: { session_id: string; agent_name: string }, fits = isModelling): LiveSession {
    const { session_id: id, agent_name: agent } = frame
    if (id) return this.known.get(id) ?? this.start(id, agent)
    const rank = (session: LiveSession): number => Number(fits(session)) * 2 + Number(session.agent === agent)
    const best = this.all().reduce<LiveSession | undefined>((a, b) => (a && rank(a) > rank(b) ? a : b), undefined)
    return best ?? this.start(this.rootId ?? '', agent)
  }

  /** Notes that the model of `session` is producing a turn. */
  speak(session: LiveSession, agent: string): void {
    if (this.open.delete(session.id)) this.open.set(session.id, session)
    if (session.turn === 'open') return
    this.settleTurn(session)
    Object.assign(session, { turn: 'open', text: '', ranCalls: false, finish: undefined })
    if (!agent || agent === session.agent) return
    session.agent = agent
    this.announce(session)
  }

  finish(session: LiveSession, reason: string, usage?: Usage): void {
    session.turn = 'none'
    session.finish = reason
    this.emit({ type: 'finish', sessionId: session.id, reason, usage })
  }

  /** Closes a turn that got no usage frame, and retracts the calls announced before the server silently retried. */
  settleTurn(session: LiveSession): void {
    if (session.turn === 'stored') this.finish(session, '')
    if (session.turn !== 'none' || !(session.finish === 'stop' || session.ranCalls)) return
    for (const call of session.calls) if (call.state === 'announced') this.retract(call)
  }

  retract(call: LiveCall): void {
    call.session.calls.delete(call)
    this.emit({ type: 'retract', callId: call.id })
  }
}

function isModelling(session: LiveSession): boolean {
  for (const call of session.calls) if (call.state !== 'announced') return false
  return true
}

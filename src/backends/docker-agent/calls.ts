import { createCallIds, delegates, SKILL_TOOL, targetOf } from './delegation'
import { planOf } from './plan'
import { outcomeOf } from './results'
import type { Emit, LiveCall, LiveSession, Sessions } from './sessions'
import type { FrameOf } from './wire'

type Announcement = FrameOf<'partial_tool_call' | 'tool_call_confirmation' | 'tool_call'>
type Reference = FrameOf<'tool_call_output' | 'tool_call_response'>

/** Tool frames carry no session id. This assigns each call to a session, and each child session to a call. */
export class Calls {
  private readonly sessions: Sessions
  private readonly emit: Emit
  private readonly uniqueId = createCallIds()
  /** Ordered oldest first. One id can have several calls, because a child may reuse its parent call's id. */
  private readonly byWireId = new Map<string, LiveCall[]>()
  private readonly reused = new Set<string>()

  constructor(sessions: Sessions, emit: Emit) {
    this.sessions = sessions
    this.emit = emit
  }

  private find(wireId: string): LiveCall | undefined {
    return this.byWireId.get(wireId)?.findLast((call) => call.session.calls.has(call))
  }

  private add(session: LiveSession, frame: Announcement): LiveCall {
    const { name, arguments: args } = frame.tool_call.function
    const wireId = wireIdOf(frame)
    const call: LiveCall = { id: this.uniqueId(wireId), wireId, name, args, session, state: 'announced' }
    if (call.id !== wireId) this.reused.add(wireId)
    const unanswered = this.byWireId.get(wireId)?.filter((other) => other.session.calls.has(other)) ?? []
    this.byWireId.set(wireId, [...unanswered, call])
    session.calls.add(call)
    this.emit({ type: 'call', sessionId: session.id, id: call.id, name, argsDelta: args })
    return call
  }

  partial(frame: FrameOf<'partial_tool_call'>): void {
    const call = this.find(wireIdOf(frame))
    if (call?.state !== 'announced' || call.session.turn !== 'open') {
      const session = this.sessions.of(frame)
      this.sessions.speak(session, frame.agent_name)
      this.add(session, frame)
      return
    }
    const { name, arguments: args } = frame.tool_call.function
    // The March release repeats the definition and all arguments so far. The July release sends only the delta.
    const argsDelta = frame.tool_definition && args.startsWith(call.args) ? args.slice(call.args.length) : args
    call.args += argsDelta
    const renamed = name && name !== call.name ? name : undefined
    call.name = renamed ?? call.name
    this.emit({ type: 'call', sessionId: call.session.id, id: call.id, name: renamed, argsDelta })
  }

  /** The call is complete, and the server is about to ask about it or run it. */
  dispatch(frame: FrameOf<'tool_call_confirmation' | 'tool_call'>): LiveCall {
    let call = this.find(wireIdOf(frame))
    if (!call || call.state === 'running') {
      call = this.add(
        this.sessions.of(frame, (session) => session.finish === 'tool_calls' || session.ranCalls),
        frame,
      )
      call.session.turn = 'stored'
    }
    this.leaveTurn(call)
    const { arguments: args } = frame.tool_call.function
    const changed = args && args !== call.args ? args : undefined
    call.state = frame.type === 'tool_call' ? 'running' : 'asked'
    if (frame.type === 'tool_call') {
      call.args = changed ?? call.args
      this.emit({ type: 'execute', callId: call.id, args: changed })
    }
    return call
  }

  private leaveTurn({ session }: LiveCall): void {
    session.ranCalls = true
    if (session.turn === 'stored' || (session.turn === 'open' && this.sessions.leaves().length === 1)) {
      this.sessions.finish(session, 'tool_calls')
    }
  }

  output(frame: FrameOf<'tool_call_output'>): void {
    const call = this.find(referenceOf(frame))
    if (call) this.emit({ type: 'output', callId: call.id, delta: frame.output })
  }

  respond(frame: FrameOf<'tool_call_response'>): void {
    const call = this.find(referenceOf(frame))
    if (!call) return
    this.leaveTurn(call)
    if (delegates(call.name)) this.releaseChild(call, frame.response)
    call.session.calls.delete(call)
    const outcome = outcomeOf(call.name, frame.response, frame.result.isError)
    const images = frame.result.images.map(({ mimeType, data }) => ({ mediaType: mimeType, data }))
    this.emit({
      type: 'result',
      callId: call.id,
      output: frame.response,
      ...outcome,
      ...(images.length > 0 && { images }),
    })
    const entries = planOf(call.name, frame.response)
    if (entries) this.emit({ type: 'plan', entries })
  }

  retract(wireId: string): void {
    const call = this.find(wireId)
    if (call) this.sessions.retract(call)
  }

  /** The call that a child which starts now most likely works for. */
  parentOf(agent: string): LiveCall | undefined {
    const waiting = this.sessions
      .all()
      .flatMap(runningDelegations)
      .filter((call) => !call.child)
    return (
      waiting.find((call) => targetOf(call.args) === agent) ??
      waiting.find((call) => call.name === SKILL_TOOL) ??
      waiting[0]
    )
  }

  /** Parallel children can start under the same agent's name. Only a result shows which call each one worked for. */
  private releaseChild(call: LiveCall, response: string): void {
    const reported = ({ child }: LiveCall): boolean =>
      child !== undefined && !this.sessions.isOpen(child) && child.text.trim() === response.trim()
    const siblings = runningDelegations(call.session).filter((other) => other !== call)
    const stillWorking = call.child && this.sessions.isOpen(call.child)
    const owner = reported(call)
      ? undefined
      : (siblings.find(reported) ?? siblings.find((it) => stillWorking && !it.child))
    if (owner) {
      ;[owner.child, call.child] = [call.child, owner.child]
      for (const changed of [call, owner]) if (changed.child) this.sessions.announce(changed.child, changed)
    }
    // The result is the child's last text as stored, without the attempt that a silent retry left before it.
    const streamed = call.child?.text.trim() ?? ''
    if (call.child && response.trim() && streamed !== response.trim() && streamed.endsWith(response.trim())) {
      this.emit({ type: 'revise', sessionId: call.child.id, text: response })
    }
    // The March release never reports the end of a child that failed.
    if (call.child) this.sessions.stop(call.child)
  }

  /** A finished child lists its own calls, which corrects any guess between two children of one agent. */
  claim(session: LiveSession, { sub_session }: FrameOf<'sub_session_completed'>): void {
    const turns = sub_session.messages.flatMap((item) =>
      item.message?.message.role === 'assistant' ? [item.message.message] : [],
    )
    for (const [turn, { tool_calls }] of turns.entries()) {
      for (const { id } of tool_calls) {
        const call = this.reused.has(id) ? undefined : this.byWireId.get(id)?.[0]
        if (call && call.session !== session) this.emit({ type: 'move', callId: call.id, sessionId: session.id, turn })
      }
    }
  }
}

function runningDelegations(session: LiveSession): LiveCall[] {
  return [...session.calls].filter((call) => call.state === 'running' && delegates(call.name))
}

/** A provider may give calls no id, and then the tool's name is all there is. */
function wireIdOf({ tool_call }: Announcement): string {
  return tool_call.id || tool_call.function.name
}

function referenceOf(frame: Reference): string {
  return frame.tool_call_id || frame.tool_call?.id || (frame.tool_definition?.name ?? '')
}

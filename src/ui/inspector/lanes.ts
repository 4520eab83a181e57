import { findCall, latestTurn } from '../../transcript/edit'
import type { AgentEvent } from '../../transcript/events'
import { findLastItem } from '../../transcript/list'
import type { Exchange, Session } from '../../transcript/model'

/** `child` is a call's time while another lane does its work. */
export type Busy = 'model' | 'tool' | 'child' | 'person'

/** A span lasts until the next span of its lane starts. `busy` is absent when the session is idle. */
export type Span = { from: number; busy?: Busy }

export type Lanes = Map<string, Span[]>

function busyWith(exchange: Exchange, session: Session): Busy | undefined {
  if (exchange.end) return undefined
  if (exchange.asks.some((ask) => (ask.sessionId ?? exchange.rootId) === session.id)) return 'person'
  const turn = latestTurn(session)
  if (turn?.finish === undefined) return 'model'
  if (findLastItem(turn.calls, (call) => !call.result && call.children.length === 0)) return 'tool'
  if (findLastItem(turn.calls, (call) => !call.result)) return 'child'
  return turn.calls.size > 0 || turn.finish !== 'stop' ? 'model' : undefined
}

function mark(lanes: Lanes, id: string, at: number, busy: Busy | undefined): void {
  const spans = lanes.get(id) ?? []
  const last = spans.at(-1)
  if (last ? last.busy !== busy : busy) spans.push({ from: Math.max(at, last?.from ?? 0), busy })
  lanes.set(id, spans)
}

/** Notes what the sessions are busy with after an event of `sessionId`, or of no session. */
export function extendLanes(lanes: Lanes, exchange: Exchange, event: AgentEvent, sessionId: string | undefined): void {
  const { at } = event
  const session = exchange.sessions.get(sessionId ?? '')
  const parent = exchange.sessions.get(session?.parentId ?? '')
  for (const it of session ? [session, parent] : [exchange.sessions.get(exchange.rootId ?? '')]) {
    if (it) mark(lanes, it.id, Math.max(at, exchange.startedAt), busyWith(exchange, it))
  }
  // A sub-agent that fails sends no last event, so its lane ends with its call.
  const answered = (event.type === 'result' && findCall(exchange, event.callId)?.call.children) || []
  for (const id of exchange.end ? lanes.keys() : answered) mark(lanes, id, at, undefined)
}

export type Stretch = { from: number; to: number; busy: Busy }

/** A lane's spans as they stood at `now`. */
export function stretchesOf(spans: readonly Span[], now: number): Stretch[] {
  return spans.flatMap(({ from, busy }, index) => {
    const to = Math.min(now, spans[index + 1]?.from ?? now)
    return busy && to > from ? [{ from, to, busy }] : []
  })
}

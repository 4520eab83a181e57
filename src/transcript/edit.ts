import { EMPTY_LIST, itemAt, newestFirst, withItem } from './list'
import type { Call, CallAddress, Exchange, Session, Step, Tally, Turn } from './model'

export type CallPlace = { session: Session; turn: Turn; call: Call; position: number }

export function withTally(exchange: Exchange, change: Partial<Tally>): Exchange {
  return { ...exchange, tally: { ...exchange.tally, ...change } }
}

export function withSession(exchange: Exchange, session: Session): Exchange {
  return { ...exchange, sessions: exchange.sessions.with(session.id, session), activeId: session.id }
}

/** A session that nobody announced has no agent yet. */
export function sessionIn(exchange: Exchange, id: string): Session {
  return exchange.sessions.get(id) ?? { id, agent: '', steps: EMPTY_LIST }
}

export function withStep(exchange: Exchange, session: Session, step: Step): Exchange {
  return withSession(exchange, { ...session, steps: withItem(session.steps, step.index, step) })
}

export function withCall(
  exchange: Exchange,
  { session, turn, call, position }: CallPlace,
  change: Partial<Call>,
): Exchange {
  const calls = withItem(turn.calls, position, { ...call, ...change })
  return withStep(exchange, session, { ...turn, calls })
}

export function* turnsNewestFirst(session: Session | undefined): Generator<Turn, undefined> {
  if (!session) return
  for (const step of newestFirst(session.steps)) if (step.kind === 'turn') yield step
}

export function latestTurn(session: Session | undefined, test: (turn: Turn) => boolean = () => true): Turn | undefined {
  for (const turn of turnsNewestFirst(session)) if (test(turn)) return turn
  return undefined
}

/** The calls with this id, oldest first. An address whose call has been taken back or moved is skipped. */
export function placesOf(exchange: Exchange, id: string): CallPlace[] {
  const places: CallPlace[] = []
  for (const { sessionId, turn: index, position } of exchange.callAddresses.get(id) ?? []) {
    const session = sessionIn(exchange, sessionId)
    const turn = itemAt(session.steps, index)
    const call = turn?.kind === 'turn' ? itemAt(turn.calls, position) : undefined
    if (turn?.kind === 'turn' && call?.id === id) places.push({ session, turn, call, position })
  }
  return places
}

const isLive = ({ session, turn, call }: CallPlace): boolean => !call.result && turn === latestTurn(session)

const addressOf = ({ session, turn, position }: CallPlace): CallAddress => ({
  sessionId: session.id,
  turn: turn.index,
  position,
})

/** Records where a call is. An earlier call with the same id stays on record only while it waits for its result. */
export function withAddress(exchange: Exchange, place: CallPlace): Exchange {
  const { id, order } = place.call
  const waiting = placesOf(exchange, id).filter((other) => other.call.order !== order && isLive(other))
  return { ...exchange, callAddresses: exchange.callAddresses.with(id, [...waiting, place].map(addressOf)) }
}

/** If several calls share the id, this finds the one that still waits for its result, or else the latest. */
export function findCall(exchange: Exchange, id: string): CallPlace | undefined {
  const places = placesOf(exchange, id)
  return places.find(isLive) ?? places.at(-1)
}

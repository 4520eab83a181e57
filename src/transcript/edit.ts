import { EMPTY_LIST, newestFirst, withItem } from './list'
import type { Call, Exchange, Session, Step, Tally, Turn } from './model'

export type CallPlace = { session: Session; turn: Turn; call: Call }

export function withTally(exchange: Exchange, change: Partial<Tally>): Exchange {
  return { ...exchange, tally: { ...exchange.tally, ...change } }
}

export function withSession(exchange: Exchange, session: Session): Exchange {
  return { ...exchange, sessions: new Map(exchange.sessions).set(session.id, session), activeId: session.id }
}

/** A session that nobody announced has no agent yet. */
export function sessionIn(exchange: Exchange, id: string): Session {
  return exchange.sessions.get(id) ?? { id, agent: '', steps: EMPTY_LIST }
}

export function withStep(exchange: Exchange, session: Session, step: Step): Exchange {
  return withSession(exchange, { ...session, steps: withItem(session.steps, step.index, step) })
}

export function withCall(exchange: Exchange, { session, turn, call }: CallPlace, change: Partial<Call>): Exchange {
  const calls = turn.calls.map((other) => (other === call ? { ...call, ...change } : other))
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

/**
 * Searches all sessions in step, newest turn first: a live call is always in a latest turn, and some providers use an
 * id again, where the unanswered call is the one meant.
 */
export function findCall(exchange: Exchange, id: string): CallPlace | undefined {
  let walks = [...exchange.sessions.values()].map((session) => ({ session, turns: turnsNewestFirst(session) }))
  while (walks.length > 0) {
    let answered: CallPlace | undefined
    const unfinished = []
    for (const walk of walks) {
      const turn = walk.turns.next().value
      if (!turn) continue
      unfinished.push(walk)
      const call = turn.calls.findLast((candidate) => candidate.id === id)
      if (!call) continue
      answered = { session: walk.session, turn, call }
      if (!call.result) return answered
    }
    if (answered) return answered
    walks = unfinished
  }
  return undefined
}

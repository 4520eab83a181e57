import { type CallPlace, findCall, sessionIn, withCall, withSession, withStep, withTally } from './edit'
import type { EventOf } from './events'
import { toArray } from './list'
import type { Exchange } from './model'
import { newTurn, openTurn } from './reduce-turns'

export function addCall(exchange: Exchange, event: EventOf<'call'>): Exchange {
  const session = sessionIn(exchange, event.sessionId)
  const turn = openTurn(session) ?? newTurn(session, event.at)
  const known = turn.calls.findLast((call) => call.id === event.id)
  if (known) {
    const change = { name: event.name ?? known.name, args: known.args + event.argsDelta }
    return withCall(exchange, { session, turn, call: known }, change)
  }
  const { announced, calls } = exchange.tally
  const call = {
    id: event.id,
    order: announced,
    name: event.name ?? '',
    args: event.argsDelta,
    output: '',
    children: [],
  }
  const next = withStep(exchange, session, { ...turn, calls: [...turn.calls, call] })
  return withTally(next, { announced: announced + 1, calls: calls + 1 })
}

export function advanceCall(exchange: Exchange, event: EventOf<'execute' | 'output' | 'result'>): Exchange {
  const place = findCall(exchange, event.callId)
  if (!place || place.call.result) return exchange
  const { call } = place
  if (event.type === 'execute') return withCall(exchange, place, { startedAt: event.at, args: event.args ?? call.args })
  if (event.type === 'output') return withCall(exchange, place, { output: call.output + event.delta })
  const { at, output, outcome, exitCode } = event
  return withTally(withCall(exchange, place, { result: { at, output, outcome, exitCode } }), {
    failed: exchange.tally.failed + Number(outcome === 'error'),
    rejected: exchange.tally.rejected + Number(outcome === 'rejected'),
  })
}

function withoutCall(exchange: Exchange, { session, turn, call }: CallPlace): Exchange {
  return withStep(exchange, session, { ...turn, calls: turn.calls.filter((other) => other !== call) })
}

export function retractCall(exchange: Exchange, event: EventOf<'retract'>): Exchange {
  const place = findCall(exchange, event.callId)
  if (!place || place.call.result) return exchange
  return withTally(withoutCall(exchange, place), { calls: exchange.tally.calls - 1 })
}

export function moveCall(exchange: Exchange, event: EventOf<'move'>): Exchange {
  const place = findCall(exchange, event.callId)
  const session = sessionIn(exchange, event.sessionId)
  const turn = toArray(session.steps).filter((step) => step.kind === 'turn')[event.turn]
  if (!place || !turn || place.session === session) return exchange
  return withStep(withoutCall(exchange, place), session, { ...turn, calls: [...turn.calls, place.call] })
}

function withChildren(
  exchange: Exchange,
  callId: string | undefined,
  change: (ids: readonly string[]) => string[],
): Exchange {
  const place = callId === undefined ? undefined : findCall(exchange, callId)
  return place ? withCall(exchange, place, { children: change(place.call.children) }) : exchange
}

/** Announces a session, or corrects its agent or the call that it works for. */
export function declareSession(exchange: Exchange, { id, agent, parentCallId }: EventOf<'session'>): Exchange {
  const before = sessionIn(exchange, id)
  const parent = parentCallId === undefined ? undefined : findCall(exchange, parentCallId)
  const adopts = parent && parentCallId !== before.parentCallId && !worksFor(exchange, parent.session.id, id)
  let next = exchange
  if (adopts) {
    next = withChildren(next, before.parentCallId, (ids) => ids.filter((other) => other !== id))
    next = withChildren(next, parentCallId, (ids) => [...ids, id])
  }
  const link = adopts ? { parentCallId, parentId: parent.session.id } : {}
  next = withSession(next, { ...sessionIn(next, id), agent, ...link })
  const { agents } = next.tally
  return agents.includes(agent) ? next : withTally(next, { agents: [...agents, agent] })
}

/** The sessions must stay a tree under the root, whatever a stream claims. */
function worksFor(exchange: Exchange, id: string, ancestorId: string): boolean {
  for (let at: string | undefined = id; at !== undefined; at = exchange.sessions.get(at)?.parentId) {
    if (at === ancestorId) return true
  }
  return ancestorId === exchange.rootId
}

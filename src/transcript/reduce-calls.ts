import {
  type CallPlace,
  findCall,
  placesOf,
  sessionIn,
  turnsNewestFirst,
  withAddress,
  withCall,
  withSession,
  withStep,
  withTally,
} from './edit'
import type { EventOf } from './events'
import { LIMITS } from './limits'
import { EMPTY_LIST, itemAt, listOf, toArray, withItem } from './list'
import type { Call, Exchange, Session, Turn } from './model'
import { newTurn, openTurn } from './reduce-turns'

const TOO_DEEP = `Sub-agents are nested more than ${LIMITS.sessionDepth} deep here. Upshot does not nest the deeper ones, and lists their work at the end.`

export const FILE_WRITERS = ['edit_file', 'write_file']

function appendCall(exchange: Exchange, session: Session, turn: Turn, call: Call): Exchange {
  const position = turn.calls.size
  const next = withStep(exchange, session, { ...turn, calls: withItem(turn.calls, position, call) })
  return withAddress(next, { session, turn, call, position })
}

export function addCall(exchange: Exchange, event: EventOf<'call'>): Exchange {
  const session = sessionIn(exchange, event.sessionId)
  const turn = openTurn(session) ?? newTurn(session, event.at)
  const known = placesOf(exchange, event.id).findLast((place) => place.turn === turn)
  if (known) {
    const change = { name: event.name ?? known.call.name, args: known.call.args + event.argsDelta }
    return withCall(exchange, known, change)
  }
  const { announced, calls } = exchange.tally
  const call = {
    id: event.id,
    order: announced,
    name: event.name ?? '',
    kind: event.kind,
    ...(event.isControl && { isControl: true }),
    args: event.argsDelta,
    output: '',
    children: [],
  }
  const next = appendCall(exchange, session, turn, call)
  return withTally(next, { announced: announced + 1, calls: calls + 1 })
}

export function advanceCall(exchange: Exchange, event: EventOf<'execute' | 'output' | 'result'>): Exchange {
  const place = findCall(exchange, event.callId)
  if (!place || place.call.result) return exchange
  const { call } = place
  if (event.type === 'execute') return withCall(exchange, place, { startedAt: event.at, args: event.args ?? call.args })
  if (event.type === 'output') return withCall(exchange, place, { output: call.output + event.delta })
  const { at, output, outcome, exitCode, images } = event
  const result = { at, output, outcome, exitCode, images }
  return withTally(noteChange(withCall(exchange, place, { result }), { ...call, result }), {
    notRun: exchange.tally.notRun + Number(outcome === 'not_run'),
    failed: exchange.tally.failed + Number(outcome === 'error'),
    rejected: exchange.tally.rejected + Number(outcome === 'rejected'),
  })
}

function noteChange(exchange: Exchange, call: Call): Exchange {
  const changesFile = call.kind === 'edit' || call.kind === 'delete' || FILE_WRITERS.includes(call.name)
  if (!changesFile || call.result?.outcome !== 'ok') return exchange
  const { changes = EMPTY_LIST } = exchange
  return { ...exchange, changes: withItem(changes, changes.size, call) }
}

function withoutCall(exchange: Exchange, { session, turn, position: removed }: CallPlace): Exchange {
  const calls = toArray(turn.calls).toSpliced(removed, 1)
  let next = withStep(exchange, session, { ...turn, calls: listOf(calls) })
  for (let position = removed; position < calls.length; position++)
    next = withAddress(next, { session, turn, call: calls[position] as Call, position })
  return next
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
  const { children } = place.call
  if (children.some((id) => worksFor(exchange, session.id, id))) return exchange
  const adopted = children.reduce(
    (next, id) => withSession(next, { ...sessionIn(next, id), parentId: session.id }),
    exchange,
  )
  return appendCall(withoutCall(adopted, place), session, turn, place.call)
}

function withoutChild(exchange: Exchange, { id, parentId, parentCallId }: Session): Exchange {
  if (parentCallId === undefined) return exchange
  const session = exchange.sessions.get(parentId ?? '')
  for (const turn of turnsNewestFirst(session)) {
    const position = toArray(turn.calls).findIndex(({ children }) => children.includes(id))
    const call = itemAt(turn.calls, position)
    if (call && session)
      return withCall(
        exchange,
        { session, turn, call, position },
        { children: call.children.filter((other) => other !== id) },
      )
  }
  return exchange
}

/** Announces a session, or corrects its agent or the call that it works for. */
export function declareSession(exchange: Exchange, { id, agent, parentCallId }: EventOf<'session'>): Exchange {
  let session = { ...sessionIn(exchange, id), agent }
  let next = exchange
  if (parentCallId !== undefined && parentCallId !== session.parentCallId) {
    const freed = withoutChild(exchange, session)
    const parent = findCall(freed, parentCallId)
    if (parent && depthOf(freed, parent.session) >= LIMITS.sessionDepth) {
      const { notes } = exchange
      if (!notes.some(({ text }) => text === TOO_DEEP))
        next = { ...next, notes: [...notes, { kind: 'notice', index: notes.length, level: 'warning', text: TOO_DEEP }] }
    } else if (parent && !worksFor(freed, parent.session.id, id)) {
      next = withCall(freed, parent, { children: [...parent.call.children, id] })
      session = { ...session, parentCallId, parentId: parent.session.id }
    }
  }
  const { agents } = next.tally
  return withTally(withSession(next, session), {
    agents: !agent || agents.has(agent) ? agents : agents.with(agent, agent),
  })
}

function depthOf(exchange: Exchange, { parentId }: Session): number {
  const parent = exchange.sessions.get(parentId ?? '')
  return parent && parentId !== undefined ? 1 + depthOf(exchange, parent) : 0
}

/** The sessions must stay a tree under the root, whatever a stream claims. */
function worksFor(exchange: Exchange, id: string, ancestorId: string): boolean {
  for (let at: string | undefined = id; at !== undefined; at = exchange.sessions.get(at)?.parentId) {
    if (at === ancestorId) return true
  }
  return ancestorId === exchange.rootId
}

import { type CallPlace, findCall, latestTurn, withCall, withTally } from './edit'
import type { Ask, EventOf, HookReport } from './events'
import { EMPTY_LIST, findItem } from './list'
import type { Exchange } from './model'

/** The call that an ask is about. An approval that names no call is about the first undecided call to its tool. */
export function callOfAsk(exchange: Exchange, ask: Ask): CallPlace | undefined {
  if (ask.callId !== undefined) return findCall(exchange, ask.callId)
  if (ask.kind !== 'approval') return undefined
  const turn = latestTurn(exchange.sessions.get(ask.sessionId ?? exchange.rootId ?? ''))
  const call = findItem(turn?.calls ?? EMPTY_LIST, (it) => it.name === ask.tool && !it.result && !it.decision)
  return call && findCall(exchange, call.id)
}

/** Notes on the call who answered its ask. Call it while the ask is still open. */
export function noteDecision(exchange: Exchange, { askId, reply, auto, by }: EventOf<'reply'>): Exchange {
  const isApproved = reply.decision === 'approve'
  const counted =
    isApproved && !by ? withTally(exchange, { approvedByRule: auto ? exchange.tally.approvedByRule + 1 : 0 }) : exchange
  const ask = exchange.asks.find(({ id }) => id === askId)
  const place = ask && callOfAsk(counted, ask)
  // A form is a question, unless it is how the agent offers several ways to allow a call.
  if (!place || (ask.kind !== 'approval' && !by && !place.call.kind)) return counted
  return withCall(counted, place, {
    decision: { by: by?.kind ?? (auto ? 'standing' : 'person'), name: by?.name, isApproved },
  })
}

/** The permission hook that has yet to give its verdict on this ask. The ask does not wait for the person meanwhile. */
export function checkOn({ hooks }: Exchange, ask: Ask): HookReport | undefined {
  return hooks.findLast(({ askId, status }) => askId === ask.id && status === 'running')
}

/** The ask that the person has to answer now. */
export function askForPerson(exchange: Exchange | undefined): Ask | undefined {
  const ask = exchange?.asks[0]
  return exchange && ask && !checkOn(exchange, ask) ? ask : undefined
}

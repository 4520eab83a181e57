import { latestTurn, sessionIn, withStep, withTally } from './edit'
import type { EventOf } from './events'
import { EMPTY_LIST } from './list'
import { type Exchange, hasText, type Session, type Turn } from './model'
import { addUsage } from './reduce-usage'

const isBlank = (text: string): boolean => !/\S/.test(text)

export function openTurn(session: Session): Turn | undefined {
  const turn = latestTurn(session)
  return turn?.finish === undefined ? turn : undefined
}

export function newTurn(session: Session, at: number): Turn {
  return {
    kind: 'turn',
    index: session.steps.size,
    at,
    agent: session.agent,
    reasoning: '',
    text: '',
    blank: true,
    calls: EMPTY_LIST,
  }
}

export function addDelta(exchange: Exchange, event: EventOf<'text' | 'reasoning'>): Exchange {
  if (event.delta === '') return exchange
  const session = sessionIn(exchange, event.sessionId)
  const turn = openTurn(session) ?? newTurn(session, event.at)
  const blank = turn.blank && (event.type === 'reasoning' || isBlank(event.delta))
  const before = turn[event.type]
  const offset = event.type === 'text' ? event.offset : undefined
  const after =
    offset === undefined ? before + event.delta : before.slice(0, offset) + event.delta + before.slice(offset)
  const next = withStep(exchange, session, { ...turn, blank, [event.type]: after })
  if (event.type === 'reasoning') return next.tally.reasoned ? next : withTally(next, { reasoned: true })
  return turn.text === '' ? withTally(next, { texts: next.tally.texts + 1 }) : next
}

export function markPhase(exchange: Exchange, { sessionId, isCommentary }: EventOf<'phase'>): Exchange {
  const session = sessionIn(exchange, sessionId)
  const turn = openTurn(session)
  return turn ? withStep(exchange, session, { ...turn, isCommentary }) : exchange
}

export function finishTurn(exchange: Exchange, event: EventOf<'finish'>): Exchange {
  const session = sessionIn(exchange, event.sessionId)
  const turn = openTurn(session) ?? newTurn(session, event.at)
  return addUsage(
    withStep(exchange, session, { ...turn, finish: event.reason, ...(event.signal && { signal: event.signal }) }),
    event,
  )
}

/** Replaces the text of the latest turn that said or did anything, or supplies a turn that was never streamed. */
export function reviseText(exchange: Exchange, event: EventOf<'revise'>): Exchange {
  const session = sessionIn(exchange, event.sessionId)
  const turn = latestTurn(session, (it) => hasText(it) || it.calls.size > 0) ?? newTurn(session, event.at)
  const texts = exchange.tally.texts + Number(event.text !== '') - Number(turn.text !== '')
  return withTally(
    withStep(exchange, session, {
      ...turn,
      text: event.text,
      blank: isBlank(event.text),
      revised: event.moved ? turn.revised : turn.text === '' ? 'supplied' : 'replaced',
    }),
    { texts },
  )
}

export function discardTurn(exchange: Exchange, event: EventOf<'discard'>): Exchange {
  const session = sessionIn(exchange, event.sessionId)
  const turn = openTurn(session)
  if (!turn) return exchange
  if (event.only === 'reasoning') return withStep(exchange, session, { ...turn, reasoning: '' })
  return withTally(withStep(exchange, session, { ...turn, reasoning: '', text: '', blank: true, calls: EMPTY_LIST }), {
    calls: exchange.tally.calls - turn.calls.size,
    texts: exchange.tally.texts - Number(turn.text !== ''),
  })
}

import type { Answer } from './answer'
import { latestTurn, turnsNewestFirst } from './edit'
import type { Outcome } from './events'
import { EMPTY_LIST, findLastItem, newestFirst, toArray } from './list'
import { type Call, type Exchange, hasText, type Note, rootOf, type Session, type Turn } from './model'

export type Status = 'working' | 'waiting' | 'ended'
export type CallStatus = Outcome | 'preparing' | 'waiting' | 'running' | 'interrupted'

/** One line of the live tail. `depth` counts the sessions between it and the root. */
export type TailRow = { key: string; depth: number } & (
  | { kind: 'text' | 'reasoning'; turn: Turn }
  | { kind: 'call'; turn: Turn; call: Call }
  | { kind: 'note'; note: Note }
)

const LONG_PROSE = { characters: 280, lines: 6 }
/** How far back a preview may lie. */
const PREVIEW_REACH = { texts: 3, turns: 64 }
const CHILD_ROWS = 2

export function statusOf(exchange: Exchange): Status {
  if (exchange.end) return 'ended'
  return exchange.asks.length > 0 ? 'waiting' : 'working'
}

/** `live` is false once the exchange has ended, or once the call that started this call's session has a result. */
export function callStatus(call: Call, live: boolean, asked: boolean): CallStatus {
  if (call.result) return call.result.outcome
  if (!live) return 'interrupted'
  if (asked) return 'waiting'
  return call.startedAt === undefined ? 'preparing' : 'running'
}

/** Whether there is anything to fold besides the answer. */
export function hasActivity({ tally, sessions }: Exchange, answer: Answer | undefined): boolean {
  const answerTexts = answer && answer.turn.text !== '' ? 1 : 0
  return tally.calls > 0 || tally.reasoned || tally.notes > 0 || tally.texts > answerTexts || sessions.size > 1
}

/** A long text that the root wrote shortly before the end. It may be the real answer, so it stays visible. */
export function previewOf(exchange: Exchange, answer: Answer | undefined): Turn | undefined {
  let { texts, turns } = PREVIEW_REACH
  for (const turn of turnsNewestFirst(rootOf(exchange))) {
    if (answer && turn.index >= answer.turn.index) continue
    const { text } = turn
    if (text.length >= LONG_PROSE.characters || text.trim().split('\n').length >= LONG_PROSE.lines) return turn
    if (--turns === 0 || (text !== '' && --texts === 0)) break
  }
  return undefined
}

/** Children that no call of this exchange could be matched to. */
export function straysOf(exchange: Exchange): Session[] {
  return [...exchange.sessions.values()].filter(({ id, parentCallId }) => id !== exchange.rootId && !parentCallId)
}

/** The agent and call that are working now. The search starts at the session that acted last and descends through its calls. */
export function currentWork(exchange: Exchange, sessionId = exchange.activeId): { agent: string; call?: Call } {
  const session = exchange.sessions.get(sessionId ?? '')
  const call = findLastItem(latestTurn(session)?.calls ?? EMPTY_LIST, ({ result }) => !result)
  const childId = call?.children.at(-1)
  return childId === undefined ? { agent: session?.agent ?? '', call } : currentWork(exchange, childId)
}

function* rowsNewestFirst(exchange: Exchange, session: Session, depth: number, answer?: Turn): Generator<TailRow> {
  for (const step of newestFirst(session.steps)) {
    const key = `${session.id}:${step.index}`
    if (step.kind !== 'turn') {
      yield { kind: 'note', key, depth, note: step }
      continue
    }
    for (const call of newestFirst(step.calls)) {
      // A finished child is summed up by its call, so only a working one shows its steps.
      for (const id of call.result ? [] : call.children) {
        const child = exchange.sessions.get(id)
        if (child) yield* take(rowsNewestFirst(exchange, child, depth + 1), CHILD_ROWS, depth + 1)
      }
      yield { kind: 'call', key: `call:${call.order}`, depth, turn: step, call }
    }
    if (step !== answer && hasText(step)) yield { kind: 'text', key: `${key}:text`, depth, turn: step }
    if (step.reasoning !== '') yield { kind: 'reasoning', key: `${key}:reasoning`, depth, turn: step }
  }
}

/** Returns more than `count` rows only to include the call that the last rows are nested under. */
function* take(rows: Iterable<TailRow>, count: number, depth: number): Generator<TailRow> {
  let left = count
  for (const row of rows) {
    yield row
    if (--left <= 0 && row.depth === depth) return
  }
}

export function tailOf(exchange: Exchange, answer: Answer | undefined, count: number): TailRow[] {
  const root = rootOf(exchange)
  return root ? [...take(rowsNewestFirst(exchange, root, 0, answer?.turn), count, 0)].reverse() : []
}

/** Every session's turns as one list, in the order of the tree: a child's follow the turn that called it. */
export function turnsInOrder(exchange: Exchange): { session: Session; turn: Turn }[] {
  function* walk(session: Session | undefined): Generator<{ session: Session; turn: Turn }> {
    for (const turn of [...turnsNewestFirst(session)].reverse()) {
      yield { session: session as Session, turn }
      for (const id of toArray(turn.calls).flatMap((call) => call.children)) yield* walk(exchange.sessions.get(id))
    }
  }
  return [rootOf(exchange), ...straysOf(exchange)].flatMap((session) => [...walk(session)])
}

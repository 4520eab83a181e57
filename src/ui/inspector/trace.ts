import type { Entry } from '../../backends/backend'
import { findCall, latestTurn } from '../../transcript/edit'
import type { AgentEvent } from '../../transcript/events'
import type { Decider } from '../../transcript/explain'
import { itemAt, lastItem } from '../../transcript/list'
import { EMPTY_TRANSCRIPT, type Exchange } from '../../transcript/model'
import { reduce } from '../../transcript/reduce'
import { extendLanes, type Lanes } from './lanes'

/** A frame with the events that it became. An event that Upshot made itself has a row with no frame. */
export type Row = {
  /** How many events must have happened for this row to be there. */
  position: number
  data?: string
  /** The frame's own type, else the event's. */
  type: string
  events: AgentEvent[]
  /** This frame's delta was merged into the next frame's event. */
  merged?: boolean
  sessionId?: string
  turn?: string
}

export type ExchangeTrace = { rows: Row[]; deciders: Map<string, Row>; lanes: Lanes }

export const turnKey = (sessionId: string, index: number): string => `${index}:${sessionId}`

export function deciderKey(sessionId: string, decider: Decider): string {
  return decider.by === 'end' ? 'end' : `${decider.by}:${turnKey(sessionId, decider.index)}`
}

type Typed = { type?: unknown; object?: unknown; method?: unknown; params?: { update?: { sessionUpdate?: unknown } } }

/** Each protocol names its frames in a field of its own, and a few frames have no name. */
function typeOf(data: string): string {
  try {
    const frame = JSON.parse(data) as Typed
    const name = frame.type ?? frame.params?.update?.sessionUpdate ?? frame.method ?? frame.object
    return typeof name === 'string'
      ? name
      : (['error', 'result', 'choices', 'content'].find((key) => key in frame) ?? 'no type')
  } catch {
    return data === '[DONE]' ? data : 'not JSON'
  }
}

/** The session and the turn that an event has just changed. */
function placeOf(exchange: Exchange, event: AgentEvent, before: Exchange | undefined): Pick<Row, 'sessionId' | 'turn'> {
  const ask =
    event.type === 'ask' ? event.ask : 'askId' in event ? before?.asks.find(({ id }) => id === event.askId) : undefined
  const callId = 'callId' in event ? event.callId : ask?.callId
  const place = callId === undefined ? undefined : findCall(exchange, callId)
  if (place) return { sessionId: place.session.id, turn: turnKey(place.session.id, place.turn.index) }
  const sessionId = event.type === 'session' ? event.id : 'sessionId' in event ? event.sessionId : ask?.sessionId
  const ofTurn = sessionId !== undefined && !ask && !['session', 'notice', 'compaction'].includes(event.type)
  const turn = ofTurn ? latestTurn(exchange.sessions.get(sessionId)) : undefined
  return { sessionId, turn: turn && turnKey(sessionId ?? '', turn.index) }
}

/** Follows a log through the same `reduce` as the page, and notes where each frame went. */
export class Trace {
  readonly exchanges: ExchangeTrace[] = []
  /** The number of entries that have been read. */
  length = 0
  private transcript = EMPTY_TRANSCRIPT
  private position = 0
  /** Frames whose events are still to come. */
  private sources: { row: Row; left: number }[] = []
  /** Frames that come before their exchange's prompt. */
  private early: Row[] = []

  push(entry: Entry): void {
    this.length++
    if (entry.type !== 'frame') return this.addEvent(entry)
    const row: Row = {
      position: this.position + 1,
      data: entry.data,
      type: entry.event?.split('|')[0] ?? typeOf(entry.data),
      events: [],
    }
    const exchange = lastItem(this.transcript)
    ;(exchange && !exchange.end ? this.exchanges[exchange.index]?.rows : this.early)?.push(row)
    if (entry.events) this.sources.push({ row, left: entry.events })
  }

  private addEvent(event: AgentEvent): void {
    const before = lastItem(this.transcript)
    this.transcript = reduce(this.transcript, event)
    this.position++
    const exchange = itemAt(this.transcript, this.transcript.size - 1 - (event.type === 'hook' ? event.ago : 0))
    if (!exchange) return
    this.exchanges[exchange.index] ??= { rows: [], deciders: new Map(), lanes: new Map() }
    const { rows, deciders, lanes } = this.exchanges[exchange.index] as ExchangeTrace
    for (const early of this.early.splice(0)) rows.push(early)
    // The frame that holds the next prompt was filed under the previous exchange, before its event showed what it was.
    const earlier = before && before.index !== exchange.index ? this.exchanges[before.index]?.rows : undefined
    if (earlier?.length && earlier.at(-1) === this.sources.at(-1)?.row) rows.push(earlier.pop() as Row)

    // A reply or a hook's report is not the backend's, though the log may put it between a frame and its events.
    const isOurs = event.type === 'reply' || event.type === 'hook'
    const sources = isOurs ? [] : this.sources
    const row: Row = sources.at(-1)?.row ?? { position: this.position, type: event.type, events: [] }
    if (sources.length === 0) {
      const taken = this.sources.length > 0 && rows.at(-1) === this.sources.at(-1)?.row ? rows.pop() : undefined
      rows.push(row, ...(taken ? [Object.assign(taken, { position: this.position + 1 })] : []))
    }
    row.events.push(event)
    const place = placeOf(exchange, event, before)
    for (const it of [row, ...sources.map((source) => source.row)]) {
      it.merged = it !== row
      it.sessionId = place.sessionId ?? it.sessionId
      it.turn = place.turn ?? it.turn
    }
    if (!isOurs) this.sources = sources.filter((source) => --source.left > 0)

    const marks = place.turn === undefined ? [] : [`first:${place.turn}`, `${event.type}:${place.turn}`]
    for (const key of event.type === 'end' ? ['end'] : marks) if (!deciders.has(key)) deciders.set(key, row)
    extendLanes(lanes, exchange, event, place.sessionId)
  }
}

import type { AgentEvent } from '../transcript/events'
import { EMPTY_LIST, lastItem, toArray } from '../transcript/list'
import { EMPTY_TRANSCRIPT, rootOf } from '../transcript/model'
import { reduceAll } from '../transcript/reduce'

/** What a lost stream has shown, for a decoder that goes on from the server's snapshot of the run. */
export type Seen = {
  /** All the root's texts and notes in a row. */
  texts: string
  callIds: Set<string>
  /** The root's last turn, if it is unfinished and has made no call. */
  open?: { text: string; isCommentary?: boolean }
  /** The root's last turn is unfinished, and has made a call. */
  endsOnCall: boolean
}

export function seenIn(events: readonly AgentEvent[]): Seen {
  const exchange = lastItem(reduceAll(EMPTY_TRANSCRIPT, events))
  const steps = toArray((exchange && rootOf(exchange))?.steps ?? EMPTY_LIST)
  const last = steps.findLast((step) => step.kind === 'turn')
  const unfinished = last?.finish === undefined ? last : undefined
  return {
    texts: steps.map(({ text }) => text).join(''),
    callIds: new Set(events.flatMap((event) => (event.type === 'call' ? event.id : []))),
    open: unfinished?.calls.size === 0 ? unfinished : undefined,
    endsOnCall: Boolean(unfinished?.calls.size),
  }
}

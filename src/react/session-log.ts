import { type ChatStore, createChatStore } from '../chat/store'
import { BatchTimer } from '../transcript/batch-timer'
import type { AgentEvent } from '../transcript/events'
import { lastItem } from '../transcript/list'
import { mergeDeltas } from '../transcript/merge-deltas'
import { EMPTY_TRANSCRIPT, type Exchange, type Transcript } from '../transcript/model'
import { reduce } from '../transcript/reduce'

/** The id of a session's one conversation in its store. */
export const CONVERSATION = 'chat'

/** A conversation's events and the transcript that they reduce to. The transcript is published to a zustand store. */
export class SessionLog {
  readonly store: ChatStore = createChatStore()
  events: AgentEvent[] = []
  private reduced: Transcript = EMPTY_TRANSCRIPT
  /** The newest event is reduced late, so that the deltas which follow can be merged into it first. */
  private pending?: AgentEvent
  private lastAt = 0
  private isPublished = true
  private readonly batch = new BatchTimer(() => this.isPublished || this.publish())

  get transcript(): Transcript {
    this.reducePending()
    return this.reduced
  }

  get exchange(): Exchange | undefined {
    return lastItem(this.transcript)
  }

  /** The last request ended on asks, and nothing has been sent since. */
  get isBetweenRequests(): boolean {
    this.reducePending()
    const last = this.events.findLast(({ type }) => type !== 'reply' && type !== 'result')
    return last?.type === 'end' && last.kind === 'waiting'
  }

  replace(events: AgentEvent[], transcript: Transcript): void {
    ;[this.events, this.reduced, this.pending] = [events, transcript, undefined]
    this.publish()
  }

  record(event: AgentEvent): void {
    const merged = this.pending && mergeDeltas(this.pending, event)
    if (!merged) this.reducePending()
    this.pending = merged ?? event
    this.lastAt = event.at
    this.isPublished = false
    this.batch.request()
  }

  publish(): void {
    this.isPublished = true
    const { transcript, lastAt } = this
    this.store.setState({ transcripts: new Map([[CONVERSATION, { transcript, lastAt }]]) })
  }

  private reducePending(): void {
    const { pending, events } = this
    if (!pending) return
    this.pending = undefined
    this.reduced = reduce(this.reduced, pending)
    const last = events.at(-1)
    const merged = last && mergeDeltas(last, pending)
    events[events.length - (merged ? 1 : 0)] = merged ?? pending
  }
}

import type { Entry } from '../../backends/backend'
import type { Loaded } from '../../chat/store'
import type { AgentEvent } from '../../transcript/events'
import { EMPTY_TRANSCRIPT, type Transcript } from '../../transcript/model'
import { reduce, reduceAll } from '../../transcript/reduce'

const CHECKPOINT_EVERY = 256

/** A log that can seek to any position. A position is the number of events played. */
export class Tape {
  readonly entries: Entry[] = []
  readonly events: AgentEvent[] = []
  /** The latest time seen, after each event. A log's own times can go backwards, or be missing. */
  private readonly times: number[] = []
  /** Cached transcripts share nearly all of their structure, so they cost little memory. */
  private readonly checkpoints: Transcript[] = [EMPTY_TRANSCRIPT]
  private head = EMPTY_TRANSCRIPT

  constructor(entries: readonly Entry[] = []) {
    for (const entry of entries) this.push(entry)
  }

  push(entry: Entry): void {
    this.entries.push(entry)
    if (entry.type === 'frame') return
    this.events.push(entry)
    this.times.push(Math.max(entry.at, this.times.at(-1) ?? 0))
    this.head = reduce(this.head, entry)
    if (this.events.length % CHECKPOINT_EVERY === 0) this.checkpoints.push(this.head)
  }

  timeAt(position: number): number {
    return this.times[Math.max(0, position - 1)] ?? 0
  }

  /** Reducing onward from `known` keeps unchanged objects identical, so it is preferred whenever `known` is near. */
  transcriptAt(position: number, known?: Loaded): Transcript {
    const row = Math.floor(position / CHECKPOINT_EVERY)
    const behind = position - (known?.cursor ?? Number.NaN)
    const [transcript, cursor] =
      known && behind >= 0 && behind <= CHECKPOINT_EVERY * 8
        ? [known.transcript, position - behind]
        : [this.checkpoints[row] as Transcript, row * CHECKPOINT_EVERY]
    return reduceAll(transcript, this.events.slice(cursor, position))
  }
}

import { causeOf } from '../backends/backend'
import type { AgentEvent } from '../transcript/events'
import { lastItem } from '../transcript/list'
import { mergeDeltas } from '../transcript/merge-deltas'
import { EMPTY_TRANSCRIPT, type Exchange, type Transcript } from '../transcript/model'
import { reduce, reduceAll } from '../transcript/reduce'
import { type Header, isEvent, type LogRecord, type LogStore, type Meta, toLines } from './log'

/** A page that is woken for each token spends more on waking than on drawing. */
const BATCH_MS = 40

export type ConversationHost = {
  store: LogStore
  /** New events have been written, and can be fed. */
  written(conversation: Conversation): void
  headerChanged(header: Header): void
}

/** One conversation in memory. It batches what is recorded, and writes each batch before the feed may see it. */
export class Conversation {
  header: Header
  /** Includes what is still to be written. */
  transcript: Transcript
  /** What has been written. A position in it is the feed's cursor, and so survives a restart. */
  readonly events: AgentEvent[]
  private readonly host: ConversationHost
  private pending: LogRecord[] = []
  private unwritten: string
  private timer?: ReturnType<typeof setTimeout>
  private writing = Promise.resolve()
  private diskFailed = false

  /** `lead` is written before anything else: a new log's header, or the newline that a torn line lacks. */
  constructor(host: ConversationHost, header: Header, events: AgentEvent[], lead: string) {
    this.host = host
    this.header = header
    this.events = events
    this.unwritten = lead
    this.transcript = reduceAll(EMPTY_TRANSCRIPT, events)
  }

  get exchange(): Exchange | undefined {
    return lastItem(this.transcript)
  }

  update(set: Meta['set']): void {
    this.header = { ...this.header, ...set }
    this.host.headerChanged(this.header)
    this.record({ type: 'meta', set })
  }

  record(record: LogRecord): void {
    this.pending.push(isEvent(record) ? this.absorb(record) : record)
    // The first of a burst goes at once, along with whatever the same network read brought.
    this.timer ??= setTimeout(() => this.tick())
  }

  /** A merged delta moves behind the frames that it came from. */
  private absorb(event: AgentEvent): AgentEvent {
    this.transcript = reduce(this.transcript, event)
    const index = this.pending.findLastIndex(isEvent)
    const merged = index < 0 ? undefined : mergeDeltas(this.pending[index] as AgentEvent, event)
    if (merged) this.pending.splice(index, 1)
    return merged ?? event
  }

  private tick(): void {
    this.timer = this.pending.length > 0 ? setTimeout(() => this.tick(), BATCH_MS) : undefined
    if (this.timer !== undefined) void this.flush()
  }

  /** Resolves when all that was recorded has been written, or has failed to be. */
  flush(): Promise<void> {
    const batch = this.pending
    this.pending = []
    this.writing = this.writing.then(() => this.write(batch))
    return this.writing
  }

  private async write(batch: readonly LogRecord[]): Promise<void> {
    this.unwritten += toLines(batch)
    if (this.unwritten === '') return
    try {
      await this.host.store.append(this.header.id, this.unwritten)
      this.unwritten = ''
      this.diskFailed = false
    } catch (error) {
      const text = `This conversation cannot be saved (${causeOf(error)}). It goes on, and is saved when the data folder takes writes again.`
      if (!this.diskFailed) this.record({ at: this.events.at(-1)?.at ?? 0, type: 'notice', level: 'warning', text })
      this.diskFailed = true
    }
    for (const record of batch) if (isEvent(record)) this.events.push(record)
    this.host.written(this)
  }
}

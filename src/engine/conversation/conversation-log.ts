import { causeOf, type Frame } from '../../backends/backend'
import { BatchTimer } from '../../transcript/batch-timer'
import type { AgentEvent } from '../../transcript/events'
import { lastItem } from '../../transcript/list'
import { isSaid, mergeDeltas } from '../../transcript/merge-deltas'
import { EMPTY_TRANSCRIPT, type Exchange, type Transcript } from '../../transcript/model'
import { reduce } from '../../transcript/reduce'
import { writtenElsewhere } from '../api/api-error'
import { ConversationFiles } from '../storage/conversation-files'
import { type Header, isEvent, type LogRecord, type Meta } from '../storage/log-format'
import { blobPath } from '../storage/paths'
import { withoutLargePictures } from '../storage/pictures'
import type { LogReader } from '../storage/read-log'
import type { Services } from './services'

/** Long enough for another tab to finish a small edit, though not a run. */
const LOCK_MS = 1000
const RETRY_MS = 2000

export type LogListeners = {
  /** New events have been written, and can be fed. */
  onWritten(log: ConversationLog): void
  onHeaderChange(header: Header): void
  /** A write has worked after others had failed. */
  onSavedAgain(): void
}

type Loggable = AgentEvent | Frame | Meta | { type: 'key'; key: string }

/** One conversation's log in memory. It batches what is recorded, and writes each batch before the feed may see it. */
export class ConversationLog {
  header: Header
  /** What has been written. A position in it is the feed's cursor, and so survives a restart. */
  readonly events: AgentEvent[] = []
  /** How many events there are, with those that are still to be written. */
  position = 0
  /** The idempotency keys in the log. */
  readonly keys = new Set<string>()
  /** Lines were skipped when the log was read, so a cursor from before that may mean another event now. */
  areCursorsInvalid = false
  /** The last write failed. */
  isUnsaved = false
  readonly files: ConversationFiles
  private readonly services: Services
  private readonly listeners: LogListeners
  private pending: Loggable[] = []
  private reduced: Transcript = EMPTY_TRANSCRIPT
  /** The latest text is reduced only when the transcript is read, so that the deltas which follow can join it first. */
  private unreduced?: AgentEvent
  private readonly batch = new BatchTimer(() => this.pending.length > 0 && void this.flush())
  private retryTimer?: ReturnType<typeof setTimeout>

  /** `reader` is the one that reads the stored log into `load`. Without one it is a new log. */
  constructor(services: Services, listeners: LogListeners, header: Header, reader?: LogReader) {
    this.services = services
    this.listeners = listeners
    this.header = header
    this.files = new ConversationFiles(services.store, header, reader)
  }

  /** Includes what is still to be written. */
  get transcript(): Transcript {
    if (this.unreduced) this.reduced = reduce(this.reduced, this.unreduced)
    this.unreduced = undefined
    return this.reduced
  }

  /** Text opens no ask, so this need not reduce any. */
  get mayHaveAsks(): boolean {
    return Boolean(lastItem(this.reduced)?.asks.length)
  }

  get exchange(): Exchange | undefined {
    return lastItem(this.transcript)
  }

  /** Its last request ended on asks that are still open. */
  get isAwaitingReplies(): boolean {
    return Boolean(this.header.waitsOn) && Boolean(this.exchange?.asks.length)
  }

  get isFlushed(): boolean {
    return !this.isUnsaved && !this.batch.isWaiting
  }

  /** Takes in records that are already in the log. */
  load(records: readonly LogRecord[]): void {
    for (const record of records) {
      if (record.type === 'meta') this.header = { ...this.header, ...record.set }
      if ((record.type === 'key' || record.type === 'prompt') && record.key !== undefined) this.keys.add(record.key)
      if (!isEvent(record)) continue
      this.reduced = reduce(this.transcript, record)
      this.events.push(record)
      this.position++
    }
  }

  /** Takes in what another engine has written. */
  syncFromStore(): Promise<void> {
    return this.files.pull((records) => {
      const { header } = this
      this.load(records)
      if (this.header !== header) this.listeners.onHeaderChange(this.header)
      this.listeners.onWritten(this)
    })
  }

  /** Runs `work` as the log's only writer, with the log up to date. It resolves once all is written. */
  async withLock<Result>(
    work: () => Result | Promise<Result>,
    signal: AbortSignal | null = AbortSignal.timeout(LOCK_MS),
  ): Promise<Result> {
    await this.files.lock(signal ?? undefined).catch(() => Promise.reject(writtenElsewhere()))
    try {
      await this.syncFromStore()
      return await work()
    } finally {
      await this.flush()
      this.files.release()
    }
  }

  update(set: Meta['set']): void {
    this.header = { ...this.header, ...this.services.mask(set) }
    this.listeners.onHeaderChange(this.header)
    this.record({ type: 'meta', set })
  }

  warn(text: string, at = this.services.now()): void {
    this.record({ at, type: 'notice', level: 'warning', text })
  }

  /** Every record passes here, so this is where credentials are masked. */
  record(raw: Loggable): void {
    const record = this.services.mask(raw)
    if ((record.type === 'key' || record.type === 'prompt') && record.key !== undefined) this.keys.add(record.key)
    this.pending.push(isEvent(record) ? this.reduceAndMerge(record) : record)
    this.batch.request()
  }

  /** A merged delta moves behind the frames that it came from. */
  private reduceAndMerge(given: AgentEvent): AgentEvent {
    const isNumbered = given.type === 'prompt' && given.from !== 'steer'
    const event = isNumbered
      ? { ...given, index: this.transcript.size }
      : withoutLargePictures(given, this.position, (id, bytes) => this.files.write(blobPath(this.header.id, id), bytes))
    const joined = this.unreduced && mergeDeltas(this.unreduced, event)
    if (!joined) this.reduced = isSaid(event) ? this.transcript : reduce(this.transcript, event)
    if (isSaid(event)) this.unreduced = joined ?? event
    const index = this.services.keepsEachDelta ? -1 : this.pending.findLastIndex(isEvent)
    const merged = index < 0 ? undefined : mergeDeltas(this.pending[index] as AgentEvent, event)
    if (merged) this.pending.splice(index, 1)
    else this.position++
    return merged ?? event
  }

  /** Resolves when all that was recorded has been written, or has failed to be. */
  flush(): Promise<void> {
    const batch = this.pending
    this.pending = []
    const events = batch.filter(isEvent)
    let position = this.position - events.length
    for (const record of batch) {
      if (record.type === 'frame') this.files.addFrame(position, record)
      else if (isEvent(record)) position++
    }
    return this.files.flush(
      batch.filter(({ type }) => type !== 'frame'),
      (failure) => {
        this.noteOutcome(failure)
        for (const event of events) this.events.push(event)
        this.listeners.onWritten(this)
      },
    )
  }

  /** Resolves once all that was recorded would survive a power cut. */
  async sync(): Promise<void> {
    await this.flush()
    await this.files.sync()
  }

  private noteOutcome(failure?: { error: unknown }): void {
    const [wasUnsaved, at] = [this.isUnsaved, this.events.at(-1)?.at ?? 0]
    this.isUnsaved = failure !== undefined
    clearTimeout(this.retryTimer)
    if (failure) this.retryTimer = setTimeout(() => void this.flush(), RETRY_MS)
    if (failure && !wasUnsaved)
      this.warn(
        `This conversation cannot be saved (${causeOf(failure.error)}). It goes on, and is saved if that becomes possible.`,
        at,
      )
    if (failure || !wasUnsaved) return
    this.warn('It has now been saved, with nothing lost.', at)
    this.listeners.onSavedAgain()
  }
}

import { causeOf } from '../backends/backend'
import type { AgentEvent } from '../transcript/events'
import { lastItem } from '../transcript/list'
import { mergeDeltas } from '../transcript/merge-deltas'
import { EMPTY_TRANSCRIPT, type Exchange, type Transcript } from '../transcript/model'
import { reduce } from '../transcript/reduce'
import type { AuditStore } from './audit/store'
import type { Entries } from './contract'
import { type Header, isEntry, isEvent, type LogRecord, type LogStore, type Meta, withMeta } from './log'
import { LogFile, type LogPosition } from './log-file'
import { mend, needsMending } from './mend'
import { writtenElsewhere } from './refusal'

/** A page that is woken for each token spends more on waking than on drawing. Twenty times a second reads as smooth. */
const BATCH_MS = 48
/** Long enough for another tab to finish a small edit, though not a run. */
const CLAIM_MS = 1000
const RETRY_MS = 2000

export type ConversationHost = {
  store: LogStore
  audit: AuditStore
  keepsEachDelta?: boolean
  mask<Value>(value: Value): Value
  /** New events have been written, and can be fed. */
  written(conversation: Conversation): void
  headerChanged(header: Header): void
  /** Whether another engine holds the log, with work of its own unfinished. */
  awaitsLock(id: string, waits: boolean): void
}

/** One conversation in memory. It batches what is recorded, and writes each batch before the feed may see it. */
export class Conversation {
  header: Header
  /** Includes what is still to be written. */
  transcript: Transcript = EMPTY_TRANSCRIPT
  /** What has been written. A position in it is the feed's cursor, and so survives a restart. */
  readonly events: AgentEvent[] = []
  /** An exchange could not be audited, and is left for the next start. */
  missesAudit = false
  /** Lines were skipped when it was read, so a position from before that may mean another event now. */
  shifted = false
  private readonly host: ConversationHost
  private readonly log: LogFile
  private pending: LogRecord[] = []
  private timer?: ReturnType<typeof setTimeout>
  /** The last write failed. */
  unsaved = false
  private retry?: ReturnType<typeof setTimeout>
  private readonly pins = new Set<object>()
  private mending?: Promise<void>

  constructor(host: ConversationHost, header: Header, stored?: { records: LogRecord[]; position: LogPosition }) {
    this.host = host
    this.header = header
    this.log = new LogFile(host.store, header, stored?.position)
    this.take(stored?.records ?? [])
  }

  get exchange(): Exchange | undefined {
    return lastItem(this.transcript)
  }

  get isBetweenRuns(): boolean {
    return Boolean(this.header.waitsOn) && Boolean(this.exchange?.asks.length)
  }

  /** Nothing holds it, and all of it is stored. */
  get idle(): boolean {
    return this.pins.size === 0 && !this.log.held && !this.mending && !this.unsaved && this.timer === undefined
  }

  hasPrompt(key: string | undefined): boolean {
    return key !== undefined && this.events.some((event) => event.type === 'prompt' && event.key === key)
  }

  /** Keeps it in memory until the function returned is called. */
  pin(): () => void {
    const pin = {}
    this.pins.add(pin)
    return () => void this.pins.delete(pin)
  }

  /** Takes in records that are already in the log. */
  private take(records: readonly LogRecord[]): void {
    this.header = withMeta(this.header, records)
    for (const event of records.filter(isEvent)) {
      this.transcript = reduce(this.transcript, event)
      this.events.push(event)
    }
  }

  private pull(): Promise<void> {
    return this.log.pull((records) => {
      const { header } = this
      this.take(records)
      if (this.header !== header) this.host.headerChanged(this.header)
      this.host.written(this)
    })
  }

  /** Another engine has written to the log. */
  async follow(): Promise<void> {
    await this.pull()
    await this.mend()
  }

  /** Makes this engine the log's only writer, and up to date with it, until the function returned is called. */
  async claim(signal: AbortSignal | null = AbortSignal.timeout(CLAIM_MS)): Promise<() => Promise<void>> {
    await this.log.hold(signal ?? undefined).catch(() => Promise.reject(writtenElsewhere()))
    await this.pull().catch((error: unknown) => {
      this.log.release()
      throw error
    })
    return () => this.flush().then(() => this.log.release())
  }

  async edit(change: () => void): Promise<void> {
    const release = await this.claim()
    try {
      change()
    } finally {
      await release()
    }
  }

  /** Finishes what an engine that has gone left undone. That it has gone shows in its lock coming free. */
  async mend(damaged: readonly number[] = []): Promise<void> {
    this.shifted ||= damaged.length > 0
    if (this.log.held || !needsMending(this, damaged)) return
    this.host.awaitsLock(this.header.id, true)
    this.mending ??= this.claim(null)
      .finally(() => {
        this.mending = undefined
        this.host.awaitsLock(this.header.id, false)
      })
      .then((release) => mend(this, damaged, this.host.audit).finally(release))
    await this.mending
  }

  async entries(position: number): Promise<Entries> {
    const { records, ...range } = await this.log.read(position)
    return { ...range, entries: records.filter(isEntry) }
  }

  /** Everything recorded so far, also if it could not be stored, or only the lines that start with `prefix`. */
  async stored(prefix?: string): Promise<LogRecord[]> {
    await this.flush()
    return (await this.log.read(0, prefix)).records
  }

  update(set: Meta['set']): void {
    // A queued prompt is sent as it was typed, so only the log's copy of it is masked.
    this.header = { ...this.header, ...this.mask(set), ...(set.queue && { queue: set.queue }) }
    this.host.headerChanged(this.header)
    this.record({ type: 'meta', set })
  }

  mask<Value>(value: Value): Value {
    return this.host.mask(value)
  }

  /** Every record passes here, so this is where credentials are masked. */
  record(raw: LogRecord): void {
    const given = raw.type === 'file' ? raw : this.mask(raw)
    const numbered = given.type === 'prompt' && given.from !== 'steer'
    const record = numbered ? { ...given, index: this.transcript.size } : given
    this.pending.push(isEvent(record) ? this.absorb(record) : record)
    // The first of a burst goes at once, along with whatever the same network read brought.
    this.timer ??= setTimeout(() => this.tick())
  }

  /** A merged delta moves behind the frames that it came from. */
  private absorb(event: AgentEvent): AgentEvent {
    this.transcript = reduce(this.transcript, event)
    const index = this.host.keepsEachDelta ? -1 : this.pending.findLastIndex(isEvent)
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
    return this.log.write(batch, (failure) => {
      if (failure && !this.unsaved) {
        const text = `This conversation cannot be saved (${causeOf(failure.error)}). It goes on, and is saved if that becomes possible.`
        this.record({ at: this.events.at(-1)?.at ?? 0, type: 'notice', level: 'warning', text })
      }
      if (!failure && this.unsaved) {
        const text = 'It has now been saved, with nothing lost.'
        this.record({ at: this.events.at(-1)?.at ?? 0, type: 'notice', level: 'warning', text })
        if (this.missesAudit) this.mend().catch(() => {})
      }
      this.unsaved = failure !== undefined
      clearTimeout(this.retry)
      if (failure) this.retry = setTimeout(() => void this.flush(), RETRY_MS)
      for (const record of batch) if (isEvent(record)) this.events.push(record)
      this.host.written(this)
    })
  }
}

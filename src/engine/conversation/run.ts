import { type Backend, BackendError, type Entry, type RejoinInput, type RunInput } from '../../backends/backend'
import { withTimeout } from '../../backends/with-timeout'
import type { AgentEvent, End } from '../../transcript/events'
import { problemOf } from '../api/api-error'
import type { Secrets } from '../redaction/secrets'
import { StreamRedactor } from '../redaction/stream-redactor'
import type { ConversationLog } from './conversation-log'
import { Repeats } from './repeats'
import type { Deliver } from './replies'
import type { StoredHistory } from './stored-history'

const RECONCILE_MS = 2000
const SILENCE_MS = 300

export type RunHost = {
  secrets: readonly Secrets[]
  /** Takes each entry of the backend's, with its secrets masked. */
  recordEntry(entry: Entry): void
  onFirstFrame(): void
  onReconciled(events: readonly AgentEvent[]): void
}

/** One request to the backend. It passes the entries on, and says how the request ended. It logs no `end` itself. */
export class Run {
  readonly backend: Backend
  /** Absent if the backend takes replies only with its next request. */
  readonly deliver?: Deliver
  history?: StoredHistory
  /** The history as it was before a lost request. It becomes `history` once that request is replayed. */
  rewoundHistory?: StoredHistory
  /** The run has been stopped or left, so nothing more of this request reaches the log. */
  isDetached = false
  private repeats?: Repeats
  private readonly log: ConversationLog
  private readonly host: RunHost
  private readonly redactor: StreamRedactor
  private readonly aborter = new AbortController()
  private silenceTimer?: ReturnType<typeof setTimeout>

  constructor(log: ConversationLog, backend: Backend, host: RunHost) {
    this.log = log
    this.backend = backend
    this.host = host
    this.redactor = new StreamRedactor(host.secrets)
    this.deliver = backend.reply && (async (ask, reply) => backend.reply?.(log.header.sessionId, ask, reply))
  }

  /** It never rejects. `prepare` gives the request, and may take a while. */
  async stream(prepare: () => Promise<RunInput | RejoinInput>): Promise<End> {
    try {
      const input = await prepare()
      this.aborter.signal.throwIfAborted()
      return this.redactor.hide(await this.consume(input))
    } catch (error) {
      const raw = error instanceof BackendError ? error.raw : undefined
      return this.redactor.hide({ kind: 'failed', ...problemOf(error), raw })
    }
  }

  private async consume(input: RunInput | RejoinInput): Promise<End> {
    const { redactor, backend } = this
    const { signal } = this.aborter
    let hasFrame = false
    for await (const item of 'seen' in input ? (backend.rejoin?.(input, signal) ?? []) : backend.run(input, signal)) {
      clearTimeout(this.silenceTimer)
      if (item.type === 'frame' && !hasFrame) {
        hasFrame = true
        this.host.onFirstFrame()
      }
      if (this.isDetached) continue
      if (item.type === 'connection' && item.replays) this.history = this.rewoundHistory
      if (item.type !== 'end') this.history?.push(item)
      for (const entry of redactor.redact(item)) {
        // An entry can itself end the run, as the result of a denied call does.
        if (this.isDetached) break
        if (entry.type === 'end') return entry.kind === 'done' ? this.reconcile(entry) : entry
        this.record(entry)
        if (entry.type === 'connection' && entry.replays && 'seen' in input) this.repeats = new Repeats(input.seen)
      }
      if (redactor.isHolding)
        this.silenceTimer = setTimeout(
          () => redactor.releaseHarmless().forEach((entry) => this.record(entry)),
          SILENCE_MS,
        )
    }
    return { kind: 'disconnected' }
  }

  private withoutRepeats(entry: Entry): Entry[] {
    return this.repeats?.filter(entry) ?? [entry]
  }

  private record(entry: Entry): void {
    for (const it of this.withoutRepeats(entry)) this.host.recordEntry(it)
  }

  /** The backend's stored history may correct or complete what it streamed. */
  private async reconcile(end: End): Promise<End> {
    const { log, backend } = this
    const { header, exchange } = log
    void log.flush()
    const events = await withTimeout(
      RECONCILE_MS,
      exchange && backend.reconcile?.(header.sessionId, exchange, this.aborter.signal),
    )
    if (this.isDetached || !events) return end
    for (const event of events) log.record(this.redactor.hide(event))
    this.host.onReconciled(events)
    return end
  }

  /** Logs what was held back. Nothing more of this request reaches the log. */
  detach(): void {
    this.isDetached = true
    clearTimeout(this.silenceTimer)
    for (const entry of this.redactor.release().flatMap((it) => this.withoutRepeats(it))) this.log.record(entry)
  }

  abort(): void {
    this.aborter.abort()
  }
}

import { type Header, type LogRecord, type LogStore, parseLog, parseRecords, toLines, type Unlock } from './log'

/** How a stored log ends. `torn` means without its last newline. */
export type LogPosition = { end: number; torn: boolean }

/** One log in the store. It does one thing at a time, and keeps what it could not write for the next try. */
export class LogFile {
  private readonly store: LogStore
  private readonly id: string
  private end: number
  private unwritten: string
  /** Goes before the next line. */
  private lead: string
  private queue: Promise<unknown> = Promise.resolve()
  private holders = 0
  private unlock?: Unlock

  /** Without a position it is a new log. */
  constructor(store: LogStore, header: Header, position?: LogPosition) {
    this.store = store
    this.id = header.id
    this.end = position?.end ?? 0
    this.unwritten = position ? '' : toLines([header])
    this.lead = position?.torn ? '\n' : ''
  }

  get held(): boolean {
    return this.holders > 0
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work)
    this.queue = result.catch(() => {})
    return result
  }

  /** `done` is called in the order of the writes, with the error if this one failed. */
  write(records: readonly LogRecord[], done: (failure?: { error: unknown }) => void): Promise<void> {
    return this.inTurn(async () => {
      this.unwritten += toLines(records)
      if (this.unwritten === '') return
      try {
        this.end = await this.store.append(this.id, this.lead + this.unwritten)
      } catch (error) {
        return done({ error })
      }
      this.unwritten = ''
      this.lead = ''
      this.unlockIfIdle()
      done()
    })
  }

  /** Hands over what other engines have appended. */
  pull(take: (records: LogRecord[]) => void): Promise<void> {
    return this.inTurn(async () => {
      const added = this.store.sharing && (await this.store.read(this.id, this.end))
      if (!added?.text) return
      this.end = added.end
      take(parseRecords(added.text.split('\n')).records)
    })
  }

  /** While anything is unwritten there is no position to go on from, so each read gives the whole. */
  read(position: number, prefix = ''): Promise<{ from: number; to: number; records: LogRecord[] }> {
    return this.inTurn(async () => {
      const from = this.unwritten === '' && position <= this.end ? position : 0
      const stored = await this.store.read(this.id, from)
      const lines = `${stored?.text ?? ''}\n${this.unwritten}`.split('\n').filter((line) => line.startsWith(prefix))
      return { from, to: this.unwritten === '' ? (stored?.end ?? 0) : 0, records: (await parseLog(lines)).records }
    })
  }

  async hold(signal?: AbortSignal): Promise<void> {
    if (!this.unlock) this.unlock = await this.store.sharing?.lock(this.id, signal)
    this.holders++
  }

  release(): void {
    this.holders--
    this.unlockIfIdle()
  }

  /** A log with unwritten lines stays locked, since another engine's would land in the middle of them. */
  private unlockIfIdle(): void {
    if (this.holders > 0 || this.unwritten !== '') return
    this.unlock?.()
    this.unlock = undefined
  }
}

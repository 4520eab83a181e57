import type { Frame } from '../../backends/backend'
import { LIMITS, MB } from '../../transcript/limits'
import { framesIn, type PlacedFrame, readSegments, SegmentWriter, sealSegment } from './frames'
import { type Header, type LogRecord, toLines } from './log-format'
import { LineWriter } from './log-lines'
import { logPath } from './paths'
import { LogReader } from './read-log'
import { readWholeText, type Store, type Unlock } from './store'

const FRAMES_LEFT_OUT = JSON.stringify({
  type: 'frames_left_out',
  reason: `A run keeps ${LIMITS.framesMB} MB of frames.`,
})

/** Segments are compressed one at a time, because many runs can end at once and each compression needs its own buffers. */
let lastSealing: Promise<unknown> = Promise.resolve()

/** The files of one conversation. It does one thing at a time, and keeps what it could not write for the next try. */
export class ConversationFiles {
  private readonly store: Store
  private readonly id: string
  private readonly reader: LogReader
  private readonly lines = new LineWriter()
  /** What is still to be written: whole files, appends to other files than the log, and the log's lines. */
  private readonly writes = new Map<string, Uint8Array | string>()
  private readonly appends = new Map<string, string>()
  private unwritten = ''
  private readonly unsynced = new Set<string>()
  private segment?: SegmentWriter
  private sealing: Promise<unknown> = Promise.resolve()
  private queue: Promise<unknown> = Promise.resolve()
  private holders = 0
  private unlock?: Unlock

  /** `reader` has read the log to its end. Without one it is a new log. */
  constructor(store: Store, header: Header, reader?: LogReader) {
    this.store = store
    this.id = header.id
    this.reader = reader ?? new LogReader(store, header.id)
    if (!reader) this.unwritten = toLines([header])
  }

  get isLocked(): boolean {
    return this.holders > 0
  }

  private get hasUnwritten(): boolean {
    return this.unwritten !== '' || this.writes.size + this.appends.size > 0
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work)
    this.queue = result.catch(() => {})
    return result
  }

  /** `write`, `append` and `addFrame` only buffer their data. `flush` writes it. */
  write(path: string, data: Uint8Array | string): void {
    this.writes.set(path, data)
  }

  append(path: string, text: string): void {
    this.appends.set(path, (this.appends.get(path) ?? '') + text)
  }

  addFrame(position: number, frame: Frame): void {
    const segment = (this.segment ??= new SegmentWriter(this.id, position))
    if (segment.rawLength >= LIMITS.framesMB * MB) return
    const fits = segment.rawLength + frame.data.length < LIMITS.framesMB * MB
    this.append(
      segment.path,
      segment.add({ position, frame: fits ? frame : { type: 'frame', at: frame.at, data: FRAMES_LEFT_OUT } }),
    )
    if (!fits) segment.rawLength = LIMITS.framesMB * MB
  }

  /** The log is written last, so that no event names a file that is not there. `done` is called in the order of the calls. */
  flush(records: readonly LogRecord[], done: (failure?: { error: unknown }) => void): Promise<void> {
    const text = records.map((record) => this.lines.write(record)).join('')
    return this.inTurn(async () => {
      this.unwritten += text
      if (!this.hasUnwritten) return
      try {
        await this.writeAll()
      } catch (error) {
        return done({ error })
      }
      this.unlockIfIdle()
      done()
    })
  }

  private async writeAll(): Promise<void> {
    const { store, reader, writes, appends } = this
    for (const [path, data] of new Map(writes)) {
      await store.write(path, data)
      this.unsynced.add(path)
      if (writes.get(path) === data) writes.delete(path)
    }
    for (const [path, text] of new Map(appends)) {
      await store.append(path, text)
      if (path !== this.segment?.path) this.unsynced.add(path)
      const added = appends.get(path)?.slice(text.length)
      if (added) appends.set(path, added)
      else appends.delete(path)
    }
    if (this.unwritten === '') return
    reader.end = await store.append(logPath(this.id), (reader.isTorn ? '\n' : '') + this.unwritten, reader.end)
    reader.isTorn = false
    this.unwritten = ''
  }

  /** Call it after the flush of a run's last frame. A segment that cannot be compressed stays as it is. */
  endSegment(): void {
    const { segment } = this
    this.segment = undefined
    if (!segment) return
    const { path } = segment
    const seal = async (): Promise<void> => {
      if (!this.appends.has(path)) await sealSegment(this.store, path, await readWholeText(this.store, path))
    }
    const inLine = (): Promise<unknown> => (lastSealing = lastSealing.then(seal).catch(() => {}))
    this.sealing = Promise.all([this.sealing, this.queue]).then(inLine)
  }

  /** Resolves once what has been written would survive a power cut. */
  async sync(): Promise<void> {
    const paths = [...this.unsynced, logPath(this.id)]
    this.unsynced.clear()
    for (const path of paths) await this.store.sync(path).catch(() => {})
  }

  async settled(): Promise<void> {
    await Promise.all([this.queue, this.sealing])
  }

  /** Hands over what other engines have appended to the log. */
  pull(take: (records: LogRecord[]) => void): Promise<void> {
    return this.inTurn(async () => {
      if (!this.store.sharing) return
      for await (const lines of this.reader.read()) take(lines.flatMap(({ record }) => record ?? []))
    })
  }

  /** `read`, `readText` and `frames` also give the data that is still buffered. */
  async read(path: string): Promise<Uint8Array | undefined> {
    const data = this.writes.get(path)
    return typeof data === 'string' ? new TextEncoder().encode(data) : (data ?? this.store.read(path))
  }

  readText(path: string): Promise<string> {
    return this.inTurn(async () => (await readWholeText(this.store, path)) + (this.appends.get(path) ?? ''))
  }

  async *frames(from: number): AsyncGenerator<Generator<PlacedFrame>> {
    const { segment } = this
    // The segment that is being written may have lines that are not in the store yet.
    const text = segment ? await this.readText(segment.path) : ''
    const start = framesIn(text).next().value?.position ?? Number.POSITIVE_INFINITY
    function* before(frames: Generator<PlacedFrame>): Generator<PlacedFrame> {
      for (const placed of frames) if (placed.position < start) yield placed
    }
    if (from <= start) for await (const frames of readSegments(this.store, this.id, from)) yield before(frames)
    yield framesIn(text)
  }

  async lock(signal?: AbortSignal): Promise<void> {
    if (!this.unlock) this.unlock = await this.store.sharing?.lock(this.id, signal)
    this.holders++
  }

  /** For a caller that already holds the lock, and needs it for longer. */
  keepLock(): void {
    this.holders++
  }

  release(): void {
    this.holders--
    this.unlockIfIdle()
  }

  /** A log with unwritten lines stays locked, since another engine's would land in the middle of them. */
  private unlockIfIdle(): void {
    if (this.holders > 0 || this.hasUnwritten) return
    this.unlock?.()
    this.unlock = undefined
  }
}

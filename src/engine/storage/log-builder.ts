import { fromBase64 } from '../../transcript/base64'
import { MB } from '../../transcript/limits'
import { SegmentWriter, sealSegment } from './frames'
import { isEvent, type LogRecord, toLines } from './log-format'
import { LineWriter } from './log-lines'
import { blobPath, draftLogPath, historyPath, logPath } from './paths'
import { withoutLargePictures } from './pictures'
import type { Store } from './store'

const PIECE_LENGTH = MB
const SEGMENT_LENGTH = 4 * MB

type Segment = { writer: SegmentWriter; text: string; lastPosition: number }

/**
 * Splits a stream of records, as an export or a log of format 1 holds them, into a conversation's files. It keeps every
 * frame, and little in memory. The log takes its place last, so the conversation is there whole or not at all.
 */
export class LogBuilder {
  /** How many events it has been given. */
  position = 0
  private readonly store: Store
  private readonly id: string
  private readonly lines = new LineWriter()
  private text: string
  private history = ''
  private segment?: Segment
  private readonly finished: Segment[] = []
  private readonly blobs = new Map<string, Uint8Array>()
  private readonly written: string[] = []

  private constructor(store: Store, id: string, firstLine: string) {
    this.store = store
    this.id = id
    this.text = `${firstLine}\n`
  }

  static async begin(store: Store, id: string, firstLine: string): Promise<LogBuilder> {
    await store.remove(draftLogPath(id))
    return new LogBuilder(store, id, firstLine)
  }

  /** For a line that cannot be read, which stays as it is. */
  addLine(line: string): void {
    this.text += `${line}\n`
  }

  add(record: LogRecord): void {
    const { position, segment, blobs } = this
    if (record.type === 'file') blobs.set(record.id, fromBase64(record.data))
    else if (record.type === 'history') this.history += toLines([record])
    else if (record.type === 'frame') {
      // A segment is named by its position, so two cannot start at one.
      if (segment && segment.text.length > SEGMENT_LENGTH && position > segment.lastPosition) this.endSegment()
      this.segment ??= { writer: new SegmentWriter(this.id, position), text: '', lastPosition: position }
      this.segment.lastPosition = position
      this.segment.text += this.segment.writer.add({ position, frame: record })
    } else if (isEvent(record)) {
      this.text += this.lines.write(withoutLargePictures(record, this.position++, (id, bytes) => blobs.set(id, bytes)))
      if (record.type === 'end') this.endSegment()
    } else this.text += this.lines.write(record)
  }

  private endSegment(): void {
    if (this.segment) this.finished.push(this.segment)
    this.segment = undefined
  }

  /** Call it between batches of records. It writes what has piled up. */
  async drain(least = PIECE_LENGTH): Promise<void> {
    const { store, id } = this
    for (const [blob, bytes] of this.blobs) {
      await store.write(blobPath(id, blob), bytes)
      this.written.push(blobPath(id, blob))
    }
    this.blobs.clear()
    for (const { writer, text } of this.finished.splice(0)) {
      await sealSegment(store, writer.path, text)
      this.written.push(`${writer.path}.gz`)
    }
    if (this.history) await store.append(historyPath(id), this.history)
    this.history = ''
    if (this.text.length < least) return
    await store.append(draftLogPath(id), this.text)
    this.text = ''
  }

  /** Writes the rest. The log is then a draft, until `commit`. */
  async finish(): Promise<void> {
    this.endSegment()
    await this.drain(1)
  }

  async commit(): Promise<void> {
    const { store, id } = this
    for (const path of [...this.written, historyPath(id), draftLogPath(id)]) await store.sync(path)
    await store.move(draftLogPath(id), logPath(id))
    await store.sync(logPath(id))
  }
}

import { fromBase64, toBase64 } from '../../transcript/base64'
import { readSegments } from './frames'
import { LogBuilder } from './log-builder'
import { FORMAT_VERSION, isEvent, type LogRecord } from './log-format'
import { blobPath, draftLogPath } from './paths'
import { type LogLine, LogReader } from './read-log'
import type { Store } from './store'

/** A running checksum of a sequence of texts (FNV-1a). */
class Checksum {
  private hash = 0x811c9dc5
  private length = 0

  add(text: string): void {
    let { hash } = this
    for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
    this.hash = hash
    this.length += text.length + 1
  }

  toString(): string {
    return `${this.length}:${this.hash}`
  }
}

type Contents = { lines: Checksum; frames: Checksum; files: Map<string, string> }

const newContents = (): Contents => ({ lines: new Checksum(), frames: new Checksum(), files: new Map() })

function checksumOf(text: string): string {
  const sum = new Checksum()
  sum.add(text)
  return String(sum)
}

/** A file whose bytes are not base64 cannot become a blob, so its line stays as it is. */
function readable({ record }: LogLine): LogRecord | undefined {
  try {
    return record?.type === 'file' ? { ...record, data: toBase64(fromBase64(record.data)) } : record
  } catch {
    return undefined
  }
}

async function withPictures(store: Store, id: string, record: LogRecord): Promise<LogRecord> {
  if (record.type !== 'result' || !record.images) return record
  const images = record.images.map(async ({ mediaType, data, id: blob }) => ({
    mediaType,
    data: blob ? toBase64((await store.read(blobPath(id, blob))) ?? new Uint8Array()) : data,
  }))
  return { ...record, images: await Promise.all(images) }
}

/** Reads the copy back, and throws unless it holds all that the original did. */
async function verify(store: Store, id: string, original: Contents): Promise<void> {
  const copy = newContents()
  for await (const lines of new LogReader(store, id, draftLogPath(id)).read()) {
    for (const { text, record } of lines) {
      const whole = record && record.type !== 'file' && (await withPictures(store, id, record))
      copy.lines.add(whole ? JSON.stringify(whole) : text)
    }
  }
  for await (const frames of readSegments(store, id, 0))
    for (const { position, frame } of frames)
      copy.frames.add(`${position} ${frame.at} ${frame.events ?? 0} ${frame.data}`)
  let isSame = String(copy.lines) === String(original.lines) && String(copy.frames) === String(original.frames)
  for (const [blob, sum] of original.files)
    isSame &&= checksumOf(toBase64((await store.read(blobPath(id, blob))) ?? new Uint8Array())) === sum
  if (!isSame) throw new Error('its copy in the new format differs from it')
}

/** Format 1 kept a conversation's frames and attachments in its log. */
export function isOfFormat1(firstLine: string, lines: readonly LogLine[] = []): boolean {
  return /"version":\s*1\b/.test(firstLine) || lines.some(({ record }) => record?.type === 'frame')
}

/**
 * Rewrites a log of format 1. Every event keeps its position, and no answer is judged anew. The original is replaced only
 * once the copy has been read back and synced, so after a crash the migration simply starts again.
 */
export async function migrate(store: Store, id: string): Promise<void> {
  const reader = new LogReader(store, id)
  const original = newContents()
  const begin = (): Promise<LogBuilder> =>
    LogBuilder.begin(store, id, (reader.firstLine ?? '').replace(/("version":\s*)1\b/, `$1${FORMAT_VERSION}`))
  let builder: LogBuilder | undefined
  for await (const lines of reader.read()) {
    builder ??= await begin()
    for (const line of lines) {
      const record = readable(line)
      if (record?.type === 'frame')
        original.frames.add(`${builder.position} ${record.at} ${record.events ?? 0} ${record.data}`)
      else if (record?.type === 'file') original.files.set(record.id, checksumOf(record.data))
      else
        original.lines.add(
          record ? JSON.stringify(isEvent(record) ? await withPictures(store, id, record) : record) : line.text,
        )
      if (record) builder.add(record)
      else builder.addLine(line.text)
    }
    await builder.drain()
  }
  builder ??= await begin()
  await builder.finish()
  await verify(store, id, original)
  await builder.commit()
}

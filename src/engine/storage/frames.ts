import type { Frame } from '../../backends/backend'
import { framesFolder } from './paths'
import { linesIn, type Store } from './store'

/*
 * The raw frames of each run are one segment, named by the position of its first frame. A frame mostly repeats the one
 * before it, so a line holds only what differs: [positions since, milliseconds since, events, length of the same start,
 * length of the same end, the text between], and then the event's name and id if it has any. A finished segment is also gzipped.
 */

/** `position` counts the events in the log before this frame. */
export type PlacedFrame = { position: number; frame: Frame }

type Line = [
  positions: number,
  ms: number,
  events: number,
  start: number,
  end: number,
  middle: string,
  event?: string,
  id?: string,
]

const NO_FRAME: PlacedFrame = { position: 0, frame: { type: 'frame', at: 0, data: '' } }
const STRIDE = 512

/** How many characters are the same at the start, or with `fromEnd` at the end. */
function sameLength(one: string, other: string, most: number, fromEnd: boolean): number {
  const stride = (text: string, at: number): string =>
    fromEnd ? text.slice(text.length - at - STRIDE, text.length - at) : text.slice(at, at + STRIDE)
  let length = 0
  while (length + STRIDE <= most && stride(one, length) === stride(other, length)) length += STRIDE
  const [step, inOne, inOther] = fromEnd ? [-1, one.length - 1, other.length - 1] : [1, 0, 0]
  while (length < most && one.charCodeAt(inOne + step * length) === other.charCodeAt(inOther + step * length)) length++
  return length
}

/** Turns the frames of one segment into its lines. */
export class SegmentWriter {
  readonly path: string
  /** The size of its frames as they came. */
  rawLength = 0
  private last = NO_FRAME

  constructor(id: string, position: number) {
    this.path = `${framesFolder(id)}/${position}.jsonl`
  }

  /** Gives the frame's line. */
  add(placed: PlacedFrame): string {
    const [{ position, frame }, { position: before, frame: last }] = [placed, this.last]
    const most = Math.min(frame.data.length, last.data.length)
    const start = sameLength(frame.data, last.data, most, false)
    const end = sameLength(frame.data, last.data, most - start, true)
    const middle = frame.data.slice(start, frame.data.length - end)
    const named: [] | [string, string] = frame.event || frame.id ? [frame.event ?? '', frame.id ?? ''] : []
    const line = `${JSON.stringify([position - before, frame.at - last.at, frame.events ?? 0, start, end, middle, ...named] satisfies Line)}\n`
    this.last = placed
    this.rawLength += frame.data.length
    return line
  }
}

async function through(data: Uint8Array | string, stream: CompressionStream | DecompressionStream): Promise<Response> {
  return new Response(new Response(data as BodyInit).body?.pipeThrough(stream))
}

async function gzip(text: string): Promise<Uint8Array> {
  return new Uint8Array(await (await through(text, new CompressionStream('gzip'))).arrayBuffer())
}

/** Stores a finished segment in its compressed form, in place of any that was appended line by line. */
export async function sealSegment(store: Store, path: string, text: string): Promise<void> {
  await store.write(`${path}.gz`, await (store.gzip?.(text) ?? gzip(text)))
  await store.remove(path)
}

/** The positions at which a conversation's segments start, in order. */
export async function segmentStarts(store: Store, id: string): Promise<number[]> {
  const names = (await store.list(framesFolder(id))).flatMap(
    ({ name }) => /^(\d+)\.jsonl(\.gz)?$/.exec(name)?.[1] ?? [],
  )
  return [...new Set(names.map(Number))].sort((a, b) => a - b)
}

/** The plain form is read first, since it is removed only after the compressed one is there. */
async function segmentText(store: Store, path: string): Promise<string> {
  const plain = await store.read(path)
  if (plain) return new TextDecoder().decode(plain)
  const compressed = await store.read(`${path}.gz`)
  return compressed ? (await through(compressed, new DecompressionStream('gzip'))).text().catch(() => '') : ''
}

/** A line depends on the one before it, so the frames end at a damaged line. */
export function* framesIn(text: string): Generator<PlacedFrame> {
  let { position, frame } = NO_FRAME
  for (const line of linesIn(text)) {
    let parsed: Line
    try {
      parsed = JSON.parse(line) as Line
    } catch {
      return
    }
    const [positions, ms, events, start, end, middle, event, id] = parsed
    const data = frame.data.slice(0, start) + middle + frame.data.slice(frame.data.length - end)
    position += positions
    frame = {
      type: 'frame',
      at: frame.at + ms,
      ...(event && { event }),
      ...(id && { id }),
      data,
      events: events || undefined,
    }
    yield { position, frame }
  }
}

/** A conversation's frames from a position on, a segment at a time. */
export async function* readSegments(store: Store, id: string, from: number): AsyncGenerator<Generator<PlacedFrame>> {
  const starts = await segmentStarts(store, id)
  const first = Math.max(
    0,
    starts.findLastIndex((start) => start < from),
  )
  for (const start of starts.slice(first)) yield framesIn(await segmentText(store, new SegmentWriter(id, start).path))
}

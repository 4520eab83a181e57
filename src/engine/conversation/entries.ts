import type { Entry } from '../../backends/backend'
import { MB } from '../../transcript/limits'
import type { Entries } from '../api/contract'
import type { ConversationLog } from './conversation-log'

/** A cursor is a position in the events times this, plus the number of frames already read at that position. */
const FRAMES_PER_POSITION = 2 ** 20
const PAGE_LENGTH = 4 * MB

/** `position` counts the events before this entry. */
export type PlacedEntry = { position: number; entry: Entry }

/** A conversation's frames and events in the order in which they came, from a position on, a run at a time. */
export async function* readEntries(log: ConversationLog, from = 0): AsyncGenerator<PlacedEntry[]> {
  await log.flush()
  const { events } = log
  const end = events.length
  let next = from
  function eventsUpTo(position: number): PlacedEntry[] {
    const start = next
    next = Math.max(next, position)
    return events.slice(start, next).map((entry, at) => ({ position: start + at, entry }))
  }
  for await (const frames of log.files.frames(from)) {
    let batch: PlacedEntry[] = []
    let length = 0
    for (const { position, frame } of frames) {
      if (position < from || position > end) continue
      for (const event of eventsUpTo(position)) batch.push(event)
      batch.push({ position: next, entry: frame })
      length += frame.data.length
      if (length < PAGE_LENGTH) continue
      yield batch
      ;[batch, length] = [[], 0]
    }
    yield batch
  }
  yield eventsUpTo(end)
}

/** One page of entries. A cursor past the end starts again. */
export async function pageOfEntries(log: ConversationLog, cursor: number): Promise<Entries> {
  const from = cursor < (log.position + 1) * FRAMES_PER_POSITION ? cursor : 0
  const start = Math.floor(from / FRAMES_PER_POSITION)
  const entries: Entry[] = []
  let [to, length] = [start * FRAMES_PER_POSITION, 0]
  for await (const batch of readEntries(log, start)) {
    for (const { position, entry } of batch) {
      if (length > PAGE_LENGTH) return { from, to, entries, more: true }
      to = entry.type === 'frame' ? to + 1 : (position + 1) * FRAMES_PER_POSITION
      if (to <= from) continue
      entries.push(entry)
      length += entry.type === 'frame' ? entry.data.length : 0
    }
  }
  return { from, to: Math.max(from, to), entries }
}

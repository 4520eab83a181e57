import type { Tail } from '../api/contract'
import { isEvent } from './log-format'
import { LineReader } from './log-lines'
import { logPath, SAFE_ID } from './paths'
import type { Store } from './store'

const WINDOWS = [2 ** 18, 2 ** 22]
/** Enough to fill a screen. */
const EXCHANGES = 6

function tailIn(text: string): Tail | undefined {
  // The first line is cut, and the last may be still being written.
  const lines = text.split('\n').slice(1, -1)
  const starts = lines.flatMap((line, at) => (/^\{"at":\d+,"type":"prompt".*"index":\d+/.test(line) ? at : []))
  const reader = new LineReader()
  const records = lines.slice(starts.slice(-EXCHANGES)[0] ?? lines.length).flatMap((line) => reader.read(line) ?? [])
  const [first] = records
  return first?.type === 'prompt' && first.index !== undefined
    ? { skipped: first.index, events: records.filter(isEvent) }
    : undefined
}

/** The end of a long log, read without the rest, to be shown while the rest loads. Nothing if it cannot be had cheaply. */
export async function readTail(store: Store, id: string): Promise<Tail | undefined> {
  try {
    for (const bytes of SAFE_ID.test(id) ? WINDOWS : []) {
      const text = await store.tail?.(logPath(id), bytes)
      const tail = text === undefined ? undefined : tailIn(text)
      if (tail || text === undefined) return tail
    }
  } catch {
    // Reading the whole log reports what is wrong with it.
  }
  return undefined
}

import type { AgentEvent } from '../transcript/events'
import { SAFE_ID } from './header'
import { isEvent, type LogStore, parseRecord } from './log'

const WINDOWS = [2 ** 18, 2 ** 22]
/** Enough to fill a screen. */
const EXCHANGES = 6

/** Whole exchanges, after the `skipped` ones before them. */
export type Tail = { skipped: number; events: AgentEvent[] }

function tailIn(text: string): Tail | undefined {
  const events: AgentEvent[] = []
  const starts: { skipped: number; count: number }[] = []
  // The first line is cut, and the last may be still being written.
  for (const line of text.split('\n').slice(1, -1).reverse()) {
    const record = line.startsWith('{"type":"frame"') ? undefined : parseRecord(line)
    if (record && isEvent(record)) events.push(record)
    if (record?.type === 'prompt' && record.index !== undefined)
      starts.push({ skipped: record.index, count: events.length })
    if (starts.length === EXCHANGES) break
  }
  const first = starts.at(-1)
  return first && { skipped: first.skipped, events: events.slice(0, first.count).reverse() }
}

/** The end of a long log, read without the rest, to be shown while the rest loads. Nothing if it cannot be had cheaply. */
export async function readTail(store: LogStore, id: string): Promise<Tail | undefined> {
  try {
    for (const bytes of SAFE_ID.test(id) ? WINDOWS : []) {
      const text = await store.tail?.(id, bytes)
      const tail = text === undefined ? undefined : tailIn(text)
      if (tail || text === undefined) return tail
    }
  } catch {
    // Reading the whole log reports what is wrong with it.
  }
  return undefined
}

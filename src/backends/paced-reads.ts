import { BATCH_MS } from '../transcript/batch-timer'

/** A read that takes longer than this has waited for the network. */
const WAITED_MS = 0.3

type Read<Chunk> = () => Promise<ReadableStreamReadResult<Chunk>>

/**
 * A browser runs a task for each packet that a read waits for. So once tokens trickle in, they are left to gather until the
 * next batch is due. A hidden tab's timers are slow, so it reads at once. The launcher paces its sockets itself.
 */
export function pacedReads<Chunk>(reader: ReadableStreamDefaultReader<Chunk>): Read<Chunk> {
  const page = (globalThis as { document?: { hidden: boolean } }).document
  if (!page) return () => reader.read()
  let batchAt = Number.NEGATIVE_INFINITY
  let hasWaited = false
  return async () => {
    const rest = batchAt + BATCH_MS - performance.now()
    if (hasWaited && rest > 0 && !page.hidden) await new Promise((resolve) => setTimeout(resolve, rest))
    const from = performance.now()
    if (hasWaited) batchAt = from
    const result = await reader.read()
    hasWaited = performance.now() - from > WAITED_MS
    return result
  }
}

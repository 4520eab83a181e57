import { causeOf } from '../../backends/backend'
import { readFile } from '../../engine/files/read-file'
import { LIMITS, MB } from '../../transcript/limits'
import type { PayloadContext } from '../../transcript/stop-payload'
import { Tape } from '../player/tape'

/** Each slice is read in a task of its own, and is small enough to leave the page responsive. */
const SLICE_BYTES = 256 * 1024
const ITEMS_A_TASK = 10_000
const KEPT_FAULTS = 20

/** `faults` holds the first few, and `faultCount` counts them all. */
export type Replay = { tape: Tape; context: PayloadContext; faults: string[]; faultCount: number }

/** Several files are one conversation, in the order of their names. `onProgress` gets the share read, from 0 to 1. */
export async function readReplay(
  files: readonly File[],
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Replay> {
  const replay: Replay = { tape: new Tape(), context: { cwd: '' }, faults: [], faultCount: 0 }
  const total = files.reduce((sum, { size }) => sum + size, 0)
  let done = 0
  const report = (fault: string): void => {
    if (replay.faultCount++ < KEPT_FAULTS) replay.faults.push(fault)
  }

  if (total > LIMITS.replayMB * MB) {
    report(
      `That is ${Math.ceil(total / MB)} MB, and a replay takes ${LIMITS.replayMB} MB at most. "upshot read" takes a stream of any length.`,
    )
    return replay
  }

  async function* slices(file: File): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < file.size && !signal.aborted; start += SLICE_BYTES) {
      const bytes = new Uint8Array(await file.slice(start, start + SLICE_BYTES).arrayBuffer())
      yield bytes
      done += bytes.length
      onProgress(done / total)
    }
  }

  for (const file of files.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))) {
    try {
      for await (const items of readFile(slices(file))) {
        for (const [index, item] of items.entries()) {
          // A stored session gives all its events at once.
          if (index % ITEMS_A_TASK === ITEMS_A_TASK - 1) await new Promise((resolve) => setTimeout(resolve))
          if (item.type === 'fault') report(`${file.name}, line ${item.line}: ${item.message}.`)
          else if (item.type === 'context') replay.context = { cwd: item.cwd ?? '', sessionId: item.sessionId }
          else replay.tape.push(item)
        }
      }
    } catch (error) {
      report(`${file.name} cannot be read: ${causeOf(error)}`)
    }
  }
  return replay
}

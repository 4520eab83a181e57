import { itemAt, type Sequence } from '../parse/sequence'
import type { Language } from './languages'
import type { ColouredLine } from './messages'
import { releaseFence, requestColours } from './worker-client'

type Listener = (lines: ColouredLine[]) => void

/** The colours of one code block, piece by piece. */
export interface Colouring {
  follow: (pieces: Sequence<string>) => void
  /** Sends the worker the code that it lacks, up to the end of this piece. Reports the piece's lines until it is cancelled. */
  watch: (piece: number, listener: Listener) => () => void
  release: () => void
  /** Whether the previous piece is being watched, which means that this piece is near the view too. */
  follows: (piece: number) => boolean
}

/** A little longer than the time between two deltas. */
const WAIT_FOR_DELTA_MS = 70
/** A worker that has just loaded a grammar answers its whole backlog at once, which is too much to draw in one frame. */
const PIECES_AT_ONCE = 3

let fences = 0

export function createColouring(language: Language): Colouring {
  const fence = fences++
  const listeners = new Map<number, Listener>()
  let pieces: Sequence<string> = []
  let progress: { sent: string; lines: ColouredLine[] }[] = []

  /**
   * Pieces whose colours have not been reported. While the block grows, they are reported with its next delta, in the
   * same frame.
   */
  const fresh = new Set<number>()
  let growing: ReturnType<typeof setTimeout> | undefined
  let resting: ReturnType<typeof setTimeout> | undefined

  /** The latest pieces come first, because the reader of a growing block looks at its end. */
  function report(): void {
    for (const piece of [...fresh].slice(-PIECES_AT_ONCE)) {
      fresh.delete(piece)
      listeners.get(piece)?.(progress[piece]?.lines ?? [])
    }
    clearTimeout(resting)
    resting = fresh.size > 0 ? setTimeout(report, WAIT_FOR_DELTA_MS) : undefined
  }

  function send(piece: number): void {
    const source = itemAt(pieces, piece) ?? ''
    const known = progress[piece]
    const entry = known && source.startsWith(known.sent) ? known : { sent: '', lines: [] }
    progress[piece] = entry
    const code = source.slice(entry.sent.length, source.lastIndexOf('\n') + 1)
    if (!code) return
    requestColours({ fence, language, piece, continues: entry.sent !== '', code }, (lines) => {
      entry.lines = [...entry.lines, ...lines]
      fresh.add(piece)
      if (growing === undefined && resting === undefined) report()
    })
    entry.sent += code
  }

  return {
    follow(latest) {
      clearTimeout(growing)
      if (pieces.length > 0)
        growing = setTimeout(() => {
          growing = undefined
          report()
        }, WAIT_FOR_DELTA_MS)
      pieces = latest
      report()
    },
    watch(piece, listener) {
      for (let at = Math.max(0, Math.min(piece, progress.length - 1)); at <= piece; at++) send(at)
      const lines = progress[piece]?.lines
      if (lines?.length) listener(lines)
      listeners.set(piece, listener)
      return () => listeners.delete(piece)
    },
    follows: (piece) => growing !== undefined && listeners.has(piece - 1),
    release() {
      if (progress.length > 0) releaseFence(fence)
      progress = []
    },
  }
}

import { itemAt, type Sequence } from '../parse/sequence'
import type { Language } from './languages'
import type { ColouredLine } from './messages'
import { drawSoon } from './pace'
import { releaseFence, requestColours } from './worker-client'

type Listener = (lines: ColouredLine[]) => void

/** The colours of one code block, piece by piece. */
export interface Colouring {
  /** The block was still being written when it was first drawn. */
  isGrowing: boolean
  follow: (pieces: Sequence<string>) => void
  /** Sends the worker the code that it lacks, up to the end of this piece. */
  prepare: (piece: number) => void
  /** Prepares the piece, and reports its lines until it is cancelled. */
  watch: (piece: number, listener: Listener) => () => void
  linesOf: (piece: number) => ColouredLine[]
  release: () => void
}

const NO_LINES: ColouredLine[] = []
let fences = 0

export function createColouring(language: Language, isGrowing = false): Colouring {
  const fence = fences++
  const listeners = new Map<number, Listener>()
  let pieces: Sequence<string> = []
  let progress: { sent: string; lines: ColouredLine[]; report: () => void }[] = []
  const linesOf = (piece: number): ColouredLine[] => progress[piece]?.lines ?? NO_LINES

  function send(piece: number): void {
    const source = itemAt(pieces, piece) ?? ''
    const known = progress[piece]
    const report = (): void => listeners.get(piece)?.(linesOf(piece))
    const entry = known && source.startsWith(known.sent) ? known : { sent: '', lines: NO_LINES, report }
    progress[piece] = entry
    const code = source.slice(entry.sent.length, source.lastIndexOf('\n') + 1)
    if (!code) return
    requestColours({ fence, language, piece, continues: entry.sent !== '', code }, (lines) => {
      entry.lines = [...entry.lines, ...lines]
      if (listeners.has(piece)) drawSoon(entry.report)
    })
    entry.sent += code
  }

  function prepare(piece: number): void {
    for (let at = Math.max(0, Math.min(piece, progress.length - 1)); at <= piece; at++) send(at)
  }

  return {
    isGrowing,
    follow(latest) {
      pieces = latest
    },
    prepare,
    watch(piece, listener) {
      prepare(piece)
      listeners.set(piece, listener)
      if (linesOf(piece).length > 0) listener(linesOf(piece))
      return () => listeners.delete(piece)
    },
    linesOf,
    release() {
      if (progress.length > 0) releaseFence(fence)
      progress = []
    },
  }
}

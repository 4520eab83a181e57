import { itemAt, type Sequence } from '../parse/sequence'
import type { Language } from './languages'
import type { ColouredLine } from './messages'
import { releaseFence, requestColours } from './worker-client'

type Listener = (lines: ColouredLine[]) => void

/** The colours of one code block, piece by piece. */
export interface Colouring {
  follow: (pieces: Sequence<string>) => void
  /** Sends what the worker lacks up to the end of this piece, and reports the piece's lines until it is cancelled. */
  watch: (piece: number, listener: Listener) => () => void
  release: () => void
}

let fences = 0

export function createColouring(language: Language): Colouring {
  const fence = fences++
  const listeners = new Map<number, Listener>()
  let pieces: Sequence<string> = []
  let progress: { sent: string; lines: ColouredLine[] }[] = []

  function send(piece: number): void {
    const source = itemAt(pieces, piece) ?? ''
    const known = progress[piece]
    const entry = known && source.startsWith(known.sent) ? known : { sent: '', lines: [] }
    progress[piece] = entry
    const code = source.slice(entry.sent.length, source.lastIndexOf('\n') + 1)
    if (!code) return
    requestColours({ fence, language, piece, continues: entry.sent !== '', code }, (lines) => {
      entry.lines = [...entry.lines, ...lines]
      if (progress[piece] === entry) listeners.get(piece)?.(entry.lines)
    })
    entry.sent += code
  }

  return {
    follow(latest) {
      pieces = latest
    },
    watch(piece, listener) {
      for (let at = Math.max(0, Math.min(piece, progress.length - 1)); at <= piece; at++) send(at)
      const lines = progress[piece]?.lines
      if (lines?.length) listener(lines)
      listeners.set(piece, listener)
      return () => listeners.delete(piece)
    },
    release() {
      if (progress.length > 0) releaseFence(fence)
      progress = []
    },
  }
}

import { fingerprint, inlineTokens } from './inline-tokens'
import { push, type Sequence } from './sequence'

/** A long text in pieces that are parsed one by one. The cuts depend only on the text, not on how it arrived. */
export interface Pieces {
  done: Sequence<string>
  rest: string
  /** Later text may pair up with syntax before a cut. */
  rough: boolean
}

interface Cut {
  at: number
  rough: boolean
}

export const NO_PIECES: Pieces = { done: [], rest: '', rough: false }

const PROSE_PIECE = 1024
const PROSE_TRIES = 6
const PROSE_STEP = 80
const CODE_LINES = 32
const CODE_PIECE = 8192

export function growProse(pieces: Pieces, more: string): Pieces {
  return grow(pieces, more, cutProse)
}

export function growCode(pieces: Pieces, more: string): Pieces {
  return grow(pieces, more, cutCode)
}

export function allPieces({ done, rest }: Pieces): Sequence<string> {
  return rest ? push(done, rest) : done
}

export function wholeText({ done, rest }: Pieces): string {
  return done.flat(2).join('') + rest
}

function grow(pieces: Pieces, more: string, findCut: (text: string) => Cut | undefined): Pieces {
  let { done, rough } = pieces
  let rest = pieces.rest + more
  for (let cut = findCut(rest); cut; cut = findCut(rest)) {
    done = push(done, rest.slice(0, cut.at))
    rest = rest.slice(cut.at)
    rough ||= cut.rough
  }
  return { done, rest, rough }
}

function cutCode(text: string): Cut | undefined {
  let at = 0
  for (let line = 0; line < CODE_LINES; line++) {
    const next = text.slice(0, CODE_PIECE).indexOf('\n', at) + 1
    if (next === 0) return text.length > CODE_PIECE ? { at: at || boundary(text, CODE_PIECE), rough: false } : undefined
    at = next
  }
  return { at, rough: false }
}

function cutProse(text: string): Cut | undefined {
  if (text.length < 2 * PROSE_PIECE) return undefined
  const view = text.slice(0, 2 * PROSE_PIECE)
  let whole: string | undefined
  for (let attempt = 0; attempt < PROSE_TRIES; attempt++) {
    const from = PROSE_PIECE + attempt * PROSE_STEP
    const space = view.slice(from, from + PROSE_STEP).search(/[^\s\\][ \n]\S/)
    const at = space < 0 ? boundary(view, from) : from + space + 2
    const head = view.slice(0, at)
    if (space >= 0 && !hasLooseSyntax(head)) return { at, rough: false }
    whole ??= fingerprint([view])
    if (whole === fingerprint([head, view.slice(at)])) return { at, rough: true }
  }
  return { at: boundary(view, PROSE_PIECE), rough: true }
}

function hasLooseSyntax(source: string): boolean {
  return inlineTokens(source).some(
    (token) => token.type !== 'code_inline' && token.type !== 'maths' && /[*_~`[$]/.test(token.content),
  )
}

function boundary(text: string, at: number): number {
  return /[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at - 1 : at
}

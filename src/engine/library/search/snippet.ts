import { foldText } from '../../../transcript/fold-text'
import { isUnspaced, matchesStarts } from './words'

const BEFORE = 40
const LENGTH = 190
const LETTER = /[\p{L}\p{N}]/u
const SPANS_PER_WORD = 50

type Span = { from: number; to: number; word: string }

function spansOf(folded: string, word: string): Span[] {
  const joins = (at: number): boolean => LETTER.test(folded.charAt(at)) && !isUnspaced(folded.charAt(at))
  const spans: Span[] = []
  let from = folded.indexOf(word)
  for (; from >= 0 && spans.length < SPANS_PER_WORD; from = folded.indexOf(word, from + 1)) {
    const to = from + word.length
    if (isUnspaced(word) || (!joins(from - 1) && (matchesStarts(word) || !joins(to)))) spans.push({ from, to, word })
  }
  return spans
}

/** The stretch of `written` that holds the most of `words`, and the longest run of them in it. */
export function snippetOf(written: string, words: readonly string[]): { snippet: string[]; find: string } {
  const text = written.normalize()
  const folded = foldText(text)
  const spans = [...new Set(words)].flatMap((word) => spansOf(folded, word)).sort((a, b) => a.from - b.from)
  const within = (from: number, to: number): Span[] => spans.filter((span) => span.from >= from && span.to <= to)
  const variety = spans.map(({ from }) => new Set(within(from, from + LENGTH / 2).map(({ word }) => word)).size)
  const first = spans[variety.indexOf(Math.max(...variety))]?.from ?? 0
  const rough = Math.max(0, first - BEFORE)
  const start = rough && rough + text.slice(rough, first).indexOf(' ') + 1
  const end = start + LENGTH

  const runs: { from: number; to: number }[] = []
  for (const { from, to } of within(start, end)) {
    const last = runs.at(-1)
    if (last && from <= last.to + 1) last.to = Math.max(last.to, to)
    else runs.push({ from, to })
  }
  const cuts = [start, ...runs.flatMap(({ from, to }) => [from, to]), end]
  const snippet = cuts.slice(1).map((to, at) => text.slice(cuts[at], to))
  const [find = ''] = snippet.filter((_, at) => at % 2 === 1).sort((a, b) => b.length - a.length)
  if (start > 0) snippet[0] = `…${snippet[0]}`
  if (end < text.length) snippet.push(`${snippet.pop()}…`)
  return { snippet, find }
}

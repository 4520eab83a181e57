import { foldText } from '../../transcript/fold-text'
import { type Match, spanOf } from './matches'

/** Controls repeat or describe the content, and are not counted as it. */
const CHROME = 'button, .sr-only, [aria-hidden=true], .md-place'
const BLOCK = 'p, li, td, th, h1, h2, h3, h4, h5, h6, pre, div'
const MOST_RANGES = 2000
const CONTEXT = 60
const ENOUGH_CONTEXT = 4

type Found = { range: Range; before: string; after: string }

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '')
const around = (text: string, from: number, to: number): Omit<Found, 'range'> => ({
  before: lettersOf(text.slice(Math.max(0, from - CONTEXT), from)),
  after: lettersOf(text.slice(to, to + CONTEXT)),
})

/** The matches in what is drawn, also those that run across elements. */
export function findIn(roots: Iterable<Element>, pattern: RegExp, keeps = (_parent: Element) => true): Found[] {
  const pieces: { node: Node; start: number }[] = []
  let text = ''
  let block: Element | null = null
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const parent = node.parentElement as Element
      if (parent.closest(CHROME) || !keeps(parent)) continue
      const own = parent.closest(BLOCK)
      if (own !== block || node.previousSibling?.nodeName === 'BR') text += '\n'
      block = own
      pieces.push({ node, start: text.length })
      text += node.nodeValue
    }
  }
  text = foldText(text)
  let at = 0
  function point(offset: number, isEnd: boolean): [Node, number] {
    while ((pieces[at + 1]?.start ?? Number.POSITIVE_INFINITY) <= offset - Number(isEnd)) at++
    const { node, start } = pieces[at] as (typeof pieces)[number]
    return [node, Math.max(0, Math.min(offset - start, node.nodeValue?.length ?? 0))]
  }
  const found: Found[] = []
  for (const { index, 0: hit } of text.matchAll(pattern)) {
    const range = document.createRange()
    range.setStart(...point(index, false))
    range.setEnd(...point(index + hit.length, true))
    if (found.push({ range, ...around(text, index, index + hit.length) }) === MOST_RANGES) break
  }
  return found
}

function agreement(a: Omit<Found, 'range'>, b: Omit<Found, 'range'>): number {
  let [back, on] = [0, 0]
  while (back < a.before.length && a.before.at(-1 - back) === b.before.at(-1 - back)) back++
  while (on < a.after.length && a.after[on] === b.after[on]) on++
  return back + on
}

/** The element that draws a match's passage. */
export function elementOfPassage(slot: Element, { passage: { part, call } }: Match): Element[] {
  const row = call === undefined ? null : slot.querySelector(`[data-call="${call}"]`)
  return row ? [row] : [...slot.querySelectorAll(`[data-part="${part}"]`)]
}

/** A view may add, reorder or cut text. If it shows a different number of matches, the surrounding words identify the match. */
export function locate(slot: Element, match: Match, pattern: RegExp): Range | undefined {
  const home = elementOfPassage(slot, match)
  const isRow = home[0]?.matches('[data-call]')
  const found = findIn(home, pattern, (parent) => !isRow || parent.closest('[data-call]') === home[0])
  const isShared = match.passage.part === 'activity' && !isRow
  if (found.length === match.count && !isShared) return found[match.nth]?.range
  const wanted = around(match.passage.folded, ...spanOf(match, pattern))
  const scores = found.map((it) => agreement(wanted, it))
  const best = Math.max(...scores, Math.min(ENOUGH_CONTEXT, wanted.before.length + wanted.after.length))
  const alike = found.filter((_, at) => scores[at] === best)
  return alike[match.nth % alike.length]?.range
}

import type { StateBlock, StateInline } from 'markdown-it'
import { lineAt } from './built-in-rule'

const SPAN =
  /\$\$([^$`]{1,1000})\$\$|\\\[([^`]{1,1000}?)\\\]|\\\(([^`]{1,1000}?)\\\)|(?<![\w$])\$(?![\s$])((?:\\.|[^$`\\\n]){1,400})\$(?![\w${(])/y
/** Matches the text between two prices or shell variables: it ends at a separator, or goes from an amount into words. */
const NOT_MATHS =
  /[\s/:;,(["~=<>–—]$|(?<![\^_])[-+*_]$|^\d[^\\^_=]*(?:\s\(?[a-zA-Z]{2}|[\u2e80-\uffff])[^\\^_=]*$|^[A-Z_]{4,}\W/

/** docs/markdown.md has the rules that keep prices from being read as maths. */
export function mathsAt(text: string, at: number): { source: string; tex: string; display: boolean } | undefined {
  SPAN.lastIndex = at
  const [source, dollars, brackets, round, single] = SPAN.exec(text) ?? []
  if (!source || (single && NOT_MATHS.test(single))) return undefined
  // `\[1\]` is how Markdown escapes a bracket, and `$$ or $$$` rates a restaurant.
  if (
    (brackets && !/^\s|[\\^=]/.test(brackets)) ||
    (dollars && /^\W*(?:[a-z]{2,}\W+)*$/i.test(dollars) && !/[\\^=]/.test(dollars))
  )
    return undefined
  return { source, tex: dollars ?? brackets ?? round ?? single ?? '', display: !(round ?? single) }
}

export function mathsSpan(state: StateInline, silent: boolean): boolean {
  const maths = mathsAt(state.src, state.pos)
  if (!maths || state.pos + maths.source.length > state.posMax) return false
  if (!silent)
    Object.assign(state.push('maths', '', 0), {
      content: maths.tex,
      markup: maths.source,
      info: maths.display ? 'display' : '',
    })
  state.pos += maths.source.length
  return true
}

/** `$$` or `\[` alone on a line opens a fence, so that a line like `- x` inside it starts no list. A blank line ends it, as in TeX. */
export function mathsBlock(state: StateBlock, start: number, limit: number, silent: boolean): boolean {
  const textOf = (line: number): string => lineAt(state, line).trimEnd()
  const indentOf = (line: number): number => (state.sCount[line] ?? 0) - state.blkIndent
  const opener = textOf(start)
  if ((opener !== '$$' && opener !== '\\[') || indentOf(start) > 3) return false
  if (silent) return true
  const closer = opener === '$$' ? opener : '\\]'
  let end = start + 1
  let closed = false
  while (!closed && end < limit && textOf(end) && indentOf(end) >= 0) closed = textOf(end++).endsWith(closer)
  const lines = state.getLines(start + 1, end, state.sCount[start] ?? 0, true)
  const content = closed ? lines.trimEnd().slice(0, -2) : lines
  Object.assign(state.push('fence', '', 0), {
    info: 'math',
    markup: opener,
    map: [start, end],
    meta: { closed },
    content,
  })
  state.line = end
  return true
}

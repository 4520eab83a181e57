import type { StateBlock } from 'markdown-it'
import { builtInRule, lineAt } from './built-in-rule'
import { mathsAt } from './maths'

const table = builtInRule('table')

/** The block parser has replaced every NUL, so one can stand for a bar that separates no cells. */
const HIDDEN_BAR = '\0'
const SPAN_START = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|\\.|\$/g
const DELIMITER_ROW = /^[|:-][|:\-\s]+$/

/** The result has the line's length. */
function hideBarsInSpans(line: string): string {
  let [hidden, from] = ['', 0]
  SPAN_START.lastIndex = 0
  for (let match = SPAN_START.exec(line); match; match = SPAN_START.exec(line)) {
    const span = match[1] ? match[0] : mathsAt(line, match.index)?.source
    if (!span) continue
    // In TeX, `\|` is a double bar, which comes in pairs. Anywhere else it is an escaped bar.
    const hasNorms = !match[1] && span.split('\\|').length % 2 === 1
    hidden += line.slice(from, match.index) + span.replace(hasNorms ? /\|/g : /(?<!\\)\|/g, HIDDEN_BAR)
    from = SPAN_START.lastIndex = match.index + span.length
  }
  return hidden + line.slice(from)
}

function split(line: string): string[] {
  return line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
}

/** Cells beyond the header's stay in the last column, where GFM would drop them. */
function cellsOf(line: string, columns: number): string[] {
  const [careful, plain] = [split(hideBarsInSpans(line)), split(line)]
  const cells = careful.length < columns && plain.length === columns ? plain : careful
  return [...cells.slice(0, columns - 1), cells.slice(columns - 1).join('|')].map((cell) =>
    cell.replaceAll('\\|', '|').replaceAll(HIDDEN_BAR, '|').trim(),
  )
}

function withHeaderBarsHidden(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  if (start + 2 > end || !DELIMITER_ROW.test(lineAt(state, start + 1))) return false
  const [{ src }, header, to = 0] = [state, lineAt(state, start), state.eMarks[start]]
  state.src = src.slice(0, to - header.length) + hideBarsInSpans(header) + src.slice(to)
  const isTable = table(state, start, end, silent)
  state.src = src
  return isTable
}

/** GFM's table rule, except that a bar inside code or maths separates no cells. */
export function tableKeepingBars(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  const first = state.tokens.length
  if (!table(state, start, end, silent) && !withHeaderBarsHidden(state, start, end, silent)) return false
  const tokens = state.tokens.slice(first)
  const columns = tokens.filter(({ type }) => type === 'th_open').length
  let cells: string[] = []
  for (const token of tokens) {
    if (token.type === 'tr_open') cells = cellsOf(lineAt(state, token.map?.[0] ?? 0), columns)
    if (token.type === 'inline') token.content = cells.shift() ?? ''
  }
  return true
}

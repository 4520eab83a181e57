import type { Token } from 'markdown-it'
import { parser, type References } from './parser'

export interface Cell {
  source: string
  align: string
}

export type ProseTag = 'p' | 'h1' | 'h2' | 'h3' | 'h4' | 'h5' | 'h6'

/** A block as one parse saw it, with its inline syntax unread. `end` is the line after its last. */
export type Draft = { end: number } & (
  | { kind: 'quote'; children: Draft[] }
  | { kind: 'list'; start: number | undefined; children: Draft[] }
  | { kind: 'item'; marker: string; width: number; checked: boolean | undefined; children: Draft[] }
  | { kind: 'prose'; tag: ProseTag; source: string }
  | { kind: 'code'; info: string; source: string; opener: string | undefined; indented: boolean; closed: boolean }
  | { kind: 'table'; head: Cell[]; rows: Cell[][] }
  | { kind: 'definition'; source: string }
  | { kind: 'rule' }
)

export interface Parse {
  drafts: Draft[]
  references: References
  lines: string[]
}

export const TASK = /^\[([ xX])\][ \t]+(?=\S)/

/** A link definition on one line, without the markers of the quote or list that holds it. */
export const definitionIn = (lines: readonly string[]): string => lines.join(' ').replace(/^[^[]*/, '')

export function parseDrafts(raw: string): Parse {
  const source = raw.replace(/\r\n?/g, '\n').replaceAll('\0', '\uFFFD')
  const lines = source.split('\n')
  const tokens: Token[] = []
  const references: References = {}
  const indents = new Map<number, number>()
  parser.block.parse(source, parser, { references, indents }, tokens)
  let at = 0

  function inside<T>(read: (token: Token) => T): T[] {
    const results: T[] = []
    for (let token = tokens[at++]; token && token.nesting >= 0; token = tokens[at++]) results.push(read(token))
    return results
  }

  const inlineSource = (): string => inside((token) => token.content).join('')
  const cell = (token: Token): Cell => ({
    align: String(token.attrGet('style') ?? '').replace('text-align:', ''),
    source: inlineSource(),
  })

  function draft(token: Token): Draft {
    const [start, end] = token.map ?? [0, 0]
    switch (token.type) {
      case 'blockquote_open': {
        const children = inside(draft)
        // The parser's own end can take in the blank lines that closed the quote.
        return { kind: 'quote', end: children.at(-1)?.end ?? start + 1, children }
      }
      case 'bullet_list_open':
        return { kind: 'list', end, start: undefined, children: inside(draft) }
      case 'ordered_list_open':
        return { kind: 'list', end, start: Number(token.attrGet('start') ?? 1), children: inside(draft) }
      case 'list_item_open': {
        const text = tokens[at]?.markup.startsWith('#') ? undefined : tokens[at + 1]
        const task = text?.type === 'inline' ? TASK.exec(text.content) : null
        if (text && task) text.content = text.content.slice(task[0].length)
        const checked = task ? task[1] !== ' ' : undefined
        const width = Number(token.meta?.width ?? 0)
        return { kind: 'item', end, marker: token.info + token.markup, width, checked, children: inside(draft) }
      }
      case 'paragraph_open':
      case 'heading_open':
        return { kind: 'prose', end, tag: token.tag as ProseTag, source: inlineSource() }
      case 'fence': {
        const held = token.content.split('\n').length - Number(/(^|\n)$/.test(token.content))
        const closed = token.meta ? token.meta.closed === true : held < end - start - 1
        const opener = closed ? undefined : ' '.repeat(indents.get(start) ?? 0) + token.markup
        const info = parser.utils.unescapeAll(token.info).trim()
        return { kind: 'code', end, info, source: token.content, opener, indented: false, closed }
      }
      case 'code_block': {
        // The parser ends the last line even when the text has not.
        const code = end === lines.length ? token.content.slice(0, -1) : token.content
        return { kind: 'code', end, info: '', source: code, opener: undefined, indented: true, closed: false }
      }
      case 'table_open': {
        const [head = [], ...rows] = inside(() => inside(() => inside(cell))).flat()
        return { kind: 'table', end, head, rows }
      }
      case 'hr':
        return { kind: 'rule', end }
      default:
        return { kind: 'definition', end, source: definitionIn(lines.slice(start, end)) }
    }
  }

  return { drafts: inside(draft), references, lines }
}

/** The last block, its last child, and so on down. */
export function lastDescendants(drafts: Draft[]): Draft[] {
  const last = drafts.at(-1)
  if (!last) return []
  return 'children' in last ? [last, ...lastDescendants(last.children)] : [last]
}

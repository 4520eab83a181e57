import { noteKeyOf } from '../markdown/parse/footnotes'
import { parser, type References } from '../markdown/parse/parser'
import { codeLinesOf } from './code-lines'

/** A code span or an escape, which is skipped; a label that opens a definition; a footnote's mark; or a link. */
const BRACKETS =
  /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|\\.|(?<=^[\s>]*)\[([^[\]]+)\](?=:)|\[(\^[^[\]]+)\]|\[([^[\]]+)\](?!\()(?:\[(?!\^)([^[\]]*)\])?/g

const keyOf = (label: string): string =>
  label.startsWith('^') ? noteKeyOf(label.slice(1)) : parser.utils.normalizeReference(label)

/**
 * Each answer numbers its sources and footnotes from 1, but in one file the first definition of a label wins. So a label
 * that is already `taken` gets a suffix. This adds the text's own labels to `taken`.
 */
export function withDistinctLabels(markdown: string, taken: Map<string, number>): string {
  const references: References = {}
  const tokens = parser.parse(markdown, { references })
  const counts = new Map(Object.keys(references).map((key) => [key, (taken.get(key) ?? 0) + 1]))
  for (const [key, count] of counts) taken.set(key, count)
  function renamed(label: string): string | undefined {
    const count = counts.get(keyOf(label)) ?? 1
    return count > 1 ? `[${label}-use-${count}]` : undefined
  }
  function rewrite(found: string, _: string, defined?: string, mark?: string, text?: string, label?: string): string {
    const alone = defined ?? mark
    if (alone) return renamed(alone) ?? found
    const target = text && renamed(label || text)
    return target ? `[${text}]${target}` : found
  }
  const isCode = codeLinesOf(tokens)
  const lines = markdown.split('\n')
  return lines.map((line, at) => (isCode.has(at) ? line : line.replace(BRACKETS, rewrite))).join('\n')
}

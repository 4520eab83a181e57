import type { Token } from 'markdown-it'

/** The indexes of the lines that lie in a code block, which an export must leave as they are. */
export function codeLinesOf(tokens: readonly Token[]): Set<number> {
  const lines = new Set<number>()
  for (const { type, map } of tokens)
    if (map && (type === 'fence' || type === 'code_block')) for (let at = map[0]; at < map[1]; at++) lines.add(at)
  return lines
}

import type { Draft } from './drafts'

const DELIMITERS: Record<string, string> = { left: ':-', center: ':-:', right: '-:' }

/**
 * A few lines that put the parser in the state that `lines` left it in: the same quotes and items open,
 * around a stand-in for the same kind of block. Parsing goes on from them, and the real lines are never read again.
 */
export function leadOf(spine: Draft[], lines: string[]): string {
  const leaf = spine.at(-1)
  if (!leaf) return ''
  let lead = ''
  let margin = ''
  for (const draft of spine) {
    if (draft.kind === 'quote') margin += '> '
    if (draft.kind !== 'item') continue
    // One to four spaces may follow a marker. Any further width was indentation before it.
    const marker = draft.marker.padStart(draft.width - 4).padEnd(draft.width)
    lead += `${margin}${marker}#\n`
    margin += ' '.repeat(draft.width)
  }
  for (const line of standIn(leaf, lines[leaf.end - 1] ?? '')) lead += `${margin}${line}\n`
  const blanks = lines.slice(leaf.end).join('\n')
  const inCode = leaf.kind === 'code' && leaf.indented
  return lead + (inCode ? blanks : blanks.replace(/^(.*\n)\1+/gm, '$1'))
}

function standIn(leaf: Draft, lastLine: string): string[] {
  if (leaf.kind === 'quote') return ['']
  // Spaces at the end of a line become a break if the paragraph goes on.
  if (leaf.kind === 'prose' && leaf.tag === 'p') return [`x${/(?<![ \t])[ \t]*$/.exec(lastLine)?.[0] ?? ''}`]
  if (leaf.kind === 'code') return [leaf.indented ? '    x' : (leaf.opener ?? '#')]
  if (leaf.kind !== 'table') return ['#']
  return [`|${'x|'.repeat(leaf.head.length)}`, `|${leaf.head.map((cell) => DELIMITERS[cell.align] ?? '-').join('|')}|`]
}

import { type Block, extend, join, updateLeaf } from './blocks'
import { closeOpenSyntax } from './close-open-syntax'
import { lastDescendants, parseDrafts } from './drafts'
import type { References } from './parser'
import { type Sequence, updateLast } from './sequence'
import { lastLineStart, NOTHING_SETTLED, settle, withReferences } from './settle'
import { withhold } from './withhold'

export interface Reading {
  blocks: Sequence<Block>
  references: References
}

const LONG_LINE = 512
const LONG_BACKLOG = 4096

/** Reads successive versions of a text, and does only the new work when one extends the one before. */
export function createReader(): (text: string, streaming: boolean) => Reading {
  let seen = ''
  let settled = NOTHING_SETTLED
  let shown: Sequence<Block> = []
  /** Set once the last line is long enough for its kind of block to be certain. The rest of that line skips the block parser. */
  let longLine: Sequence<Block> | undefined

  function finish(text: string): Reading {
    const from = settled.provisional ? NOTHING_SETTLED : settled
    const { drafts, references } = parseDrafts(from.lead + text.slice(from.offset))
    return { blocks: join(from.blocks, drafts), references: withReferences(from.references, references) }
  }

  function advance(text: string): Sequence<Block> {
    settled = settle(settled, text)
    longLine = undefined
    const unsettled = text.slice(settled.offset)
    const isLong = unsettled.trimEnd().length - lastLineStart(unsettled) > LONG_LINE
    const visible = isLong ? unsettled.trimEnd() : withhold(unsettled, settled.within)
    const { drafts, lines } = parseDrafts(settled.lead + visible)
    const blocks = join(settled.blocks, drafts)
    const leaf = lastDescendants(drafts).at(-1)
    if (isLong && leaf?.kind !== 'table') {
      longLine = updateLeaf(blocks, (block) => extend(block, unsettled.slice(visible.length)))
      return updateLeaf(longLine, (block) => closeLeaf(block, ''))
    }
    const lastLine = lines.at(-1) ?? ''
    if (!leaf || leaf.end < lines.length - (lastLine ? 0 : 1)) return blocks
    // Only a paragraph continues past the end of a line.
    if (!lastLine)
      return updateLeaf(blocks, (block) => ('tag' in block && block.tag === 'p' ? closeLeaf(block, ' ') : block))
    const ended = /\s$/.test(lastLine) || (leaf.kind === 'table' && lastLine.endsWith('|'))
    return updateLeaf(blocks, (block) => closeLeaf(block, ended ? ' ' : ''))
  }

  return (text, streaming) => {
    // Comparing a slice is a memory comparison in V8, where `startsWith` walks character by character.
    const before = text.slice(0, seen.length)
    if (before !== seen || !streaming) longLine = undefined
    if (before !== seen) {
      seen = ''
      settled = NOTHING_SETTLED
    }
    if (!streaming) {
      seen = text.slice(0, settled.offset)
      return finish(text)
    }
    const delta = text.slice(seen.length)
    const backlog = seen.length - settled.offset
    const endsLine = /[\r\n]/.test(delta)
    if (longLine && !endsLine) {
      longLine = updateLeaf(longLine, (block) => extend(block, delta))
      shown = updateLeaf(longLine, (block) => closeLeaf(block, ''))
    } else if (!longLine && backlog > LONG_BACKLOG && delta.length < backlog / 32) {
      // Text that can be neither settled nor extended is parsed less often as it grows, which keeps the total work
      // linear.
      return { blocks: shown, references: settled.references }
    } else shown = advance(text)
    seen = text
    return { blocks: shown, references: settled.references }
  }
}

/** `after` is the white space that the block parser trimmed, which tells a finished word from a growing one. */
function closeLeaf(leaf: Block, after: string): Block {
  if (leaf.kind === 'prose')
    return { ...leaf, growing: true, text: { ...leaf.text, rest: closeOpenSyntax(leaf.text.rest + after) } }
  if (leaf.kind !== 'table') return leaf
  const rows = updateLast(leaf.rows, (row) => {
    const last = row.findLast((cell) => cell.source)
    return row.map((cell) => (cell === last ? { ...cell, source: closeOpenSyntax(cell.source + after) } : cell))
  })
  return { ...leaf, rows }
}

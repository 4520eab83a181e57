import { type Block, extend, join, updateLeaf } from './blocks'
import { parseDrafts, spineOf } from './drafts'
import { mend } from './mend'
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
  /** Set while the last line is long enough to have shown its kind: the rest of it skips the block parser. */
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
    const leaf = spineOf(drafts).at(-1)
    if (isLong && leaf?.kind !== 'table') {
      longLine = updateLeaf(blocks, (block) => extend(block, unsettled.slice(visible.length)))
      return updateLeaf(longLine, (block) => mendLeaf(block, ''))
    }
    const lastLine = lines.at(-1) ?? ''
    if (!leaf || leaf.end < lines.length - (lastLine ? 0 : 1)) return blocks
    // A paragraph alone goes on past the end of a line.
    if (!lastLine)
      return updateLeaf(blocks, (block) => ('tag' in block && block.tag === 'p' ? mendLeaf(block, ' ') : block))
    const ended = /\s$/.test(lastLine) || (leaf.kind === 'table' && lastLine.endsWith('|'))
    return updateLeaf(blocks, (block) => mendLeaf(block, ended ? ' ' : ''))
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
      shown = updateLeaf(longLine, (block) => mendLeaf(block, ''))
    } else if (!longLine && backlog > LONG_BACKLOG && delta.length < backlog / 32) {
      // What can be neither settled nor extended is read less often as it grows, which keeps the total linear.
      return { blocks: shown, references: settled.references }
    } else shown = advance(text)
    seen = text
    return { blocks: shown, references: settled.references }
  }
}

/** `after` is the white space that the block parser trimmed, which tells a finished word from a growing one. */
function mendLeaf(leaf: Block, after: string): Block {
  if (leaf.kind === 'prose')
    return { ...leaf, growing: true, text: { ...leaf.text, rest: mend(leaf.text.rest + after) } }
  if (leaf.kind !== 'table') return leaf
  const rows = updateLast(leaf.rows, (row) => {
    const last = row.findLast((cell) => cell.source)
    return row.map((cell) => (cell === last ? { ...cell, source: mend(cell.source + after) } : cell))
  })
  return { ...leaf, rows }
}

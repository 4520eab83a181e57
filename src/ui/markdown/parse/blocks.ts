import type { Cell, Draft, ProseTag } from './drafts'
import { growCode, growProse, NO_PIECES, type Pieces, wholeText } from './pieces'
import { pushAll, type Sequence, updateLast } from './sequence'

export type Block =
  | { kind: 'quote'; children: Sequence<Block> }
  | { kind: 'list'; start: number | undefined; children: Sequence<Block> }
  | { kind: 'item'; checked: boolean | undefined; children: Sequence<Block> }
  | { kind: 'prose'; tag: ProseTag; text: Pieces; growing: boolean }
  | { kind: 'code'; info: string; text: Pieces; closed: boolean }
  | { kind: 'table'; head: Cell[]; rows: Sequence<Cell[]> }
  | { kind: 'definition'; source: string }
  | { kind: 'rule' }

/**
 * `drafts` come from a parse that began with the lead of `blocks` (see `lead.ts`), so the first draft continues the
 * last block.
 */
export function join(blocks: Sequence<Block>, drafts: Draft[]): Sequence<Block> {
  const [first, ...others] = drafts
  if (!first || blocks.length === 0) return pushAll(blocks, drafts.map(create))
  const continued = updateLast(blocks, (block) => resume(block, first))
  return pushAll(continued, others.map(create))
}

export function updateLeaf(blocks: Sequence<Block>, update: (leaf: Block) => Block): Sequence<Block> {
  return updateLast(blocks, (block) =>
    'children' in block ? { ...block, children: updateLeaf(block.children, update) } : update(block),
  )
}

export function extend(leaf: Block, more: string): Block {
  if (!more) return leaf
  if (leaf.kind === 'prose') return { ...leaf, text: growProse(leaf.text, more) }
  return leaf.kind === 'code' ? { ...leaf, text: growCode(leaf.text, more) } : leaf
}

export function plainText(block: Block): string {
  if ('children' in block) return block.children.flat(2).map(plainText).join('\n')
  if (block.kind !== 'table') return 'text' in block ? wholeText(block.text) : ''
  return [block.head, ...block.rows.flat(2)].map((row) => row.map((cell) => cell.source).join(' | ')).join('\n')
}

function create(draft: Draft): Block {
  switch (draft.kind) {
    case 'quote':
      return { kind: 'quote', children: join([], draft.children) }
    case 'list':
      return { kind: 'list', start: draft.start, children: join([], draft.children) }
    case 'item':
      return { kind: 'item', checked: draft.checked, children: join([], draft.children) }
    case 'prose':
      return { kind: 'prose', tag: draft.tag, text: growProse(NO_PIECES, draft.source), growing: false }
    case 'code':
      return { kind: 'code', info: draft.info, text: growCode(NO_PIECES, draft.source), closed: draft.closed }
    case 'table':
      return { kind: 'table', head: draft.head, rows: pushAll([], draft.rows) }
    case 'definition':
      return { kind: 'definition', source: draft.source }
    case 'rule':
      return { kind: 'rule' }
  }
}

/** The slices drop the lead's placeholders: a heading in each item, and an `x` in a paragraph or indented code. */
function resume(block: Block, draft: Draft): Block {
  if ('children' in block && 'children' in draft) {
    const children = join(block.children, draft.children.slice(draft.kind === 'item' ? 1 : 0))
    return children === block.children ? block : { ...block, children }
  }
  if (block.kind === 'prose' && block.tag === 'p' && draft.kind === 'prose') {
    return extend(draft.tag === 'p' ? block : { ...block, tag: draft.tag }, draft.source.slice(1))
  }
  if (block.kind === 'code' && draft.kind === 'code') {
    return extend(draft.closed ? { ...block, closed: true } : block, draft.source.slice(draft.indented ? 2 : 0))
  }
  if (block.kind === 'table' && draft.kind === 'table' && draft.rows.length > 0) {
    return { ...block, rows: pushAll(block.rows, draft.rows) }
  }
  return block
}

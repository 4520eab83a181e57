import { memo, type ReactNode } from 'react'
import { Definition } from './definition'
import { type Direction, directionOf } from './direction'
import { Fallback } from './fallback'
import { Fence } from './fence'
import { type Drawing, grouped } from './grouped'
import { type Block, plainText } from './parse/blocks'
import { itemAt } from './parse/sequence'
import { Prose } from './prose'
import { Table } from './table'

interface Props {
  block: Block
  /** Set on outermost blocks only: `auto` ignores text inside a descendant that has a `dir` of its own. */
  dir?: 'auto'
}

const LONG_LIST_CHUNKS = 16

const BlockView = memo(function BlockView({ block, dir: fallback }: Props): ReactNode {
  const dir = directionOf(block) ?? fallback
  if ('children' in block) return draw(block, dir)
  return <Fallback text={() => plainText(block)}>{draw(block, dir)}</Fallback>
})

/** A page of blocks may be skipped only after it has been drawn whole, so that the browser knows its height. */
function markOnceDrawn(page: HTMLElement | null): void {
  requestAnimationFrame(() => requestAnimationFrame(() => page?.toggleAttribute('data-drawn', true)))
}

export const OUTER_BLOCKS: Drawing<Block> = {
  item: (block, index) => <BlockView key={index} block={block} dir="auto" />,
  chunk: (blocks, index) => (index === 0 ? blocks : <div className="md-chunk">{blocks}</div>),
  page: (chunks) => (
    <div ref={markOnceDrawn} className="md-page">
      {chunks}
    </div>
  ),
}

const INNER_BLOCKS: Drawing<Block> = {
  chunk: OUTER_BLOCKS.chunk,
  item: (block, index) => <BlockView key={index} block={block} />,
}

// A list should contain only items, so only a very long list gets wrapper boxes for cheaper layout.
const ITEMS: Drawing<Block> = {
  ...INNER_BLOCKS,
  chunk: (items, index) =>
    index < LONG_LIST_CHUNKS ? (
      items
    ) : (
      <div role="none" className="md-chunk">
        {items}
      </div>
    ),
}

function draw(block: Block, dir: Direction | undefined): ReactNode {
  switch (block.kind) {
    case 'quote':
      return <blockquote dir={dir}>{grouped(block.children, INNER_BLOCKS)}</blockquote>
    case 'list': {
      const Tag = block.start === undefined ? 'ul' : 'ol'
      // The usual indent would clip wider numbers.
      const isWide = block.start !== undefined && itemAt(block.children, Math.max(0, 100 - block.start)) !== undefined
      return (
        <Tag
          dir={dir}
          className={isWide ? 'md-hundreds' : undefined}
          start={block.start === 1 ? undefined : block.start}
        >
          {grouped(block.children, ITEMS)}
        </Tag>
      )
    }
    case 'item':
      return (
        <li
          className={
            block.checked !== undefined ? 'md-task' : itemAt(block.children, 1)?.kind === 'code' ? 'md-step' : undefined
          }
        >
          {block.checked !== undefined && (
            <input type="checkbox" checked={block.checked} disabled aria-label={block.checked ? 'Done' : 'To do'} />
          )}
          {grouped(block.children, INNER_BLOCKS)}
        </li>
      )
    case 'prose':
      return <Prose block={block} dir={dir} />
    case 'code':
      return <Fence block={block} />
    case 'table':
      return <Table block={block} dir={dir} />
    case 'rule':
      return <hr />
    case 'definition':
      return <Definition source={block.source} />
  }
}

import { memo, type ReactElement, useLayoutEffect, useRef } from 'react'
import type { Direction } from './direction'
import { type Drawing, grouped } from './grouped'
import { Inline } from './inline'
import type { Block } from './parse/blocks'
import type { Cell } from './parse/drafts'
import { itemAt } from './parse/sequence'

const LONG_TABLE = 96

const Row = memo(function Row({ cells, head }: { cells: Cell[]; head?: boolean }): ReactElement {
  const Tag = head ? 'th' : 'td'
  return (
    <tr>
      {cells.map(({ source, align }, index) => (
        <Tag key={index} data-align={align || undefined}>
          <Inline source={source} inCell />
        </Tag>
      ))}
    </tr>
  )
})

const ROWS: Drawing<Cell[]> = {
  item: (cells, index) => <Row key={index} cells={cells} />,
  chunk: (rows, index) => <tbody key={index}>{rows}</tbody>,
}

export function Table({ block, dir }: { block: Block & { kind: 'table' }; dir: Direction | undefined }): ReactElement {
  const table = useRef<HTMLTableElement>(null)
  const isLong = itemAt(block.rows, LONG_TABLE) !== undefined
  const columns = block.head.length
  useLayoutEffect(() => (isLong && table.current ? fixColumns(table.current, columns) : undefined), [isLong, columns])
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
    <div className="md-table" dir={dir} role="group" aria-label="Table" tabIndex={0}>
      <table ref={table}>
        <thead>
          <Row cells={block.head} head />
        </thead>
        {grouped(block.rows, ROWS)}
      </table>
    </div>
  )
}

/** Table layout measures every row whenever one changes. With the columns fixed, each row is laid out alone. */
function fixColumns(table: HTMLTableElement, columns: number): () => void {
  const cells = [...table.querySelectorAll('th')].slice(0, columns)
  const widths = cells.map((cell) => Math.ceil(cell.getBoundingClientRect().width) || 96)
  table.style.setProperty('--columns', widths.map((width) => `minmax(0, ${width}fr)`).join(' '))
  table.style.setProperty('--width', `${widths.reduce((sum, width) => sum + width - 1, 0)}px`)
  table.setAttribute('data-fixed', '')
  return () => table.removeAttribute('data-fixed')
}

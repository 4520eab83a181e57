import { memo, type ReactElement, type ReactNode } from 'react'
import type { Call } from '../../transcript/model'
import type { TailRow } from '../../transcript/view'
import { firstWords, plainWords } from '../format'
import { CallLine } from './call-line'

const Words = memo(function Words({ text, italic }: { text: string; italic?: boolean }) {
  return (
    <p dir="auto" className={`truncate py-0.75 text-left ${italic ? 'italic' : ''}`}>
      {text}
    </p>
  )
})

function contentOf(row: TailRow, onOpen: (call: Call) => void): ReactNode {
  if (row.kind === 'note')
    return <Words text={row.note.kind === 'compaction' ? 'Compacted the context' : firstWords(row.note.text)} />
  if (row.kind !== 'call') return <Words text={plainWords(row.turn[row.kind])} italic={row.kind === 'reasoning'} />
  return (
    <button type="button" className="step-row" onClick={() => onOpen(row.call)}>
      <CallLine call={row.call} />
    </button>
  )
}

function indented(content: ReactNode, depth: number): ReactNode {
  return depth === 0 ? content : <div className="steps">{indented(content, depth - 1)}</div>
}

export function Tail({ rows, onOpen }: { rows: readonly TailRow[]; onOpen: (call: Call) => void }): ReactElement {
  return (
    <div className="steps">
      {rows.map((row) => (
        <div key={row.key}>{indented(contentOf(row, onOpen), Math.min(row.depth, 4))}</div>
      ))}
    </div>
  )
}

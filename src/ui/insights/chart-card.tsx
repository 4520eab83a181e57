import { type ReactElement, type ReactNode, useState } from 'react'
import { FiguresTable, type Table } from './figures-table'

type Props = { title: string; note: string; table: Table; wide?: boolean; children: ReactNode }

export function ChartCard({ title, note, table, wide, children }: Props): ReactElement {
  const [showsTable, setShowsTable] = useState(false)
  const action = showsTable ? 'Show chart' : 'Show table'
  return (
    <section aria-label={title} className={`panel flex flex-col gap-3 p-4 ${wide ? 'col-span-full' : ''}`}>
      <div className="flex items-start justify-between gap-3">
        <div>
          <h2 className="font-semibold">{title}</h2>
          <p className="text-xs text-soft">{note}</p>
        </div>
        <button
          type="button"
          aria-label={`${action}: ${title}`}
          className="text-button shrink-0"
          onClick={() => setShowsTable(!showsTable)}
        >
          {action}
        </button>
      </div>
      {showsTable ? <FiguresTable label={`${title}, as a table`} table={table} /> : children}
    </section>
  )
}

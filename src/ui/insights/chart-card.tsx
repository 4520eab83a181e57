import { type ReactElement, type ReactNode, useState } from 'react'
import { ScrollBox } from '../scroll-box'

/** A row's first cell names it. */
type Table = { head: string[]; rows: string[][] }

type Props = { title: string; note: string; table: Table; wide?: boolean; children: ReactNode }

function Figures({ title, table: { head, rows } }: Pick<Props, 'title' | 'table'>): ReactElement {
  return (
    <ScrollBox label={`${title}, as a table`} className="max-h-72">
      <table className="w-full text-end text-small whitespace-nowrap tabular-nums">
        <thead className="sticky top-0 bg-card text-xs text-soft">
          <tr>
            {head.map((name) => (
              <th key={name} scope="col" className="py-1.5 ps-4 font-medium first:ps-0 first:text-start">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells]) => (
            <tr key={name} className="border-t border-line">
              <th scope="row" className="py-1.5 text-start font-normal">
                {name}
              </th>
              {cells.map((cell, index) => (
                <td key={head[index + 1]} className="ps-4">
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollBox>
  )
}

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
      {showsTable ? <Figures title={title} table={table} /> : children}
    </section>
  )
}

import type { ReactElement } from 'react'
import { ScrollBox } from '../scroll-box'

/** A row's first cell names it. */
export type Table = { head: string[]; rows: string[][] }

/** With `onPick`, each row's name is a button. */
type Props = { label: string; table: Table; onPick?: (name: string) => void }

export function FiguresTable({ label, table: { head, rows }, onPick }: Props): ReactElement {
  return (
    <ScrollBox label={label} className="max-h-72">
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
          {rows.map(([name = '', ...cells]) => (
            <tr key={name} className="border-t border-line">
              <th scope="row" className="py-1.5 text-start font-normal">
                {onPick ? (
                  <button type="button" className="text-button" onClick={() => onPick(name)}>
                    {name}
                  </button>
                ) : (
                  name
                )}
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

import type { ReactElement, ReactNode } from 'react'
import type { Spend } from '../../transcript/model'
import { ScrollBox } from '../scroll-box'
import { compact, priceOf } from './figures'

export type SpendRow = { key: string | number; label: ReactNode; spend: Spend }

function Row({ label, spend }: Omit<SpendRow, 'key'>): ReactElement {
  return (
    <tr className="align-baseline *:py-1">
      <th scope="row" className="truncate pe-2 text-start [font-weight:inherit]">
        {label}
      </th>
      <td>{spend.input ? compact(spend.input) : '–'}</td>
      <td>{spend.output ? compact(spend.output) : '–'}</td>
      <td className={spend.cost ? '' : 'text-soft'}>{priceOf(spend)}</td>
    </tr>
  )
}

export function SpendTable({ by, rows, total }: { by: string; rows: SpendRow[]; total?: Spend }): ReactElement {
  return (
    <ScrollBox label={`By ${by.toLowerCase()}`} className="max-h-60">
      <table className="w-full table-fixed text-end text-small tabular-nums">
        <thead className="sticky top-0 bg-page text-xs text-soft">
          <tr className="*:pb-1 *:font-medium">
            <th className="text-start">{by}</th>
            <th className="w-13 text-end">In</th>
            <th className="w-13 text-end">Out</th>
            <th className="w-18 text-end">Cost</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, label, spend }) => (
            <Row key={key} label={label} spend={spend} />
          ))}
        </tbody>
        {total && (
          <tfoot className="border-t border-line font-medium">
            <Row label="Total" spend={total} />
          </tfoot>
        )}
      </table>
    </ScrollBox>
  )
}

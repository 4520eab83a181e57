import { type ReactElement, use } from 'react'
import { Link } from 'wouter'
import type { ExchangeRow } from '../../engine/api/audit-contract'
import { firstWords, formatBackend } from '../format'
import { TeamContext } from '../team-context'
import { compact, dollars, duration, sumOfKnown } from './figures'
import { ENDINGS, SeriesName } from './series'

const WHEN = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' })
const FIGURE = 'w-22 text-end @max-2xl:hidden'

function addressOf(exchangeId: string): string {
  const [, conversation = exchangeId, number = '1'] = /^(.*):(\d+)$/.exec(exchangeId) ?? []
  return `/c/${encodeURIComponent(conversation)}?exchange=${number}`
}

function Row({ row }: { row: ExchangeRow }): ReactElement {
  const colleague = row.person === use(TeamContext)?.me.email ? undefined : row.person
  const where = [WHEN.format(row.time), colleague, row.agent, formatBackend(row.backend)].filter(Boolean).join(' · ')
  const tokens = sumOfKnown(row.inputTokens, row.outputTokens)
  const figures = [
    row.durationMs !== undefined && duration(row.durationMs),
    tokens !== undefined && `${compact(tokens)} tokens`,
    row.cost === undefined ? 'cost unknown' : dollars(row.cost, row.isCostPartial),
  ]
  return (
    <tr className={`relative border-t border-line ${row.erased || colleague ? '' : 'hover:bg-shade'}`}>
      <td className="pe-4">
        {row.erased ? (
          <p className="truncate pt-2 text-soft italic">Deleted conversation</p>
        ) : colleague ? (
          <p dir="auto" className="truncate pt-2 text-left font-medium">
            {firstWords(row.prompt ?? '') || 'No prompt'}
          </p>
        ) : (
          <Link
            href={addressOf(row.exchangeId)}
            className="group block rounded-sm pt-2 -outline-offset-2 after:absolute after:inset-0"
          >
            <span dir="auto" className="block truncate text-left font-medium group-hover:underline">
              {firstWords(row.prompt ?? '') || 'No prompt'}
            </span>
          </Link>
        )}
        <p className="pb-2 text-xs wrap-anywhere text-soft">
          {where}
          <span className="block @2xl:hidden">{figures.filter(Boolean).join(' · ')}</span>
        </p>
      </td>
      <td>
        <SeriesName series={ENDINGS[row.ending]} />
      </td>
      <td className={FIGURE}>{duration(row.durationMs)}</td>
      <td className={FIGURE}>{compact(tokens)}</td>
      <td className={FIGURE}>{dollars(row.cost, row.isCostPartial)}</td>
    </tr>
  )
}

export function ExchangeTable({ rows }: { rows: ExchangeRow[] }): ReactElement {
  return (
    <table className="w-full table-fixed text-small tabular-nums">
      <thead className="text-xs text-soft **:font-medium">
        <tr>
          <th scope="col" className="py-1.5 text-start">
            Prompt
          </th>
          <th scope="col" className="w-22 text-start">
            Ending
          </th>
          {['Duration', 'Tokens', 'Cost'].map((name) => (
            <th key={name} scope="col" className={FIGURE}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <Row key={row.line} row={row} />
        ))}
      </tbody>
    </table>
  )
}

import type { ReactElement } from 'react'
import type { Insights } from '../../engine/api/audit-contract'
import { compact, coverage, dollars, duration, sumOfKnown, whole } from './figures'

export function Headline({ insights: { totals, durations } }: { insights: Insights }): ReactElement {
  const { exchanges, endings, inputTokens, outputTokens, cost, partlyPriced } = totals
  const tokensCover = Math.max(inputTokens.covered, outputTokens.covered)
  const figures = [
    ['Exchanges', whole(exchanges), `${Math.floor((100 * (endings.answered ?? 0)) / exchanges)}% answered`],
    [
      'Median duration',
      duration(durations.median),
      durations.covered ? `95% within ${duration(durations.p95)}` : coverage(0, exchanges),
    ],
    ['Tokens', compact(sumOfKnown(inputTokens.sum, outputTokens.sum)), coverage(tokensCover, exchanges)],
    ['Cost', dollars(cost.sum, partlyPriced > 0), coverage(cost.covered, exchanges, partlyPriced)],
  ]
  return (
    <dl className="grid grid-cols-2 gap-3 @3xl:grid-cols-4">
      {figures.map(([name, figure, note]) => (
        <div key={name} className="panel px-4 py-3">
          <dt className="text-xs text-soft">{name}</dt>
          <dd className="my-0.5 text-xl font-semibold tabular-nums">{figure}</dd>
          <dd className="text-xs text-soft">{note}</dd>
        </div>
      ))}
    </dl>
  )
}

import { type ReactElement, useRef } from 'react'
import type { Insights } from '../../engine/api/audit-contract'
import { CostChart, DurationChart, EndingsChart, TokensChart } from './charts'
import { ExchangeList } from './exchange-list'
import { Headline } from './headline'
import { PeopleTable } from './people-table'
import { ToolsChart } from './tools-chart'
import type { Filters, FilterValues } from './use-filters'

export function Report({ insights, filters }: { insights: Insights; filters: Filters }): ReactElement {
  const listHeading = useRef<HTMLHeadingElement>(null)
  function show(values: FilterValues): void {
    filters.change(values)
    listHeading.current?.focus({ preventScroll: true })
    listHeading.current?.scrollIntoView()
  }
  return (
    <>
      <Headline insights={insights} />
      {filters.values.person === '*' && insights.people && (
        <PeopleTable people={insights.people} onPick={(person) => filters.change({ person })} />
      )}
      <div className="grid grid-cols-1 gap-3 @3xl:grid-cols-2">
        <EndingsChart insights={insights} />
        <TokensChart insights={insights} />
        <CostChart insights={insights} />
        <DurationChart insights={insights} />
        {(['calls', 'error', 'rejected', 'asked'] as const).map((by) => (
          <ToolsChart
            key={by}
            by={by}
            tools={insights.tools}
            onPick={(tool, outcome) => show({ tool, outcome, ending: '' })}
          />
        ))}
      </div>
      <ExchangeList insights={insights} filters={filters} headingRef={listHeading} onShow={show} />
    </>
  )
}

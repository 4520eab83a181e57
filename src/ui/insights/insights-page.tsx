import { ChartColumn, RefreshCw } from 'lucide-react'
import { type ReactElement, use } from 'react'
import { Link } from 'wouter'
import { useInsights } from '../../chat/insights'
import type { Insights } from '../../engine/api/audit-contract'
import { useTitle } from '../attention/use-title'
import { Header } from '../conversation/header'
import { formatCount } from '../format'
import { Notice } from '../notice'
import { Spinner } from '../spinner'
import { TeamContext } from '../team-context'
import { FilterBar } from './filter-bar'
import { Report } from './report'
import { type Filters, useFilters } from './use-filters'

function Damage({ count, firstLines }: Insights['damaged']): ReactElement {
  const more = count > firstLines.length ? ' and more' : ''
  const text = `See ${count === 1 ? 'line' : 'lines'} ${firstLines.join(', ')}${more} of audit.jsonl. Every other record is counted.`
  return <Notice level="warning" title={`Skipped ${formatCount(count, 'damaged line')}`} text={text} />
}

function Body({ insights, filters }: { insights: Insights; filters: Filters }): ReactElement {
  // An admin with no records of their own still needs the way to the team's.
  if (!use(TeamContext)?.me.isAdmin && insights.recorded === 0) {
    return (
      <div className="mx-auto grid max-w-sm justify-items-center gap-3 py-24 text-center">
        <ChartColumn className="size-7 text-accent" />
        <h2 className="text-lg font-semibold">Nothing is recorded yet</h2>
        <p className="text-soft">
          Each exchange is added to the audit when it ends. This page then shows how they end, what they cost and which
          tools they use.
        </p>
        <Link href="/" className="button button-main">
          Start a conversation
        </Link>
      </div>
    )
  }
  return (
    <>
      <FilterBar insights={insights} filters={filters} />
      {insights.totals.exchanges > 0 ? (
        <Report insights={insights} filters={filters} />
      ) : (
        <p role="status" className="py-24 text-center text-soft">
          No exchange matches these filters. The audit has {formatCount(insights.recorded, 'exchange')}.
        </p>
      )}
    </>
  )
}

export function InsightsPage({ onMenu }: { onMenu: () => void }): ReactElement {
  const filters = useFilters()
  const { data, error, isPending, isFetching, refetch } = useInsights(filters.query)
  useTitle('page', 'Insights')
  return (
    <main className="@container flex min-w-0 grow flex-col">
      <Header title="Insights" onMenu={onMenu}>
        <button
          type="button"
          aria-label="Refresh"
          title="Refresh"
          className="icon-button"
          onClick={() => void refetch()}
        >
          {isFetching ? <Spinner /> : <RefreshCw />}
        </button>
      </Header>
      <div className="relative min-h-0 grow overflow-y-auto">
        <div className="mx-auto grid max-w-6xl grid-cols-1 gap-3 p-4 @xl:p-6">
          {isPending && (
            <p role="status" className="py-24 text-center text-soft">
              Reading the audit…
            </p>
          )}
          {error && (
            <Notice alert level="error" title="Insights cannot be shown" text={error.message}>
              {Object.values(filters.values).some(Boolean) && (
                <button type="button" className="button" onClick={filters.clear}>
                  Clear filters
                </button>
              )}
            </Notice>
          )}
          {data && data.damaged.count > 0 && <Damage {...data.damaged} />}
          {data && <Body insights={data} filters={filters} />}
        </div>
      </div>
    </main>
  )
}

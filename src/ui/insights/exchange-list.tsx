import type { ReactElement, Ref } from 'react'
import type { Insights } from '../../engine/api/audit-contract'
import { formatCount } from '../format'
import { Choice } from './choice'
import { ExchangeTable } from './exchange-table'
import { ExportButtons } from './export-buttons'
import { whole } from './figures'
import { ENDINGS } from './series'
import type { Filters, FilterValues } from './use-filters'

const OUTCOMES: [string, string][] = [
  ['ok', 'Succeeded'],
  ['error', 'Failed'],
  ['rejected', 'Rejected'],
  ['not_run', 'Not run'],
  ['unreported', 'No result reported'],
  ['interrupted', 'Interrupted'],
]

type Props = {
  insights: Insights
  filters: Filters
  headingRef: Ref<HTMLHeadingElement>
  /** Changes the filters and goes to the top of the list. */
  onShow: (values: FilterValues) => void
}

export function ExchangeList({ insights: { list, tools }, filters, headingRef, onShow }: Props): ReactElement {
  const { values, change, query } = filters
  const { count, page, pages, rows } = list
  return (
    <section aria-label="Exchanges" className="panel grid grid-cols-1 gap-3 p-4">
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div>
          <h2 ref={headingRef} tabIndex={-1} className="scroll-mt-8 font-semibold outline-none">
            Exchanges
          </h2>
          <p role="status" className="text-xs text-soft">
            {formatCount(count, 'exchange')}, the latest first
          </p>
        </div>
        <ExportButtons query={query} isEmpty={count === 0} />
      </div>
      <div className="flex flex-wrap gap-3">
        <Choice
          label="Ending"
          all="Any ending"
          options={Object.entries(ENDINGS).map(([kind, { label }]) => [kind, label])}
          value={values.ending}
          onChange={(ending) => change({ ending })}
        />
        <Choice
          label="Tool"
          all="Any tool"
          options={tools.map(({ name }) => [name, name])}
          value={values.tool}
          onChange={(tool) => change({ tool })}
        />
        <Choice
          label="Outcome of the call"
          all="Any outcome"
          options={OUTCOMES}
          value={values.outcome}
          onChange={(outcome) => change({ outcome })}
        />
      </div>
      {count === 0 ? (
        <p className="py-6 text-center text-small text-soft">No exchange matches these filters.</p>
      ) : (
        <ExchangeTable rows={rows} />
      )}
      {pages > 1 && (
        <nav aria-label="Pages" className="flex items-center justify-between gap-2 text-small text-soft">
          <button
            type="button"
            className="button"
            disabled={page === 1}
            onClick={() => onShow({ page: String(page - 1) })}
          >
            Newer
          </button>
          Page {whole(page)} of {whole(pages)}
          <button
            type="button"
            className="button"
            disabled={page === pages}
            onClick={() => onShow({ page: String(page + 1) })}
          >
            Older
          </button>
        </nav>
      )}
    </section>
  )
}

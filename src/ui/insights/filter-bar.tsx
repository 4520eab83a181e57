import { type ReactElement, use } from 'react'
import type { Insights } from '../../engine/api/audit-contract'
import { formatBackend } from '../format'
import { TeamContext } from '../team-context'
import { Choice } from './choice'
import { dateDaysAgo, type Filters } from './use-filters'

const PERIODS: [string, string][] = [
  ['1', 'Today'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['dates', 'Between dates'],
]
const DATES = [
  ['from', 'From'],
  ['to', 'To'],
] as const

export function FilterBar({ insights, filters }: { insights: Insights; filters: Filters }): ReactElement {
  const { values, change } = filters
  const isAdmin = use(TeamContext)?.me.isAdmin
  const people = values.person ? (insights.people ?? []).map(({ person }) => [person, person] as const) : []
  const period = values.days || (values.from || values.to ? 'dates' : '')
  const choosePeriod = (days: string): void =>
    change(days === 'dates' ? { days: '', from: dateDaysAgo(29), to: dateDaysAgo(0) } : { days, from: '', to: '' })
  return (
    <div className="flex flex-wrap items-end gap-3">
      {isAdmin && (
        <Choice
          label="Whose"
          all="Mine"
          options={[['*', 'The whole team'], ...people]}
          value={values.person}
          onChange={(person) => change({ person })}
        />
      )}
      <Choice
        label="Backend"
        all="All backends"
        options={insights.backends.map((id) => [id, formatBackend(id)])}
        value={values.backend}
        onChange={(backend) => change({ backend })}
      />
      <Choice
        label="Agent"
        all="All agents"
        options={insights.agents.map((name) => [name, name])}
        value={values.agent}
        onChange={(agent) => change({ agent })}
      />
      <Choice label="Period" all="All time" options={PERIODS} value={period} onChange={choosePeriod} />
      {period === 'dates' &&
        DATES.map(([name, label]) => (
          <label key={name} className="grid min-w-0 grow basis-32 gap-1 @xl:max-w-40">
            <span className="text-xs text-soft">{label}</span>
            <input
              type="date"
              min="1970-01-01"
              max="9998-12-31"
              className="field"
              defaultValue={values[name]}
              ref={(input) => {
                // A year is typed digit by digit, so the address may overwrite the field only when it is not in use.
                if (input && input !== document.activeElement) input.value = values[name] ?? ''
              }}
              onChange={({ target }) => target.validity.valid && change({ [name]: target.value })}
            />
          </label>
        ))}
      {Object.values({ ...values, page: '' }).some(Boolean) && (
        <button type="button" className="text-button h-8" onClick={filters.clear}>
          Clear filters
        </button>
      )}
    </div>
  )
}

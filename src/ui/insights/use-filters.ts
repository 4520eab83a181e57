import { useSearchParams } from 'wouter'

const NAMES = ['person', 'backend', 'agent', 'days', 'from', 'to', 'ending', 'tool', 'outcome', 'page'] as const

export type FilterValues = Partial<Record<(typeof NAMES)[number], string>>

export type Filters = {
  values: FilterValues
  /** The same filters as the engine's query, with the period as dates in this browser's time zone. */
  query: string
  /** An empty value removes a filter. The list goes back to its first page unless one is given. */
  change: (values: FilterValues) => void
  clear: () => void
}

export function dateDaysAgo(days: number): string {
  const now = new Date()
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - days)).toISOString().slice(0, 10)
}

const paramsOf = (values: Record<string, string>): URLSearchParams =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => value))

export function useFilters(): Filters {
  const [params, setParams] = useSearchParams()
  const values: FilterValues = Object.fromEntries(NAMES.map((name) => [name, params.get(name) ?? '']))
  if (!/^[1-9]\d{0,3}$/.test(values.days ?? '')) values.days = ''
  const { days, ...rest } = values
  const period = days ? { from: dateDaysAgo(Number(days) - 1), to: dateDaysAgo(0) } : undefined
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone
  return {
    values,
    query: paramsOf({ ...rest, ...period, zone: zone === 'Etc/Unknown' ? '' : zone }).toString(),
    change: (changed) => setParams(paramsOf({ ...values, page: '', ...changed })),
    clear: () => setParams({}),
  }
}

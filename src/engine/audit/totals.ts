import type { Bucket, EndingKind, Insights, Measure, Totals } from '../api/audit-contract'
import { dateOfDay, startOf, unitFor } from './calendar'
import type { Digest } from './digest'

export function emptyTotals(): Totals {
  const measure = (): Measure => ({ sum: undefined, covered: 0 })
  return {
    exchanges: 0,
    endings: {},
    inputTokens: measure(),
    outputTokens: measure(),
    cost: measure(),
    partlyPriced: 0,
  }
}

function addAmount(measure: Measure, amount: number | undefined, covered = 1): void {
  if (amount === undefined) return
  measure.sum = (measure.sum ?? 0) + amount
  measure.covered += covered
}

export function addDigest(totals: Totals, digest: Digest): void {
  totals.exchanges++
  totals.endings[digest.ending] = (totals.endings[digest.ending] ?? 0) + 1
  addAmount(totals.inputTokens, digest.inputTokens)
  addAmount(totals.outputTokens, digest.outputTokens)
  addAmount(totals.cost, digest.cost, digest.isCostPartial ? 0 : 1)
  if (digest.isCostPartial) totals.partlyPriced++
}

function addTotals(totals: Totals, more: Totals): void {
  totals.exchanges += more.exchanges
  totals.partlyPriced += more.partlyPriced
  for (const [ending, count] of Object.entries(more.endings) as [EndingKind, number][])
    totals.endings[ending] = (totals.endings[ending] ?? 0) + count
  for (const key of ['inputTokens', 'outputTokens', 'cost'] as const)
    addAmount(totals[key], more[key].sum, more[key].covered)
}

/** Gathers days into an unbroken row of buckets, over the period or else from the first record to the last. */
export function overTime(
  days: ReadonlyMap<number, Totals>,
  period: { from?: number; to?: number },
): Pick<Insights, 'totals' | 'unit' | 'buckets'> {
  const totals = emptyTotals()
  const known = [...days.keys()].sort((a, b) => a - b)
  if (known.length === 0) return { totals, unit: 'day', buckets: [] }
  const first = period.from ?? known[0] ?? 0
  const last = period.to ?? known.at(-1) ?? 0
  const unit = unitFor(last - first + 1)
  const buckets = new Map<number, Bucket>()
  for (let day = startOf(unit, first); day <= last; day = startOf(unit, day, 1))
    buckets.set(day, { start: dateOfDay(day), ...emptyTotals() })
  for (const [day, ofDay] of days) {
    addTotals(totals, ofDay)
    addTotals(buckets.get(startOf(unit, day)) as Bucket, ofDay)
  }
  return { totals, unit, buckets: [...buckets.values()] }
}

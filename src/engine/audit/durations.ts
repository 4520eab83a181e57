import type { Durations } from '../api/audit-contract'

const BAND_ENDS_MS = [1000, 5000, 15_000, 60_000, 300_000, 900_000, undefined]

/** Durations are counted by their first three digits, so the counts take the same room for any number of records. */
export function addDuration(counts: Map<number, number>, ms: number): void {
  let step = 1
  while (ms >= 1000 * step) step *= 10
  const floor = Math.floor(ms / step) * step
  counts.set(floor, (counts.get(floor) ?? 0) + 1)
}

export function describeDurations(counts: ReadonlyMap<number, number>): Durations {
  const sorted = [...counts].sort(([a], [b]) => a - b)
  const countBelow = (end = Number.POSITIVE_INFINITY): number =>
    sorted.reduce((sum, [ms, count]) => (ms < end ? sum + count : sum), 0)
  const covered = countBelow()
  function percentile(percent: number): number | undefined {
    let seen = 0
    return sorted.find(([, count]) => (seen += count) * 100 >= covered * percent)?.[0]
  }
  const bands = BAND_ENDS_MS.map((belowMs, index) => ({
    belowMs,
    exchanges: countBelow(belowMs) - countBelow(BAND_ENDS_MS[index - 1] ?? 0),
  }))
  return { covered, median: percentile(50), p95: percentile(95), bands }
}

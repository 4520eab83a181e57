import type { Insights, ToolCount, Totals } from '../api/audit-contract'
import { type Digest, withVerdict } from './digest'
import { addDuration, describeDurations } from './durations'
import type { Filter } from './filter'
import { LatestPage } from './latest'
import type { AuditReader } from './store'
import { addDigest, emptyTotals, overTime } from './totals'

const DAMAGED_LINES_NAMED = 10

function addCalls(counts: Map<string, ToolCount>, { tools, outcomes, deciders }: Digest): void {
  tools.forEach((name, index) => {
    let count = counts.get(name)
    if (!count) counts.set(name, (count = { name, calls: 0, error: 0, rejected: 0, asked: 0 }))
    count.calls++
    if (outcomes[index] === 'e') count.error++
    if (outcomes[index] === 'r') count.rejected++
    if (deciders?.[index] === 'p' || deciders?.[index] === 'u') count.asked++
  })
}

/** One pass that keeps sums and no records. */
export async function gatherInsights(audit: AuditReader, filter: Filter): Promise<Insights> {
  const blocked = await audit.blocked.all()
  let recorded = 0
  const damaged = { count: 0, firstLines: [] as number[] }
  const backends = new Set<string>()
  const agents = new Set<string>()
  const people = new Map<string, Totals>()
  const days = new Map<number, Totals>()
  const durations = new Map<number, number>()
  const tools = new Map<string, ToolCount>()
  const latest = new LatestPage(filter.page)

  function addToSums(digest: Digest): void {
    const day = filter.dayOf(digest.time)
    let totals = days.get(day)
    if (!totals) days.set(day, (totals = emptyTotals()))
    addDigest(totals, digest)
    addCalls(tools, digest)
    if (digest.person) addDigest(people.get(digest.person) ?? emptyTotals(), digest)
    if (digest.durationMs !== undefined) addDuration(durations, digest.durationMs)
  }

  for await (const batch of audit.entries()) {
    for (const entry of batch) {
      const digest = entry.digest && withVerdict(entry.digest, blocked)
      if (!digest) {
        if (++damaged.count <= DAMAGED_LINES_NAMED) damaged.firstLines.push(entry.line)
        continue
      }
      recorded++
      backends.add(digest.backend)
      if (digest.agent) agents.add(digest.agent)
      if (digest.person && !people.has(digest.person)) people.set(digest.person, emptyTotals())
      if (!filter.covers(digest)) continue
      addToSums(digest)
      if (filter.lists(digest)) latest.add(entry, digest.time)
    }
  }

  return {
    recorded,
    backends: [...backends].sort(),
    agents: [...agents].sort(),
    damaged,
    people:
      people.size > 0
        ? [...people].map(([person, totals]) => ({ person, ...totals })).sort((a, b) => b.exchanges - a.exchanges)
        : undefined,
    ...overTime(days, filter),
    durations: describeDurations(durations),
    tools: [...tools.values()].sort((a, b) => b.calls - a.calls || (a.name < b.name ? -1 : 1)),
    list: await latest.read(audit, blocked),
  }
}

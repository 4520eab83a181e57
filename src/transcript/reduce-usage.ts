import { sessionIn, withTally } from './edit'
import type { Usage } from './events'
import type { Exchange, Spend } from './model'

export function sumOf(spends: readonly (Spend | undefined)[]): Spend {
  const sum = (key: keyof Spend): number => spends.reduce((total, spend) => total + (spend?.[key] ?? 0), 0)
  return { input: sum('input'), output: sum('output'), cost: sum('cost'), unpriced: sum('unpriced') }
}

export function addUsage(exchange: Exchange, { sessionId, usage }: { sessionId: string; usage?: Usage }): Exchange {
  if (!usage) return exchange
  const total = { ...exchange.tally.usage }
  for (const key of ['inputTokens', 'outputTokens', 'cost'] as const) {
    if (usage[key] !== undefined) total[key] = (total[key] ?? 0) + usage[key]
  }
  const { inputTokens: input = 0, outputTokens: output = 0, cost = 0, contextTokens, contextLimit } = usage
  const { agent } = sessionIn(exchange, sessionId)
  let { spent } = exchange.tally
  if (input + output + cost > 0) {
    spent = spent.with(agent, sumOf([spent.get(agent), { input, output, cost, unpriced: cost ? 0 : input + output }]))
  }
  const next = withTally(exchange, { usage: total, spent })
  if (sessionId !== exchange.rootId || contextTokens === undefined) return next
  return { ...next, context: { tokens: contextTokens, limit: contextLimit ?? exchange.context?.limit } }
}

export function markCompaction(exchange: Exchange, sessionId: string): Exchange {
  if (sessionId !== exchange.rootId) return exchange
  const context = { limit: exchange.context?.limit }
  return withTally({ ...exchange, context }, { compactions: exchange.tally.compactions + 1 })
}

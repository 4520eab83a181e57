import type { Context, Spend } from '../../transcript/model'
import { formatCost, formatTokens } from '../format'

/** From this share of the context on, a compaction or an overflow is near. */
export const NEARLY_FULL = 80

export function percentOf({ tokens, limit }: Context = {}): number | undefined {
  return tokens !== undefined && limit ? Math.min(100, Math.round((tokens / limit) * 100)) : undefined
}

export function compact(tokens: number): string {
  return formatTokens(tokens).replace(' tokens', '')
}

export function priceOf({ cost, unpriced }: Spend): string {
  if (cost === 0) return unpriced > 0 ? 'unpriced' : '–'
  return `${unpriced > 0 ? 'at least ' : ''}${formatCost(cost)}`
}

import type { Exchange } from './model'

export function durationOf({ startedAt, end }: Exchange): number | undefined {
  return startedAt > 0 && end && end.at >= startedAt ? end.at - startedAt : undefined
}

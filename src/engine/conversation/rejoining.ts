import { lastBookmark } from '../../backends/history'
import type { AgentEvent, End } from '../../transcript/events'

/** The waits before each attempt in a row that brings nothing, about two minutes in all. */
const DELAYS_MS = [0, 500, 1000, 2000, 4000, 8000, 15_000, 30_000, 30_000, 30_000]
/** An attempt that stayed open this long was cut for its silence, while the run goes on. */
const STEADY_MS = 10_000

/** The failures that a later attempt may not have. A missing token can be given meanwhile. */
const PASSING = /^(unreachable|http_(401|408|429|5\d\d))$/

/** Nothing once it is time to give up. */
export function delayAfter(failures: number): number | undefined {
  return DELAYS_MS[failures]
}

/** Whether an attempt has shown that the run goes on. A snapshot alone does not, or it would be asked for without pause. */
export function hasProgress(added: readonly AgentEvent[], lastedMs: number, { kind }: End): boolean {
  return (
    added.some((event) => 'delta' in event || event.type === 'call') ||
    (kind === 'disconnected' && lastedMs > STEADY_MS)
  )
}

export function mayPass({ kind, code = '' }: End): boolean {
  return kind === 'disconnected' || (kind === 'failed' && PASSING.test(code))
}

/** The last request, if it has not ended and has given a bookmark. `position` is that of its first bookmark. */
export function lostRequestIn(
  events: readonly AgentEvent[],
): { bookmark: string; position: number; seen: AgentEvent[]; isResume: boolean } | undefined {
  const start = events.findLastIndex(
    (event) => event.type === 'end' || (event.type === 'prompt' && event.from !== 'steer'),
  )
  const seen = events.slice(start + 1)
  const bookmark = lastBookmark(seen)
  if (bookmark === undefined) return undefined
  const position = start + 1 + seen.findIndex(({ type }) => type === 'bookmark')
  return { bookmark, position, seen, isResume: events[start]?.type === 'end' }
}

import { lastBookmark } from '../../backends/history'
import { sleep } from '../../backends/with-timeout'
import type { AgentEvent, End } from '../../transcript/events'
import { problemOf } from '../api/api-error'
import type { ConversationLog } from './conversation-log'

/** The waits before each attempt in a row that brings nothing, about two minutes in all. */
const DELAYS_MS = [0, 500, 1000, 2000, 4000, 8000, 15_000, 30_000, 30_000, 30_000]
/** An attempt that stayed open this long was cut for its silence, while the run goes on. */
const STEADY_MS = 10_000

/** The failures that a later attempt may not have. A missing token can be given meanwhile. */
const RETRYABLE = /^(unreachable|http_(401|408|429|5\d\d))$/

/** Whether an attempt has shown that the run goes on. A snapshot alone does not, or it would be asked for without pause. */
function hasProgress(added: readonly AgentEvent[], lastedMs: number, { kind }: End): boolean {
  return (
    added.some((event) => 'delta' in event || event.type === 'call') ||
    (kind === 'disconnected' && lastedMs > STEADY_MS)
  )
}

function isRetryable({ kind, code = '' }: End): boolean {
  return kind === 'disconnected' || (kind === 'failed' && RETRYABLE.test(code))
}

/** `position` is that of the request's first bookmark in the log. `seen` holds the events that it has given so far. */
export type LostRequest = { bookmark: string; position: number; seen: AgentEvent[]; isResume: boolean }

/** The last request, if it has not ended and has given a bookmark. */
export function lostRequestIn(events: readonly AgentEvent[]): LostRequest | undefined {
  const start = events.findLastIndex(
    (event) => event.type === 'end' || (event.type === 'prompt' && event.from !== 'steer'),
  )
  const seen = events.slice(start + 1)
  const bookmark = lastBookmark(seen)
  if (bookmark === undefined) return undefined
  const position = start + 1 + seen.findIndex(({ type }) => type === 'bookmark')
  return { bookmark, position, seen, isResume: events[start]?.type === 'end' }
}

export type RejoinSteps = {
  /** Opens the stream again, and resolves when that stream ends. */
  attempt(signal: AbortSignal): Promise<End>
  /** An attempt has rejoined the run, and its stream has since ended. */
  onStreamEnded(end: End): void
  onGiveUp(): void
}

/** Retries one conversation's lost stream, with longer and longer waits. */
export class Rejoiner {
  private readonly log: ConversationLog
  private readonly now: () => number
  /** How many attempts in a row have brought nothing. The count lasts across the lost streams of one request. */
  private failures = 0
  private aborter?: AbortController

  constructor(log: ConversationLog, now: () => number) {
    this.log = log
    this.now = now
  }

  /** Call it for each new request. */
  reset(): void {
    this.failures = 0
  }

  /** Ends the retries, without calling either callback. */
  abort(): void {
    this.aborter?.abort()
  }

  async retry(steps: RejoinSteps): Promise<void> {
    const { log } = this
    const { signal } = (this.aborter = new AbortController())
    for (let delay: number | undefined; (delay = DELAYS_MS[this.failures++]) !== undefined; ) {
      await sleep(delay, signal)
      const [startedAt, { position }] = [this.now(), log]
      const end = await steps.attempt(signal).catch((error: unknown): End => ({ kind: 'failed', ...problemOf(error) }))
      await log.flush()
      if (signal.aborted) return
      if (hasProgress(log.events.slice(position), this.now() - startedAt, end)) this.failures = 0
      if (!log.exchange?.isReconnecting) return steps.onStreamEnded(end)
      if (!isRetryable(end)) break
    }
    steps.onGiveUp()
  }
}

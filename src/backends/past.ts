import type { EventOf } from '../transcript/events'
import type { Entry } from './backend'

export type PastExchange = { prompt: EventOf<'prompt'>; entries: Entry[]; isCurrent: boolean }

/** A prompt that failed before the agent did anything is left out, or one that is too long would spoil every later run. */
function counts({ entries, isCurrent }: PastExchange): boolean {
  const failed = entries.some((it) => it.type === 'end' && (it.kind === 'failed' || it.kind === 'disconnected'))
  return isCurrent || !failed || entries.some(({ type }) => type === 'text' || type === 'call' || type === 'ask')
}

/** A log as the exchanges that the agent should remember. */
export function exchangesIn(log: readonly Entry[]): PastExchange[] {
  const exchanges: PastExchange[] = []
  for (const entry of log) {
    if (entry.type === 'prompt' && entry.from !== 'steer')
      exchanges.push({ prompt: entry, entries: [], isCurrent: false })
    else exchanges.at(-1)?.entries.push(entry)
  }
  return exchanges.map((it) => ({ ...it, isCurrent: it === exchanges.at(-1) })).filter(counts)
}

/** What the model reads for a call that has no result, since providers refuse a history with such a call. */
export const NO_RESULT = 'This call did not finish, so it has no result.'

/** The names of the calls that were open when the current exchange last began to wait, by id. */
export function waitingIn(log: readonly Entry[]): Map<string, string> {
  const entries = exchangesIn(log).at(-1)?.entries ?? []
  const paused = entries.findLastIndex((entry) => entry.type === 'end' && entry.kind === 'waiting')
  const waiting = new Map<string, string>()
  for (const entry of entries.slice(0, paused + 1)) {
    if (entry.type === 'call' && entry.name) waiting.set(entry.id, entry.name)
    if (entry.type === 'result') waiting.delete(entry.callId)
  }
  return waiting
}

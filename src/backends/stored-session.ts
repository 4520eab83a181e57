import type { AgentEvent } from '../transcript/events'
import type { StreamDecoder } from './decoder'
import { sameButForHidden } from './secrets'

/** A prompt in a server's history, and what followed it, each as the data of a frame. */
export type StoredExchange = { prompt: string; at: number; frames: { event?: string; json: unknown }[] }

const WAITS = 'The agent is waiting for a reply in the client that sent this prompt.'

/** Stored history goes through the stream's decoder, so that both give the same answer. */
export function eventsOfStored(exchanges: readonly StoredExchange[], createDecoder: () => StreamDecoder): AgentEvent[] {
  return exchanges.flatMap(({ prompt, at, frames }): AgentEvent[] => {
    const decoder = createDecoder()
    const streamed = frames.flatMap(({ event, json }) => decoder.push({ event, data: JSON.stringify(json) }, at))
    const events = [...streamed, ...decoder.end(at)].flatMap((event): AgentEvent[] => {
      if (event.type === 'ask' || event.type === 'bookmark') return []
      return [
        event.type === 'end' && event.kind === 'waiting' ? { ...event, kind: 'cancelled', message: WAITS } : event,
      ]
    })
    return [{ at, type: 'prompt', text: prompt, from: 'user' }, ...events]
  })
}

/** A stored prompt may be followed by the text files that were sent with it. */
export function isSamePrompt(stored: string, known: string): boolean {
  return sameButForHidden((stored.split('\n\n<file name=')[0] as string).trim(), known.trim()) || stored === known
}

/** How many stored exchanges the known prompts cover. A known prompt that never reached the server is passed over. */
export function countKnown(exchanges: readonly StoredExchange[], knownPrompts: readonly string[]): number {
  let count = 0
  for (const known of knownPrompts) {
    const index = exchanges.findIndex(({ prompt }, at) => at >= count && isSamePrompt(prompt, known))
    if (index >= 0) count = index + 1
  }
  return count
}

/** The stored exchanges after the known prompts. It is empty if none of the known prompts is found. */
export function exchangesAfter(
  exchanges: readonly StoredExchange[],
  knownPrompts: readonly string[],
): StoredExchange[] {
  const count = countKnown(exchanges, knownPrompts)
  return count === 0 && knownPrompts.length > 0 ? [] : exchanges.slice(count)
}

export function forgottenSession(at: number): AgentEvent {
  const text = 'The server no longer has this session, so the agent does not know what was said before.'
  return { at, type: 'notice', level: 'warning', text }
}

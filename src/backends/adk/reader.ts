import { recordOf, recordsIn, stringIn } from '../fields'
import type { Reader } from '../protocol-module'
import { eventsOfStored, type StoredExchange } from '../stored-session'
import { AdkDecoder } from './decoder'

/** The words of the person's prompt, if this event is one. A configured system prompt is left out. */
export function promptIn({ author, content }: Record<string, unknown>, system?: string): string | undefined {
  const parts = author === 'user' ? recordsIn(recordOf(content).parts) : []
  if (parts.length === 0 || parts.some(({ functionResponse }) => functionResponse)) return undefined
  return parts.flatMap(({ text }) => (typeof text === 'string' && text !== system ? text : [])).join('\n\n')
}

export function exchangesIn(session: unknown, system?: string): StoredExchange[] {
  const exchanges: StoredExchange[] = []
  for (const event of recordsIn(recordOf(session).events)) {
    const prompt = promptIn(event, system)
    if (prompt === undefined) exchanges.at(-1)?.frames.push({ json: event })
    else exchanges.push({ prompt, at: Math.round(Number(event.timestamp) * 1000) || 0, frames: [] })
  }
  return exchanges
}

export const reader: Reader = {
  createDecoder: (options) => new AdkDecoder(options),
  readSession(json) {
    const { id, appName, events } = recordOf(json)
    if (!appName || !Array.isArray(events)) return undefined
    const sessionId = stringIn(id)
    return { sessionId, events: eventsOfStored(exchangesIn(json), () => new AdkDecoder({ rootId: sessionId })) }
  },
}

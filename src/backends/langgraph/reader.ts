import { recordOf, recordsIn, stringIn } from '../fields'
import type { Reader } from '../protocol-module'
import { eventsOfStored, type StoredExchange } from '../stored-session'
import { LangGraphDecoder } from './decoder'
import { pendingIn } from './interrupts'
import { messageOf, rawMessagesIn } from './wire'

/** The real cause of a failure, which the stream hides. Python stores it as `SomeError("text")`. */
export function errorIn(state: unknown): string {
  const { error } = recordsIn(recordOf(state).tasks).find((task) => task.error) ?? {}
  const text = stringIn(error, recordOf(error).message)
  const [, , inner] = /^\w+\((["'])(.*)\1\)$/s.exec(text) ?? []
  return inner?.replace(/\\(["'])/g, '$1') ?? text
}

/** A thread's state as exchanges, each as the frames that would have streamed it. */
export function exchangesIn(state: unknown): StoredExchange[] {
  const { values, created_at } = recordOf(state)
  const at = Date.parse(stringIn(created_at)) || 0
  const exchanges: StoredExchange[] = []
  for (const raw of rawMessagesIn(values)) {
    const { role, text } = messageOf(raw)
    if (role === 'human') exchanges.push({ prompt: text, at, frames: [] })
    else exchanges.at(-1)?.frames.push({ event: 'updates', json: { stored: { messages: [raw] } } })
  }
  const [pending, message] = [pendingIn(state), errorIn(state)]
  if (pending.length > 0) exchanges.at(-1)?.frames.push({ event: 'updates', json: { __interrupt__: pending } })
  if (message) exchanges.at(-1)?.frames.push({ event: 'error', json: { message } })
  return exchanges
}

export const reader: Reader = {
  createDecoder: (options) => new LangGraphDecoder(options),
  readSession(json) {
    const { values, checkpoint, thread_id } = recordOf(json)
    const sessionId = stringIn(thread_id, recordOf(checkpoint).thread_id)
    if (!values || !sessionId) return undefined
    return { sessionId, events: eventsOfStored(exchangesIn(json), () => new LangGraphDecoder({ rootId: sessionId })) }
  },
}

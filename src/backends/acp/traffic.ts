import * as v from 'valibot'
import { type Message, OfSession } from './wire'

export type Side = 'client' | 'agent'

/** A message with what it belongs to. A response has the method and the session of its request. */
export type Routed = Message & { from: Side; method: string; isResponse: boolean; sessionId?: string }

/** Each side numbers its own requests, so an id means nothing without the side that chose it. */
export function createRouter(): (from: Side, message: Message) => Routed {
  const open = new Map<string, { method: string; sessionId?: string }>()
  return (from, message) => {
    const { id, method, params } = message
    if (method === undefined) {
      const key = `${from === 'agent' ? 'client' : 'agent'} ${id}`
      const request = open.get(key)
      open.delete(key)
      return { ...message, from, isResponse: true, method: '', ...request }
    }
    const about = { method, sessionId: v.is(OfSession, params) ? params.sessionId : undefined }
    if (id !== undefined) open.set(`${from} ${id}`, about)
    return { ...message, from, isResponse: false, ...about }
  }
}

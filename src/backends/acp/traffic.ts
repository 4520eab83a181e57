import * as v from 'valibot'
import { type Message, OfSession } from './wire'

export type Side = 'client' | 'agent'

const FROM_CLIENT = /^(initialize|authenticate|logout|session\/(?!update|request_permission).+)$/

/** A message with what it belongs to. A response has the method and the session of its request. */
export type Routed = Message & { from: Side; method: string; isResponse: boolean; sessionId?: string }

/** Each side numbers its own requests, so an id means nothing without the side that chose it. */
export function createRouter(): (side: Side | undefined, message: Message) => Routed {
  const open = new Map<string, { method: string; sessionId?: string }>()
  /** For a log that does not say. A response is to the latest open request with its id. */
  function senderOf({ id, method }: Message): Side {
    if (method !== undefined) return FROM_CLIENT.test(method) ? 'client' : 'agent'
    return [...open.keys()].findLast((key) => key.endsWith(` ${id}`))?.startsWith('agent') ? 'client' : 'agent'
  }
  return (side, message) => {
    const { id, method, params } = message
    const from = side ?? senderOf(message)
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

import { lastItem } from '../transcript/list'
import { EMPTY_TRANSCRIPT, type Transcript } from '../transcript/model'
import { statusOf } from '../transcript/view'
import type { AgentChat } from './agent-chat'
import { type ChatExchange, exchangesOf } from './exchanges'
import type { Session } from './session'
import { CONVERSATION } from './session-log'

type Field = 'exchanges' | 'status' | 'state' | 'error'

const sessions = new WeakMap<object, Session>()

export function sessionOf(chat: object): Session {
  const session = sessions.get(chat)
  if (!session) throw new Error('The prop chat needs the object that useAgentChat returned, and not a copy of it.')
  return session
}

/** An external store for React. Its snapshot is a new `AgentChat` only when a field that has been read changes. */
export function trackChat(session: Session): {
  subscribe: (listener: () => void) => () => void
  snapshot: () => AgentChat
} {
  const transcript = (): Transcript =>
    session.log.store.getState().transcripts.get(CONVERSATION)?.transcript ?? EMPTY_TRANSCRIPT
  let cached: { of: Transcript; exchanges: ChatExchange[] } | undefined
  const read: { [Name in Field]: () => AgentChat[Name] } = {
    exchanges() {
      if (cached?.of !== transcript()) cached = { of: transcript(), exchanges: exchangesOf(transcript(), session) }
      return cached.exchanges
    },
    status() {
      const last = lastItem(transcript())
      const status = last ? statusOf(last) : 'ended'
      return status === 'ended' ? 'idle' : status
    },
    state: () => session.extras.getState().state,
    error: () => session.extras.getState().error,
  }
  const actions: Omit<AgentChat, Field> = {
    send: (text) => session.send(text),
    stop: () => session.stop(),
    retry: () => session.retry(),
    reply: (askId, reply) => session.reply(askId, reply),
    setState: (state) => session.setState(state),
    save: () => session.save(),
  }
  /** The fields that have been read, with their values in the current snapshot. */
  const seen = new Map<Field, unknown>()

  function create(): AgentChat {
    const chat = { ...actions }
    for (const field of Object.keys(read) as Field[]) {
      if (seen.has(field)) seen.set(field, read[field]())
      const get = (): unknown => {
        const value = read[field]()
        if (!seen.has(field)) seen.set(field, value)
        return value
      }
      Object.defineProperty(chat, field, { get, enumerable: true })
    }
    sessions.set(chat, session)
    return chat as AgentChat
  }

  let current = create()
  return {
    subscribe(listener) {
      const stops = [session.log.store.subscribe(listener), session.extras.subscribe(listener)]
      return () => stops.forEach((stop) => stop())
    },
    snapshot() {
      if ([...seen].some(([field, value]) => !Object.is(read[field](), value))) current = create()
      return current
    },
  }
}

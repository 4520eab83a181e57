import { createStore, type StoreApi } from 'zustand/vanilla'
import type { FeedMessage, RunStatus } from '../engine/contract'
import { EMPTY_TRANSCRIPT, type Transcript } from '../transcript/model'
import { reduceAll } from '../transcript/reduce'

/** Going back to one of these is instant. An older one is fetched again. */
const KEPT_TRANSCRIPTS = 8

export type ChatState = {
  /** `cursor` is the position in the engine's log that `transcript` has reached. */
  transcripts: ReadonlyMap<string, { transcript: Transcript; cursor: number }>
  problem?: { id: string; message: string }
  running: Readonly<Record<string, RunStatus>>
  feedLost: boolean
}

export type ChatStore = StoreApi<ChatState>

export function createChatStore(): ChatStore {
  return createStore<ChatState>(() => ({ transcripts: new Map(), running: {}, feedLost: false }))
}

export function applyMessage(state: ChatState, message: FeedMessage): Partial<ChatState> {
  if (message.type === 'status') return { running: message.running, feedLost: false }
  if (message.type === 'problem') return { problem: message }
  const { id, from, to, events } = message
  const known = state.transcripts.get(id)
  if (from > 0 && known?.cursor !== from) throw new Error('The feed is out of step.')
  const transcript = reduceAll(from > 0 && known ? known.transcript : EMPTY_TRANSCRIPT, events)
  const others = [...state.transcripts].filter(([other]) => other !== id).slice(1 - KEPT_TRANSCRIPTS)
  return { transcripts: new Map([...others, [id, { transcript, cursor: to }]]), problem: undefined }
}

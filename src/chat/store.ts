import { createStore, type StoreApi } from 'zustand/vanilla'
import type { Attention, RunStatus } from '../engine/contract'
import { EMPTY_TRANSCRIPT, type Transcript } from '../transcript/model'
import { reduceAll } from '../transcript/reduce'
import type { LinkMessage } from './feed/hub'

/** Going back to one of these is instant. An older one is fetched again. */
const KEPT_TRANSCRIPTS = 8

export type ChatState = {
  /** `cursor` is the position in the engine's log that `transcript` has reached, and `lastAt` the time of the event there. */
  transcripts: ReadonlyMap<string, { transcript: Transcript; cursor: number; lastAt: number }>
  problem?: { id: string; message: string }
  running: Readonly<Record<string, RunStatus>>
  /** Absent until the feed has said. */
  attention?: Readonly<Record<string, Attention>>
  feedLost?: 'unreachable' | 'token'
}

export type ChatStore = StoreApi<ChatState>

export function createChatStore(): ChatStore {
  return createStore<ChatState>(() => ({ transcripts: new Map(), running: {} }))
}

export function applyMessage(state: ChatState, message: LinkMessage): Partial<ChatState> {
  if (message.type === 'status') return { running: message.running, attention: message.attention, feedLost: undefined }
  if (message.type === 'lost') return { feedLost: message.cause, running: {} }
  if (message.type === 'problem') return { problem: message }
  const { id, from, to, lastAt, events } = message
  const known = state.transcripts.get(id)

  const transcript = reduceAll(from > 0 && known ? known.transcript : EMPTY_TRANSCRIPT, events)
  const others = [...state.transcripts].filter(([other]) => other !== id).slice(1 - KEPT_TRANSCRIPTS)
  return { transcripts: new Map([...others, [id, { transcript, cursor: to, lastAt }]]), problem: undefined }
}

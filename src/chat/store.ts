import { createStore, type StoreApi } from 'zustand/vanilla'
import type { Attention, RunStatus } from '../engine/api/contract'
import { startingAt } from '../transcript/list'
import { EMPTY_TRANSCRIPT, type Transcript } from '../transcript/model'
import { reduceAll } from '../transcript/reduce'
import type { LinkMessage } from './feed/hub'

/** How many transcripts are cached. Going back to an older conversation fetches it again. */
const KEPT_TRANSCRIPTS = 8

/**
 * `cursor` is the position in the engine's log that `transcript` has reached, and `lastAt` the time of the event there.
 * Without a cursor, the transcript still lacks its first `skipped` exchanges.
 */
export type Loaded = { transcript: Transcript; cursor?: number; skipped?: number; lastAt: number }

export type ChatState = {
  transcripts: ReadonlyMap<string, Loaded>
  /** A snapshot that comes in parts. It is shown only once it is complete. */
  loading?: Loaded & { id: string }
  problem?: { id: string; message: string }
  running: Readonly<Record<string, RunStatus>>
  /** Undefined until the feed's first status message. */
  attention?: Readonly<Record<string, Attention>>
  feedLost?: 'unreachable' | 'token'
  /** The server's own words for why the feed is lost. */
  feedProblem?: string
  /** The conversations that this tab has deleted, the latest last, for Undo. */
  deleted: readonly string[]
}

export type ChatStore = StoreApi<ChatState>

export function createChatStore(): ChatStore {
  return createStore<ChatState>(() => ({ transcripts: new Map(), running: {}, deleted: [] }))
}

/** A status repeats whatever has not changed, and the components that show only that need not render. */
const keptIfEqual = <Value>(known: Value, next: Value): Value =>
  JSON.stringify(known) === JSON.stringify(next) ? known : next

export function applyMessage(state: ChatState, message: LinkMessage): Partial<ChatState> {
  if (message.type === 'status')
    return {
      running: keptIfEqual(state.running, message.running),
      attention: keptIfEqual(state.attention, message.attention),
      feedLost: undefined,
    }
  if (message.type === 'lost') return { feedLost: message.cause, feedProblem: message.message, running: {} }
  if (message.type === 'problem') return { problem: message }
  const { id, events } = message
  const known = state.transcripts.get(id)
  function show(loaded: Loaded): Partial<ChatState> {
    const others = [...state.transcripts].filter(([other]) => other !== id).slice(1 - KEPT_TRANSCRIPTS)
    return { transcripts: new Map([...others, [id, loaded]]), loading: undefined, problem: undefined }
  }
  if (message.type === 'tail')
    return known?.cursor === undefined
      ? show({ transcript: reduceAll(startingAt(message.skipped), events), skipped: message.skipped, lastAt: 0 })
      : {}

  const { from, to, lastAt, more } = message
  const base = state.loading?.id === id && state.loading.cursor === from ? state.loading : known
  const loaded = {
    transcript: reduceAll(from > 0 && base ? base.transcript : EMPTY_TRANSCRIPT, events),
    cursor: to,
    lastAt,
  }
  return more ? { loading: { ...loaded, id } } : show(loaded)
}

import { createContext, useContext } from 'react'
import { useStore } from 'zustand'
import { createStore, type StoreApi } from 'zustand/vanilla'
import { lastItem } from '../transcript/list'
import type { Exchange, Transcript } from '../transcript/model'
import { type Clock, wallClock } from './clock'
import { createMemoryDrafts, type DraftStore } from './drafts'
import { createFolds, type FoldStore } from './folds'
import type { ChatState, ChatStore } from './store'

/** The state that one chat's components share. It needs no engine, so the page and the React library both use it. */
export type ChatView = {
  store: ChatStore
  drafts: DraftStore
  folds: FoldStore
  /** By exchange, the index of the root's turn that the reader has chosen as the answer. It affects only what is shown. */
  chosenTexts: StoreApi<Record<string, number | undefined>>
  /** The elements that the focus returns to, while they are mounted. */
  elements: Map<'composer' | 'log', HTMLElement | null>
  /** Where a queue, a hook or another tab can send prompts too, the conversations whose next prompt is the reader's own. */
  justPrompted?: Set<string>
  clock: Clock
  /** What the person may do. A story accepts replies but no prompts, and a replayed file accepts neither. */
  capabilities: { prompts: boolean; replies: boolean }
}

export function createChatView(store: ChatStore, drafts = createMemoryDrafts()): ChatView {
  return {
    store,
    drafts,
    folds: createFolds(),
    chosenTexts: createStore(() => ({})),
    elements: new Map(),
    clock: wallClock,
    capabilities: { prompts: true, replies: true },
  }
}

export const ChatViewContext = createContext<ChatView | undefined>(undefined)

export function useChatView(): ChatView {
  const view = useContext(ChatViewContext)
  if (!view) throw new Error('This component must be rendered inside a chat.')
  return view
}

export function useChatState<Selected>(select: (state: ChatState) => Selected): Selected {
  return useStore(useChatView().store, select)
}

export function useRunsInOtherTab(id: string): boolean {
  return useChatState((state) => state.running[id] === 'other-tab')
}

/** The transcript is undefined until its snapshot has arrived. */
export function useTranscript(id: string): Transcript | undefined {
  return useChatState((state) => state.transcripts.get(id)?.transcript)
}

/** A long conversation shows its last exchanges first. This is true until the earlier ones have arrived. */
export function useIsPartlyLoaded(id: string): boolean {
  return useChatState((state) => state.transcripts.get(id)?.skipped !== undefined)
}

export function useLastExchange<Selected>(
  id: string | undefined,
  select: (exchange: Exchange) => Selected,
): Selected | undefined {
  return useChatState((state) => {
    const transcript = state.transcripts.get(id ?? '')?.transcript
    const exchange = transcript && lastItem(transcript)
    return exchange && select(exchange)
  })
}

import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { createContext, type ReactElement, type ReactNode, use } from 'react'
import { useStore } from 'zustand'
import { lastItem } from '../transcript/list'
import type { Exchange, Transcript } from '../transcript/model'
import { type Clock, wallClock } from './clock'
import { createMemoryDrafts, type DraftStore } from './drafts'
import { createEngineClient, type EngineClient, type EngineFetch } from './engine-client'
import { createFeedHub, type FeedLink } from './feed/hub'
import { createFolds, type FoldStore } from './folds'
import { type ChatState, type ChatStore, createChatStore } from './store'

export type Chat = {
  client: EngineClient
  link: FeedLink
  store: ChatStore
  queries: QueryClient
  drafts: DraftStore
  folds: FoldStore
  clock: Clock
  /** What the person may do. A story accepts replies but no prompts, and a replayed file accepts neither. */
  capabilities: { prompts: boolean; replies: boolean }
}

type ChatOptions = { drafts?: DraftStore; share?: (own: FeedLink) => FeedLink }

/** Without options, the chat uses only `fetch`: no browser storage, and no feed shared with other tabs. */
export function createChat(fetch: EngineFetch, { drafts = createMemoryDrafts(), share }: ChatOptions = {}): Chat {
  const client = createEngineClient(fetch)
  // The engine is on this machine, so the browser's idea of being offline does not apply.
  const always = { networkMode: 'always', retry: false } as const
  const queries = new QueryClient({ defaultOptions: { queries: always, mutations: always } })
  const link = createFeedHub((...request) => client.openFeed(...request))
  return {
    client,
    link: share?.(link) ?? link,
    store: createChatStore(),
    queries,
    drafts,
    folds: createFolds(),
    clock: wallClock,
    capabilities: { prompts: true, replies: true },
  }
}

const ChatContext = createContext<Chat | undefined>(undefined)

export function ChatProvider({ chat, children }: { chat: Chat; children: ReactNode }): ReactElement {
  return (
    <ChatContext value={chat}>
      <QueryClientProvider client={chat.queries}>{children}</QueryClientProvider>
    </ChatContext>
  )
}

export function useChat(): Chat {
  const chat = use(ChatContext)
  if (!chat) throw new Error('This component needs a ChatProvider above it.')
  return chat
}

export function useChatState<Selected>(select: (state: ChatState) => Selected): Selected {
  return useStore(useChat().store, select)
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

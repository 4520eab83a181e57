import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { createContext, type ReactElement, type ReactNode, use } from 'react'
import type { DraftStore } from './drafts'
import { createEngineClient, type EngineClient, type EngineFetch } from './engine-client'
import type { FeedLink } from './feed/hub'
import { createLazyHub } from './feed/lazy-hub'
import { createChatStore } from './store'
import { type ChatView, ChatViewContext, createChatView } from './view'

/** A chat whose conversations an engine runs. */
export type Chat = ChatView & { client: EngineClient; link: FeedLink; queries: QueryClient }

type ChatOptions = { drafts?: DraftStore; share?: (own: FeedLink) => FeedLink }

/** Without options, the chat uses only `fetch`: no browser storage, and no feed shared with other tabs. */
export function createChat(fetch: EngineFetch, { drafts, share }: ChatOptions = {}): Chat {
  const client = createEngineClient(fetch)
  // The engine is on this machine, so the browser's idea of being offline does not apply.
  const always = { networkMode: 'always', retry: false } as const
  const queries = new QueryClient({ defaultOptions: { queries: always, mutations: always } })
  const link = createLazyHub((...request) => client.openFeed(...request))
  return {
    ...createChatView(createChatStore(), drafts),
    justPrompted: new Set(),
    client,
    link: share?.(link) ?? link,
    queries,
  }
}

const ChatContext = createContext<Chat | undefined>(undefined)

export function ChatProvider({ chat, children }: { chat: Chat; children: ReactNode }): ReactElement {
  return (
    <ChatContext value={chat}>
      <ChatViewContext value={chat}>
        <QueryClientProvider client={chat.queries}>{children}</QueryClientProvider>
      </ChatViewContext>
    </ChatContext>
  )
}

export function useChat(): Chat {
  const chat = use(ChatContext)
  if (!chat) throw new Error('This component needs a ChatProvider above it.')
  return chat
}

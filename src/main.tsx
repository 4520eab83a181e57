import './ui/theme.css'
import { type ReactElement, StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { Router, useLocation } from 'wouter'
import { useStore } from 'zustand'
import { BASE_PATH } from './chat/base-path'
import { type Chat, ChatProvider, createChat } from './chat/chat'
import { createDrafts } from './chat/drafts'
import { shareAcrossTabs } from './chat/feed/shared-link'
import { fetchWithToken } from './chat/fetch-with-token'
import { keepFiles } from './chat/keep-files'
import { signInFromAddress, tokenStore } from './chat/launcher-token'
import { HASH_ROUTING } from './page-host/hash-location'
import { App } from './ui/app'
import { lazyPart } from './ui/lazy-part'
import { warmUpMarkdown } from './ui/markdown/warm-up'

const WARM_UP_AFTER_MS = 300
const isStatic = import.meta.env.MODE === 'static'
const isTeam = document.documentElement.dataset.team !== undefined
const TeamPage = lazyPart('The team’s page', async () => (await import('./ui/team/team-page')).TeamPage)
const Gallery = lazyPart('The gallery', async () => (await import('./demo/gallery')).Gallery)
const TokenPage = lazyPart('The sign-in page', async () => (await import('./ui/token-page')).TokenPage)

function chatWithPageEngine(): Chat {
  const engine = import('./page-host/engine-fetch').then(({ startEngineFetch }) => startEngineFetch())
  return createChat(async (url, init) => (await engine)(url, init), {
    drafts: keepFiles(createDrafts(), 'upshot'),
  })
}

function chatWithLauncher(): Chat {
  const token = (): string | undefined => tokenStore.getState().token
  const chat = createChat(fetchWithToken(token), {
    drafts: keepFiles(createDrafts(), 'upshot'),
    share: (own) => shareAcrossTabs(own, token),
  })
  chat.store.subscribe(({ feedLost }) => {
    if (feedLost !== 'token') return
    tokenStore.setState({ token: undefined })
    chat.store.setState({ feedLost: undefined })
    chat.queries.clear()
  })
  return chat
}

/** A team's page makes its chat once it knows who has signed in. */
const chat = isTeam ? undefined : isStatic ? chatWithPageEngine() : chatWithLauncher()

function Page(): ReactElement {
  const [path] = useLocation()
  const token = useStore(tokenStore, (state) => state.token)
  if (/^\/demo(\/|$)/.test(path)) return <Gallery />
  if (!chat) return <TeamPage />
  if (!isStatic && !token) return <TokenPage />
  return (
    <ChatProvider chat={chat}>
      <App key={token} />
    </ChatProvider>
  )
}

async function start(): Promise<void> {
  // The printed address leads to the launcher's current backend, whatever this tab chose before.
  if (chat && !isStatic && (await signInFromAddress())) chat.drafts.setState({ backend: undefined })
  createRoot(document.getElementById('root') as HTMLElement).render(
    <StrictMode>
      <Router {...(isStatic ? HASH_ROUTING : { base: BASE_PATH })}>
        <Page />
      </Router>
    </StrictMode>,
  )
  setTimeout(warmUpMarkdown, WARM_UP_AFTER_MS)
}

void start()

import './ui/theme.css'
import { type ReactElement, StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { Router, useLocation } from 'wouter'
import { ChatProvider, createChat } from './chat/chat'
import type { EngineFetch } from './chat/engine-client'
import { shareAcrossTabs } from './chat/feed/shared-link'
import { HASH_ROUTING } from './page-host/hash-location'
import { App } from './ui/app'
import { lazyPart } from './ui/lazy-part'
import { warmUpMarkdown } from './ui/markdown/warm-up'

const WARM_UP_AFTER_MS = 300
const isStatic = import.meta.env.MODE === 'static'
const Gallery = lazyPart('The gallery', async () => (await import('./demo/gallery')).Gallery)

function reachEngine(): EngineFetch {
  if (!isStatic) return (url, init) => fetch(url, init)
  const engine = import('./page-host/page-engine').then(({ startPageEngine }) => startPageEngine())
  return async (url, init) => (await engine).fetch(new Request(`http://engine${url}`, init))
}

const chat = createChat(reachEngine(), isStatic ? undefined : shareAcrossTabs)

function Page(): ReactElement {
  const [path] = useLocation()
  if (/^\/demo(\/|$)/.test(path)) return <Gallery />
  return (
    <ChatProvider chat={chat}>
      <App />
    </ChatProvider>
  )
}

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <Router {...(isStatic && HASH_ROUTING)}>
      <Page />
    </Router>
  </StrictMode>,
)
setTimeout(warmUpMarkdown, WARM_UP_AFTER_MS)

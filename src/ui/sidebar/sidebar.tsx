import { ChartColumn, Clapperboard, Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { Link, useLocation } from 'wouter'
import { focusComposer } from '../composer/focus-composer'
import { BackendStatus } from './backend-status'
import { Brand } from './brand'
import { ConversationList } from './conversation-list'

type Props = { openId?: string; onConnect: () => void; onNavigate: () => void }

export function Sidebar({ openId, onConnect, onNavigate }: Props): ReactElement {
  const [path, navigate] = useLocation()
  function startNew(): void {
    if (path !== '/') navigate('/')
    onNavigate()
    focusComposer()
  }

  return (
    <nav aria-label="Conversations" className="flex h-full flex-col bg-side pt-2.5">
      <Brand />
      <button type="button" onClick={startNew} className="side-item mx-2.5 mt-1">
        <Plus />
        New conversation
      </button>
      <Link
        href="/insights"
        aria-current={path === '/insights' ? 'page' : undefined}
        onClick={onNavigate}
        className="side-item mx-2.5"
      >
        <ChartColumn />
        Insights
      </Link>
      <Link href="/demo" className="side-item mx-2.5">
        <Clapperboard />
        Demo and replay
      </Link>
      <ConversationList openId={openId} onNavigate={onNavigate} />
      <BackendStatus openId={openId} onConnect={onConnect} />
    </nav>
  )
}

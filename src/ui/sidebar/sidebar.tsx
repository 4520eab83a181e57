import { ArrowUpRight, Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { useLocation } from 'wouter'
import { focusComposer } from '../composer/focus-composer'
import { BackendStatus } from './backend-status'
import { ConversationList } from './conversation-list'
import { ThemeButton } from './theme-button'

type Props = { openId?: string; onConnect: () => void; onNavigate: () => void }

export function Sidebar({ openId, onConnect, onNavigate }: Props): ReactElement {
  const [, navigate] = useLocation()
  function startNew(): void {
    if (openId) navigate('/')
    onNavigate()
    focusComposer()
  }

  return (
    <nav aria-label="Conversations" className="flex h-full flex-col bg-side pt-2.5">
      <div className="flex items-center gap-2 py-1 ps-4.5 pe-3 text-base font-semibold">
        <ArrowUpRight className="size-4 text-accent" strokeWidth={3} />
        <span className="grow">Upshot</span>
        <ThemeButton />
      </div>
      <button type="button" onClick={startNew} className="side-item mx-2.5 mt-1">
        <Plus />
        New conversation
      </button>
      <ConversationList openId={openId} onNavigate={onNavigate} />
      <BackendStatus onConnect={onConnect} />
    </nav>
  )
}

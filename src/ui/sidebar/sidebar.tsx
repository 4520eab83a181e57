import { ChartColumn, Clapperboard, Command, Plus, Search, Settings } from 'lucide-react'
import { type ReactElement, use } from 'react'
import { Link, useLocation } from 'wouter'
import { COMMANDS } from '../commands/catalog'
import { labelOf } from '../commands/keys'
import { runCommand } from '../commands/registry'
import { TeamContext } from '../team-context'
import { BackendStatus } from './backend-status'
import { Brand } from './brand'
import { ConversationList } from './conversation-list'

type Props = { openId?: string; onConnect: () => void; onNavigate: () => void }

export function Sidebar({ openId, onConnect, onNavigate }: Props): ReactElement {
  const [path] = useLocation()
  const team = use(TeamContext)
  return (
    <nav aria-label="Conversations" className="flex h-full flex-col bg-side contain-strict still-layer pt-2.5">
      <Brand>
        <button
          type="button"
          className="icon-button"
          aria-label="Commands"
          title={`Commands (${labelOf(COMMANDS.palette.keys)})`}
          onClick={() => runCommand('palette')}
        >
          <Command />
        </button>
        <button
          type="button"
          className="icon-button"
          aria-label="Settings"
          title="Settings"
          onClick={() => runCommand('settings')}
        >
          <Settings />
        </button>
      </Brand>
      <button type="button" onClick={() => runCommand('new')} className="side-item mx-2.5 mt-1">
        <Plus />
        New conversation
      </button>
      <button type="button" onClick={() => runCommand('search')} className="side-item mx-2.5">
        <Search />
        Search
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
      {team && <team.Account />}
    </nav>
  )
}

import { PanelRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { useSearch } from 'wouter'
import { useChatState } from '../../chat/chat'
import { useBackend, useConversations } from '../../chat/lists'
import type { RunStatus } from '../../engine/contract'
import { OpenAsk } from '../asks/open-ask'
import { CommandMenu } from '../commands/command-menu'
import { Composer } from '../composer/composer'
import { useSender } from '../composer/use-sender'
import { Notice } from '../notice'
import { Toggle } from '../toggle'
import { Header } from './header'
import { Log } from './log'
import { Welcome } from './welcome'

const ELSEWHERE: Partial<Record<RunStatus, string>> = {
  elsewhere: 'Another client is running this session. Its exchange appears here when it ends.',
  'other-tab': 'Another tab is running this conversation. Answer or stop it there.',
}

const LOST = {
  unreachable: 'Upshot itself cannot be reached. Check that it is still running in its terminal.',
  token: 'Upshot now needs its token. Open the address that it printed in its terminal.',
}

type Props = { id?: string; onMenu: () => void; onConnect: () => void; inspecting: boolean; onInspect: () => void }

/** With no id it is a new conversation. The composer stays mounted when that gets its id, and so keeps the focus. */
export function ConversationPage({ id, onMenu, onConnect, inspecting, onInspect }: Props): ReactElement {
  const summary = useConversations().find((conversation) => conversation.id === id)
  const target = Number(new URLSearchParams(useSearch()).get('exchange')) || undefined
  const sender = useSender(id, summary)
  const hasFolder = useBackend(summary?.backend).data?.can.chooseFolder
  const elsewhere = useChatState((state) => ELSEWHERE[state.running[id ?? ''] ?? 'working'])
  const feedLost = useChatState((state) => state.feedLost)
  return (
    <main className="@container flex min-w-0 grow flex-col">
      <Header
        key={`header:${id}`}
        id={id}
        title={id === undefined ? 'New conversation' : summary?.title}
        agent={sender.agent}
        cwd={sender.cwd ?? (hasFolder ? 'server’s folder' : undefined)}
        onMenu={onMenu}
      >
        {id !== undefined && <Toggle label="Inspector" Icon={PanelRight} on={inspecting} onClick={onInspect} />}
        {id !== undefined && <CommandMenu />}
      </Header>
      {id === undefined ? <Welcome sender={sender} onConnect={onConnect} /> : <Log key={id} id={id} target={target} />}
      <div className="column flex min-h-0 flex-col gap-2.5 pb-4">
        {feedLost && (
          <Notice
            alert
            level="warning"
            title={feedLost === 'token' ? 'Token needed' : 'Reconnecting'}
            text={LOST[feedLost]}
          />
        )}
        {elsewhere && <Notice level="info" text={elsewhere} />}
        {id !== undefined && <OpenAsk id={id} />}
        <Composer id={id} sender={sender} />
      </div>
    </main>
  )
}

import type { ReactElement } from 'react'
import { useChatState } from '../../chat/chat'
import { useConversations } from '../../chat/lists'
import { OpenAsk } from '../asks/open-ask'
import { Composer } from '../composer/composer'
import { useSender } from '../composer/use-sender'
import { Notice } from '../notice'
import { Header } from './header'
import { Log } from './log'
import { Welcome } from './welcome'

type Props = { id?: string; onMenu: () => void; onConnect: () => void }

/** With no id it is a new conversation. The composer stays mounted when that gets its id, and so keeps the focus. */
export function ConversationPage({ id, onMenu, onConnect }: Props): ReactElement {
  const summary = useConversations().find((conversation) => conversation.id === id)
  const sender = useSender(id, summary)
  const feedLost = useChatState((state) => state.feedLost)
  return (
    <main className="flex min-w-0 grow flex-col">
      <Header
        key={`header:${id}`}
        id={id}
        title={id === undefined ? 'New conversation' : summary?.title}
        agent={sender.agent}
        cwd={sender.cwd}
        onMenu={onMenu}
      />
      {id === undefined ? <Welcome sender={sender} onConnect={onConnect} /> : <Log key={id} id={id} />}
      <div className="column grid shrink-0 grid-cols-1 gap-2.5 pb-4">
        {feedLost && (
          <Notice
            alert
            level="warning"
            title="Reconnecting"
            text="Upshot itself cannot be reached. Check that it is still running in its terminal."
          />
        )}
        {id !== undefined && <OpenAsk id={id} />}
        <Composer id={id} sender={sender} />
      </div>
    </main>
  )
}

import { type ReactElement, useState } from 'react'
import { useRoute } from 'wouter'
import { useFeed } from '../chat/feed/use-feed'
import { ConversationPage } from './conversation/conversation-page'
import { lazyPart } from './lazy-part'
import { Modal } from './modal'
import { Sidebar } from './sidebar/sidebar'

const LiveInspector = lazyPart('The inspector', async () => (await import('./inspector/live-inspector')).LiveInspector)
const ConnectForm = lazyPart('Connect', async () => (await import('./sidebar/connect-form')).ConnectForm)
const InsightsPage = lazyPart('Insights', async () => (await import('./insights/insights-page')).InsightsPage)

export function App(): ReactElement {
  const id = useRoute('/c/:id')[1]?.id
  const [showsInsights] = useRoute('/insights')
  const [modal, setModal] = useState<'drawer' | 'connect'>()
  const [inspecting, setInspecting] = useState(false)
  useFeed(id)
  const close = (): void => setModal(undefined)
  const connect = (): void => setModal('connect')
  const sidebar = <Sidebar openId={id} onConnect={connect} onNavigate={close} />

  return (
    <div className="flex h-dvh">
      <div className="hidden w-62 shrink-0 border-e border-line md:block">{sidebar}</div>
      <div className="beside-inspector">
        {showsInsights ? (
          <InsightsPage onMenu={() => setModal('drawer')} />
        ) : (
          <ConversationPage
            id={id}
            onMenu={() => setModal('drawer')}
            onConnect={connect}
            inspecting={inspecting}
            onInspect={() => setInspecting(!inspecting)}
          />
        )}
        {inspecting && id !== undefined && <LiveInspector key={id} id={id} onClose={() => setInspecting(false)} />}
      </div>
      {modal === 'drawer' && (
        <Modal label="Conversations" onClose={close} className="h-dvh max-h-none w-72 border-e">
          {sidebar}
        </Modal>
      )}
      {modal === 'connect' && <ConnectForm onClose={close} />}
    </div>
  )
}

import { type ReactElement, use, useState } from 'react'
import { useLocation, useRoute } from 'wouter'
import { useFeed } from '../chat/feed/use-feed'
import { useHost } from '../chat/lists'
import { useForgetErased } from '../chat/use-forget-erased'
import { Attention } from './attention/attention'
import { Palette } from './commands/palette'
import { useCommand } from './commands/registry'
import { useShortcuts } from './commands/use-shortcuts'
import { ConversationPage } from './conversation/conversation-page'
import { lazyPart } from './lazy-part'
import { Library } from './library/library'
import { Modal } from './modal'
import { PageEnvironment } from './page-environment'
import { Sidebar } from './sidebar/sidebar'
import { TeamContext } from './team-context'
import { useFocus } from './use-focus'

const LiveInspector = lazyPart('The inspector', async () => (await import('./inspector/live-inspector')).LiveInspector)
const InsightsPage = lazyPart('Insights', async () => (await import('./insights/insights-page')).InsightsPage)

const DIALOGS = {
  connect: lazyPart('Connect', async () => (await import('./sidebar/connect-form')).ConnectForm),
  // The palette is not lazy, because keys typed while it loaded would land in the composer.
  palette: Palette,
  shortcuts: lazyPart('The shortcuts', async () => (await import('./commands/shortcut-sheet')).ShortcutSheet),
  rules: lazyPart('The rules', async () => (await import('./asks/rules-dialog')).RulesDialog),
  settings: lazyPart('Settings', async () => (await import('./settings-dialog')).SettingsDialog),
}

/** `height` is a class, for a page that shows more than the chat. */
export function App({ height = 'h-dvh' }: { height?: string }): ReactElement {
  const { focusComposer } = useFocus()
  const id = useRoute('/c/:id')[1]?.id
  const [showsInsights] = useRoute('/insights')
  const [modal, setModal] = useState<'drawer' | keyof typeof DIALOGS>()
  const [inspecting, setInspecting] = useState(false)
  const team = use(TeamContext)
  useFeed(id)
  useForgetErased(id)
  const close = (): void => setModal(undefined)
  const connect = (): void => setModal('connect')
  const [path, navigate] = useLocation()
  useShortcuts()
  useCommand('new', () => {
    if (path !== '/') navigate('/')
    close()
    focusComposer()
  })
  useCommand('insights', () => navigate('/insights'))
  useCommand('inspect', id !== undefined && (() => setInspecting(!inspecting)))
  useCommand('connect', useHost()?.canConnect && connect)
  useCommand('palette', () => setModal('palette'))
  useCommand('shortcuts', () => setModal('shortcuts'))
  useCommand('rules', () => setModal('rules'))
  useCommand('settings', () => setModal('settings'))
  const Dialog = modal && modal !== 'drawer' ? DIALOGS[modal] : undefined
  const sidebar = <Sidebar openId={id} onConnect={connect} onNavigate={close} />

  return (
    <PageEnvironment>
      <div className={`flex ${height}`}>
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
        <Attention openId={id} />
        <Library openId={id} onLeave={close} />
        {team && <team.Dialogs openId={id} />}
        {Dialog && <Dialog onClose={close} />}
      </div>
    </PageEnvironment>
  )
}

import { GitFork, PanelRight } from 'lucide-react'
import { type ReactElement, useCallback, useState } from 'react'
import { Link, useSearch } from 'wouter'
import { useConversations, useHost } from '../../chat/lists'
import { useChatState, useLastExchange } from '../../chat/view'
import type { RunStatus } from '../../engine/api/contract'
import { useFoldCommands } from '../activity/use-fold-commands'
import { OpenAsk } from '../asks/open-ask'
import { StandingApprovals } from '../asks/standing-approvals'
import { Announcer } from '../attention/announcer'
import { CommandMenu } from '../commands/command-menu'
import { Composer } from '../composer/composer'
import { useRescueQueueEdits } from '../composer/queue-edits'
import { useSender } from '../composer/use-sender'
import { backendName } from '../format'
import { lazyPart } from '../lazy-part'
import { Notice } from '../notice'
import { CurrentPlan } from '../plan/current-plan'
import { FolderContext } from '../project/folder-context'
import { ReviewContext, type ReviewTarget } from '../project/review-context'
import { Toggle } from '../toggle'
import { Usage } from '../usage/usage'
import { ConnectionNotices } from './connection-notices'
import { Header } from './header'
import { Log } from './log'
import { RewindProvider } from './rewind'
import { Welcome } from './welcome'

const QueueList = lazyPart('The queue', async () => (await import('../composer/queue-list')).QueueList)
const FolderNotice = lazyPart('The folder', async () => (await import('./folder-notice')).FolderNotice)
const ProjectTools = lazyPart('The project', async () => (await import('../project/project-tools')).ProjectTools)
const LoginNotice = lazyPart('The login', async () => (await import('../project/login-notice')).LoginNotice)

const ELSEWHERE: Partial<Record<RunStatus, string>> = {
  elsewhere: 'Another client is running this session. Its exchange appears here when it ends.',
  'other-tab': 'Another tab is running this conversation. Answer or stop it there.',
}

const FEED_LOST = 'Upshot itself cannot be reached. Check that it is still running in its terminal.'

type Props = { id?: string; onMenu: () => void; onConnect: () => void; inspecting: boolean; onInspect: () => void }

/** With no id, this is a new conversation. The composer stays mounted when the id arrives, and so keeps the focus. */
export function ConversationPage({ id, onMenu, onConnect, inspecting, onInspect }: Props): ReactElement {
  const summary = useConversations().find((conversation) => conversation.id === id)
  const target = Number(new URLSearchParams(useSearch()).get('exchange')) || undefined
  const sender = useSender(id, summary)
  useFoldCommands(id)
  useRescueQueueEdits(summary)
  const hasFolder = sender.backend?.can.chooseFolder && sender.backend.address !== undefined
  const { queue = [], steering = [], paused, forkOf } = summary ?? {}
  const elsewhere = useChatState((state) => ELSEWHERE[state.running[id ?? ''] ?? 'working'])
  const feedLost = useChatState((state) => state.feedLost && (state.feedProblem ?? FEED_LOST))
  const isLocal = useHost()?.seesFolders && sender.backend?.isLocal && !summary?.unconfirmedCwd
  const [review, setReview] = useState<{ id?: string; target?: ReviewTarget }>({})
  const onReview = useCallback((to?: ReviewTarget) => setReview({ id, target: to }), [id])
  const { offerError } = sender
  const wasRefused = useLastExchange(id, ({ end }) => end?.code === 'auth_required')
  const needsLogin = wasRefused || offerError?.cause === 'auth_required'
  return (
    <FolderContext value={summary?.cwd}>
      <ReviewContext value={isLocal && summary?.cwd ? onReview : undefined}>
        <main className="@container flex min-w-0 grow flex-col">
          <Header
            key={`header:${id}`}
            id={id}
            title={id === undefined ? 'New conversation' : summary?.title}
            backend={sender.backend && backendName(sender.backend)}
            agent={sender.agent}
            cwd={sender.cwd ?? (hasFolder && !summary?.unconfirmedCwd ? 'server’s folder' : undefined)}
            onMenu={onMenu}
          >
            {isLocal && (
              <ProjectTools
                id={id}
                sender={sender}
                target={review.id === id ? review.target : undefined}
                onReview={onReview}
              />
            )}
            {forkOf && (
              <Link
                href={`/c/${forkOf.id}?exchange=${forkOf.exchange}`}
                title="The conversation that this is a fork of"
                className="header-button"
              >
                <GitFork />
                <span className="@max-2xl:sr-only">Original</span>
              </Link>
            )}
            {id !== undefined && <Usage id={id} />}
            {id !== undefined && <Toggle label="Inspector" Icon={PanelRight} on={inspecting} onClick={onInspect} />}
            {id !== undefined && (
              <div className="flex min-w-7 shrink-0 pointer-coarse:min-w-9">
                <CommandMenu />
              </div>
            )}
          </Header>
          {/* In a low window an ask leaves the log and the plan no room, so they are pushed up, where scrolling reaches them. */}
          <div className="flex min-h-0 grow flex-col-reverse overflow-y-auto">
            <div className="flex h-full flex-col justify-end">
              {id === undefined ? (
                <Welcome sender={sender} onConnect={onConnect} />
              ) : (
                <RewindProvider id={id} sender={sender}>
                  <div className="flex min-h-32 grow flex-col">
                    <Log key={id} id={id} target={target} />
                  </div>
                </RewindProvider>
              )}
              <div className="column shrink-0 pb-2.5 empty:hidden">{id !== undefined && <CurrentPlan id={id} />}</div>
              <div className="column still-layer flex max-h-full shrink-0 flex-col gap-2.5 pb-4">
                {feedLost && (
                  <Notice
                    alert
                    level="warning"
                    title={feedLost === FEED_LOST ? 'Reconnecting' : undefined}
                    text={feedLost}
                  />
                )}
                {elsewhere && <Notice level="info" text={elsewhere} />}
                {summary?.unconfirmedCwd && <FolderNotice key={id} id={summary.id} folder={summary.unconfirmedCwd} />}
                {summary && <ConnectionNotices key={`connection:${id}`} summary={summary} />}
                {needsLogin && sender.backend && (
                  <LoginNotice
                    backend={sender.backend.id}
                    reason={wasRefused || sender.error ? undefined : offerError?.message}
                  />
                )}
                {id !== undefined && <OpenAsk id={id} />}
                {summary && queue.length + steering.length > 0 && (
                  <QueueList key={`queue:${id}`} summary={summary} canSteer={sender.backend?.can.steer ?? false} />
                )}
                {summary && <StandingApprovals key={`approvals:${id}`} summary={summary} />}
                <Composer id={id} sender={sender} isLocal={isLocal} queues={queue.length > 0 && !paused} />
              </div>
            </div>
          </div>
          <Announcer id={id} />
        </main>
      </ReviewContext>
    </FolderContext>
  )
}

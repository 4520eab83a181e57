import { type ReactElement, type ReactNode, useEffect, useMemo, useSyncExternalStore } from 'react'
import { type ChatView, ChatViewContext, createChatView } from '../chat/view'
import { RetryButtons } from '../ui/conversation/retry-buttons'
import { type Environment, EnvironmentContext } from '../ui/environment'
import { lazyPart } from '../ui/lazy-part'
import { NO_VIEWS, ViewsContext } from '../ui/views/views'
import type { LookProps } from './look-props'
import type { Session } from './session'

type Shared = { view: ChatView; actions: Pick<Environment, 'reply' | 'loadBlob' | 'Retry' | 'AskCard'> }

const AskCard = lazyPart('The request', async () => (await import('../ui/asks/ask-card')).AskCard)

const shared = new WeakMap<Session, Shared>()

/** The parts of one chat share their folds, draft and focus, wherever in the application each is mounted. */
function sharedBy(session: Session): Shared {
  const known = shared.get(session) ?? {
    view: createChatView(session.log.store),
    actions: {
      AskCard,
      reply: (_, askId, reply) => session.reply(askId, reply),
      async loadBlob(_, blobId) {
        const data = session.fileData(blobId)
        if (data === undefined) throw new Error('This file is not in the saved conversation.')
        return data
      },
      Retry: (props) => <RetryButtons {...props} onRetry={async () => void session.retry()} />,
    },
  }
  shared.set(session, known)
  return known
}

const subscribeToNothing = () => () => {}

/** Markdown, scrolling and asks need a browser. On the server, and during hydration, they draw nothing. */
export function InBrowser({ children }: { children: ReactNode }): ReactNode {
  return (
    useSyncExternalStore(
      subscribeToNothing,
      () => true,
      () => false,
    ) && children
  )
}

type Props = LookProps & { session: Session; isChat?: boolean; children: ReactNode }

/** The outer element is the application's to size. Everything inside it is styled by react.css alone. */
export function Frame({
  session,
  isChat,
  views = NO_VIEWS,
  activity = 'folded',
  enter = 'auto',
  theme,
  className = '',
  style,
  children,
}: Props): ReactElement {
  const { view, actions } = sharedBy(session)
  const environment = useMemo(() => ({ ...actions, activity, enter }), [actions, activity, enter])
  useEffect(() => {
    for (const name of Object.keys(views)) session.viewNames.add(name)
  }, [session, views])
  return (
    <div className={`upshot ${isChat ? 'upshot-chat ' : ''}${className}`.trim()} style={style}>
      <div
        data-theme={theme}
        className={`@container text-sm text-ink antialiased ${isChat ? 'flex min-h-0 flex-[1_1_32rem] flex-col rounded-[inherit] bg-page' : ''}`}
      >
        <ChatViewContext.Provider value={view}>
          <EnvironmentContext.Provider value={environment}>
            <ViewsContext.Provider value={views}>{children}</ViewsContext.Provider>
          </EnvironmentContext.Provider>
        </ChatViewContext.Provider>
      </div>
    </div>
  )
}

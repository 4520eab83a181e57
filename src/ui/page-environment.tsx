import { type ReactElement, type ReactNode, useMemo } from 'react'
import { loadBlob, sendReply } from '../chat/actions'
import { useChat } from '../chat/chat'
import { ExchangeLink } from './conversation/exchange-link'
import { LogTools } from './conversation/log-tools'
import { type Environment, EnvironmentContext } from './environment'
import { lazyPart } from './lazy-part'
import { usePreferences } from './preferences'
import { ExchangeChanges } from './project/exchange-changes'

const AskCard = lazyPart('The request', async () => (await import('./asks/page-ask-card')).PageAskCard)
const Retry = lazyPart('Retry', async () => (await import('./conversation/page-retry')).PageRetry)
const HookChips = lazyPart('The hooks', async () => (await import('./hooks/hook-chips')).HookChips)
const HookNotices = lazyPart('The hooks', async () => (await import('./hooks/hook-notices')).HookNotices)

const PARTS = { AskCard, Retry, LogTools, ExchangeLink, HookChips, HookNotices, Changes: ExchangeChanges }

/** Connects the chat's components to the engine, the browser's preferences, the router and the page's commands. */
export function PageEnvironment({ children }: { children: ReactNode }): ReactElement {
  const { client } = useChat()
  const activity = usePreferences((all) => all.activity)
  const enter = usePreferences((all) => all.enter)
  const actions = useMemo(
    (): Pick<Environment, 'reply' | 'loadBlob'> => ({
      reply: (...request) => sendReply(client, ...request),
      loadBlob: (...request) => loadBlob(client, ...request),
    }),
    [client],
  )
  const environment = useMemo(() => ({ ...PARTS, ...actions, activity, enter }), [actions, activity, enter])
  return <EnvironmentContext value={environment}>{children}</EnvironmentContext>
}

import type { ReactElement, ReactNode } from 'react'
import { useLastExchange } from '../chat/view'
import { OpenAsk } from '../ui/asks/open-ask'
import { Announcer } from '../ui/attention/announcer'
import { Log } from '../ui/conversation/log'
import { CurrentPlan } from '../ui/plan/current-plan'
import type { AgentChat } from './agent-chat'
import { Frame, InBrowser } from './frame'
import type { LookProps } from './look-props'
import type { AgentChatOptions } from './options'
import { SessionComposer } from './session-composer'
import { CONVERSATION } from './session-log'
import { sessionOf } from './tracked-chat'
import { useAgentChat } from './use-agent-chat'

type OwnProps = LookProps & {
  /** The text in the empty message box. */
  placeholder?: string
  /** Shown until the first prompt is sent. */
  children?: ReactNode
}

/** Either the options of `useAgentChat`, or the `chat` that your own call of the hook returned. */
export type ChatProps<State = unknown> = OwnProps & (AgentChatOptions<State> | { chat: AgentChat<State> })

function Conversation({ children }: { children: ReactNode }): ReactElement {
  const hasBegun = useLastExchange(CONVERSATION, () => true)
  if (hasBegun) return <Log id={CONVERSATION} />
  return (
    <div className="column grid min-h-0 grow place-items-center overflow-y-auto py-6 text-center text-soft">
      <div className="upshot-view">{children}</div>
    </div>
  )
}

function ChatOf({ chat, placeholder, children, ...look }: OwnProps & { chat: object }): ReactElement {
  const session = sessionOf(chat)
  return (
    <Frame {...look} session={session} isChat>
      <div className="flex min-h-16 grow flex-col">
        <InBrowser>
          <Conversation>{children}</Conversation>
        </InBrowser>
      </div>
      <div className="column still-layer flex min-h-0 flex-col gap-2.5 pb-4">
        <InBrowser>
          <CurrentPlan id={CONVERSATION} />
          <OpenAsk id={CONVERSATION} />
        </InBrowser>
        <SessionComposer session={session} placeholder={placeholder} />
        <Announcer id={CONVERSATION} />
      </div>
    </Frame>
  )
}

function OwnChat<State>(props: OwnProps & AgentChatOptions<State>): ReactElement {
  return <ChatOf {...props} chat={useAgentChat(props)} />
}

/**
 * A whole chat with an agent. It needs `upshot-chat/react.css`, and fills the height of its parent.
 *
 * @example
 * <Chat url="/api/chat" views={{ get_weather: ({ args, output }) => <Weather city={args.city} report={output} /> }} />
 */
export function Chat<State = unknown>(props: ChatProps<State>): ReactElement {
  return 'chat' in props ? <ChatOf {...props} /> : <OwnChat {...props} />
}

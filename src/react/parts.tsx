import { type ComponentType, memo, type ReactElement } from 'react'
import { useLastExchange } from '../chat/view'
import { judge } from '../transcript/answer'
import type * as model from '../transcript/model'
import { Activity as ActivityView } from '../ui/activity/activity'
import { useChosenTurn } from '../ui/activity/chosen-text'
import { AnswerText } from '../ui/answer/answer-text'
import { OpenAsk } from '../ui/asks/open-ask'
import { ExchangeView } from '../ui/conversation/exchange-view'
import { OutsideCalls } from '../ui/views/outside-calls'
import type { AgentChat } from './agent-chat'
import { type ChatExchange, sourceOf } from './exchanges'
import { Frame, InBrowser } from './frame'
import type { LookProps } from './look-props'
import type { Session } from './session'
import { SessionComposer } from './session-composer'
import { CONVERSATION } from './session-log'
import { sessionOf } from './tracked-chat'

/** `exchange` is one of those that `useAgentChat` gives. */
export type ExchangeProps = LookProps & { exchange: ChatExchange }
/** `chat` is what `useAgentChat` returned. */
export type ChatPartProps<State = unknown> = LookProps & { chat: AgentChat<State> }

type Inner = { exchange: model.Exchange }

function exchangePart(Part: ComponentType<Inner>): ComponentType<ExchangeProps> {
  return memo(function ExchangePart({ exchange: given, ...look }: ExchangeProps) {
    const { owner, exchange } = sourceOf(given)
    return (
      <Frame {...look} session={owner as Session}>
        <InBrowser>
          <Part exchange={exchange} />
        </InBrowser>
      </Frame>
    )
  })
}

function WholeExchange({ exchange }: Inner): ReactElement {
  const isLast = useLastExchange(CONVERSATION, ({ index }) => index === exchange.index) ?? false
  return <ExchangeView id={CONVERSATION} exchange={exchange} isLast={isLast} />
}

function ActivityOnly({ exchange }: Inner): ReactElement {
  const { answer } = judge(exchange)
  const foldKey = `${CONVERSATION}:${exchange.index}`
  return (
    <div className="space-y-3">
      <ActivityView
        conversationId={CONVERSATION}
        foldKey={foldKey}
        exchange={exchange}
        answer={answer}
        shownIndex={answer?.turn.index}
      />
      <OutsideCalls conversationId={CONVERSATION} exchange={exchange} />
    </div>
  )
}

function AnswerOnly({ exchange }: Inner): ReactElement | null {
  const chosen = useChosenTurn(`${CONVERSATION}:${exchange.index}`, exchange)
  const verdict = judge(exchange)
  const turn = chosen ?? verdict.answer?.turn
  return turn ? <AnswerText key={turn.index} turn={turn} verdict={verdict} /> : null
}

/** One whole exchange: the prompt, the folded activity, the answer, and how it ended. */
export const Exchange: ComponentType<ExchangeProps> = exchangePart(WholeExchange)

/** An exchange's working activity, folded into one line, and the views that stand outside the fold. */
export const Activity: ComponentType<ExchangeProps> = exchangePart(ActivityOnly)

/** An exchange's answer as Markdown, also while it streams. */
export const Answer: ComponentType<ExchangeProps> = exchangePart(AnswerOnly)

/** The approval or the form that the agent waits on. It draws nothing while there is none. */
export function Ask<State>({ chat, ...look }: ChatPartProps<State>): ReactElement {
  return (
    <Frame {...look} session={sessionOf(chat)}>
      <InBrowser>
        <OpenAsk id={CONVERSATION} />
      </InBrowser>
    </Frame>
  )
}

/** The message box, with attachments, Send and Stop. */
export function Composer<State>({
  chat,
  placeholder,
  ...look
}: ChatPartProps<State> & { placeholder?: string }): ReactElement {
  const session = sessionOf(chat)
  return (
    <Frame {...look} session={session}>
      <SessionComposer session={session} placeholder={placeholder} />
    </Frame>
  )
}

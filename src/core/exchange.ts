import { type AnswerState, judge } from '../transcript/answer'
import type * as events from '../transcript/events'
import { toArray } from '../transcript/list'
import type * as model from '../transcript/model'
import { type PayloadContext, type StopPayload, stopPayload } from '../transcript/stop-payload'
import { type Status, statusOf, turnsInOrder } from '../transcript/view'

/* These shapes are promised to other programs. They are plain data, so that the model behind them is free to change. */

export type Outcome = events.Outcome | 'interrupted'

/** What the agent waits on. `schema` is a JSON Schema. */
export type Ask = { id: string; agent?: string; callId?: string; message?: string } & (
  | { kind: 'approval'; tool: string; args: string }
  | { kind: 'form'; schema?: unknown }
  | { kind: 'url'; url?: string }
  | { kind: 'limit' }
)

/** `args` is the text that the model wrote, usually JSON. There is no `outcome` while it is under way. */
export type Call = { id: string; name: string; args: string; output: string; outcome?: Outcome }

/** One model response. Only a child's has `parentCallId`, and only if the backend says which call it works for. */
export type Turn = {
  sessionId?: string
  parentCallId?: string
  agent?: string
  reasoning: string
  text: string
  calls: Call[]
}

/** A prompt and all that follows it, as it stands now. */
export type Exchange = {
  /** Its place in the conversation, from 1. */
  number: number
  prompt?: string
  status: Status
  answer?: { text: string; state: AnswerState }
  /** Every turn but the answer. A child's turns follow the turn that called it. */
  readonly activity: Turn[]
  /** What the agent waits on, oldest first. */
  asks: readonly Ask[]
  /** Present once it has ended. */
  payload?: StopPayload
}

function askOf(ask: events.Ask): Ask {
  const about = { id: ask.id, agent: ask.agent || undefined, callId: ask.callId }
  if (ask.kind === 'limit') return { ...about, kind: ask.kind }
  const { message } = ask
  if (ask.kind === 'approval') return { ...about, message, kind: ask.kind, tool: ask.tool, args: ask.args }
  return {
    ...about,
    message,
    ...(ask.kind === 'form' ? { kind: ask.kind, schema: ask.schema } : { kind: ask.kind, url: ask.url }),
  }
}

function activityOf(exchange: model.Exchange, answer?: model.Turn): Turn[] {
  const callOf = ({ id, name, args, output, result }: model.Call): Call => {
    const outcome = result?.outcome ?? (exchange.end && 'interrupted')
    return { id, name, args, output: result?.output ?? output, outcome }
  }
  return turnsInOrder(exchange).flatMap(({ session, turn }) => {
    // The thinking that led to the answer is activity too.
    if (turn === answer && !turn.reasoning) return []
    return {
      sessionId: session.id || undefined,
      parentCallId: session.parentCallId,
      agent: turn.agent || undefined,
      reasoning: turn.reasoning,
      text: turn === answer ? '' : turn.text,
      calls: toArray(turn.calls).map(callOf),
    }
  })
}

export function publicExchange(exchange: model.Exchange, context: PayloadContext): Exchange {
  const { answer } = judge(exchange)
  let activity: Turn[] | undefined
  return {
    number: exchange.index + 1,
    prompt: exchange.prompt?.text,
    status: statusOf(exchange),
    answer: answer && { text: answer.turn.text, state: answer.state },
    // Made when it is asked for, so that a delta costs the same however much came before it.
    get activity() {
      return (activity ??= activityOf(exchange, answer?.turn))
    },
    asks: exchange.asks.map(askOf),
    payload: stopPayload(exchange, context),
  }
}

import { type AnswerState, judge } from '../transcript/answer'
import type { Ask, Outcome } from '../transcript/events'
import type * as model from '../transcript/model'
import { type PayloadContext, type StopPayload, stopPayload } from '../transcript/stop-payload'
import { type Status, statusOf, turnsInOrder } from '../transcript/view'

/* These shapes are promised to other programs. They are plain data, so that the model behind them is free to change. */

/** `args` is the text that the model wrote, usually JSON. There is no `outcome` until it has a result. */
export type Call = { id: string; name: string; args: string; output: string; outcome?: Outcome }

/** One model response. Only a child's has `parentCallId`, and only if the backend says which call it works for. */
export type Turn = {
  sessionId: string
  parentCallId?: string
  agent: string
  reasoning: string
  text: string
  calls: Call[]
}

/** A prompt and all that follows it, as it stands now. */
export type Exchange = {
  /** Its place in the conversation, from 0. */
  index: number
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

function callOf({ id, name, args, output, result }: model.Call): Call {
  return { id, name, args, output: result?.output ?? output, outcome: result?.outcome }
}

function activityOf(exchange: model.Exchange, answer?: model.Turn): Turn[] {
  return turnsInOrder(exchange).flatMap(({ session: { id: sessionId, parentCallId }, turn }) => {
    const { agent, reasoning } = turn
    // The thinking that led to the answer is activity too.
    if (turn === answer && !reasoning) return []
    const text = turn === answer ? '' : turn.text
    return { sessionId, parentCallId, agent, reasoning, text, calls: turn.calls.map(callOf) }
  })
}

export function publicExchange(exchange: model.Exchange, context: PayloadContext): Exchange {
  const { answer } = judge(exchange)
  let activity: Turn[] | undefined
  return {
    index: exchange.index,
    prompt: exchange.prompt?.text,
    status: statusOf(exchange),
    answer: answer && { text: answer.turn.text, state: answer.state },
    // Made when it is asked for, so that a delta costs the same however much came before it.
    get activity() {
      return (activity ??= activityOf(exchange, answer?.turn))
    },
    asks: exchange.asks,
    payload: stopPayload(exchange, context),
  }
}

import { type Action, actionOf } from './action'
import { callOfAsk } from './decisions'
import type { Ask } from './events'
import type { Exchange } from './model'

/** What the agent would do if this ask were approved. Undefined for an ask that is about no call. */
export function actionOfAsk(exchange: Exchange, ask: Ask): Action | undefined {
  const call = callOfAsk(exchange, ask)?.call
  if (ask.kind !== 'approval') return call && ask.kind === 'form' ? actionOf(call) : undefined
  return actionOf({ name: ask.tool, kind: call?.kind, args: ask.args, isPartial: ask.isPartial })
}

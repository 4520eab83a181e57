import { emitInSession, MODEL } from './events'
import type { Session } from './session'
import type { Stage } from './stage'

const CONTEXT_LIMIT = 200_000
const DOLLARS_PER_MILLION = { input: 2, output: 10 }

type Charge = { readonly usage: object; readonly cost: number }

/** Books one model call to the session. */
export function charge(session: Session, tokens: Session['tokens']): Charge {
  const cost = (tokens.input * DOLLARS_PER_MILLION.input + tokens.output * DOLLARS_PER_MILLION.output) / 1e6
  session.tokens = tokens
  session.cost += cost
  return {
    usage: { input_tokens: tokens.input, output_tokens: tokens.output, cached_input_tokens: 0, cached_write_tokens: 0 },
    cost,
  }
}

export function emitUsage(stage: Stage, last?: Charge & { readonly reason: string }): void {
  const { tokens, cost } = stage.session
  emitInSession(stage, 'token_usage', {
    usage: {
      input_tokens: tokens.input,
      output_tokens: tokens.output,
      context_length: tokens.input + tokens.output,
      context_limit: CONTEXT_LIMIT,
      cost,
      last_message: last && { ...last.usage, Cost: last.cost, Model: MODEL.ref, finish_reason: last.reason },
    },
  })
}

import type { AgentEvent } from '../../transcript/events'
import type { Exchange } from '../../transcript/model'
import type { StopPayload } from '../../transcript/stop-payload'

/** An exchange whose hooks have finished. `events` are all that were logged from its prompt on. */
export type TracedExchange = {
  exchange: Exchange
  events: readonly AgentEvent[]
  payload: StopPayload
  conversationId: string
  backend: string
  protocol: string
  model?: string
  /** On a team server, the person's email address. */
  person?: string
}

export type ExchangeTrace = {
  /** The HTTP requests that `work` makes to the backend join this trace. */
  within<Result>(work: () => Result): Result
  /** It must return at once, and export in the background. */
  end(traced: TracedExchange): void
}

/** The host supplies this, so that the engine does not load a tracing SDK. */
export type Tracing = { begin(startedAt: number): ExchangeTrace }

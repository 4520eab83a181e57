import { itemAt } from '../../transcript/list'
import { stopPayload } from '../../transcript/stop-payload'
import type { ExchangeTrace } from '../tracing/tracing'
import { contextOf } from './audit-exchange'
import type { ConversationLog } from './conversation-log'
import type { Services } from './services'

/** The traces of one conversation's exchanges. It does nothing unless the host traces. */
export class Traces {
  private readonly log: ConversationLog
  private readonly services: Services
  /** By the index of their exchange. */
  private readonly open = new Map<number, ExchangeTrace>()

  constructor(log: ConversationLog, services: Services) {
    this.log = log
    this.services = services
  }

  private take(index: number): ExchangeTrace | undefined {
    const trace =
      this.open.get(index) ?? this.services.tracing?.begin(itemAt(this.log.transcript, index)?.startedAt ?? 0)
    this.open.delete(index)
    return trace
  }

  /** Runs a request of the latest exchange inside that exchange's trace. */
  within<Result>(work: () => Result): Result {
    const index = this.log.transcript.size - 1
    const trace = this.take(index)
    if (trace) this.open.set(index, trace)
    return trace ? trace.within(work) : work()
  }

  /** Call it once the exchange's hooks have finished. */
  end(index: number): void {
    const { log } = this
    const [trace, exchange] = [this.take(index), itemAt(log.transcript, index)]
    const payload = trace && exchange && stopPayload(exchange, contextOf(log))
    if (!trace || !exchange || !payload) return
    const { id: conversationId, backend, protocol, settings } = log.header
    void log.flush().then(() => {
      const start = log.events.findLastIndex((event) => event.type === 'prompt' && (event.index ?? Number.NaN) <= index)
      const events = log.events.slice(Math.max(0, start))
      trace.end({ exchange, events, payload, conversationId, backend, protocol, model: settings?.model })
    })
  }
}

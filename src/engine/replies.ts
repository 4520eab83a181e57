import type { Backend, Entry } from '../backends/backend'
import type { AgentEvent, Ask, Reply } from '../transcript/events'
import { isAtApprovalLimit } from '../transcript/model'
import { settles } from '../transcript/reduce'
import type { Conversation } from './conversation'
import { Refusal } from './refusal'

const APPROVE: Reply = { decision: 'approve' }

export type RepliesHost = {
  now: () => number
  isOver(): boolean
  /** An ask that was approved by rule is open again, since the backend did not take the reply. */
  reopened(event: AgentEvent): void
}

/** Takes one run's replies to its backend, oldest first and once: a backend may apply one to whichever ask is waiting. */
export class Replies {
  /** A reply that the backend has not yet been seen to take. */
  sending?: { ask: Ask; event: AgentEvent }
  /** Settles when every approval by rule has been delivered. */
  byRule: Promise<unknown> = Promise.resolve()
  private readonly conversation: Conversation
  private readonly backend: Backend
  private readonly host: RepliesHost
  private readonly undelivered = new Set<string>()

  constructor(conversation: Conversation, backend: Backend, host: RepliesHost) {
    this.conversation = conversation
    this.backend = backend
    this.host = host
  }

  /** Throws unless it is the one to answer now. */
  find(askId: string): Ask {
    const asks = this.conversation.exchange?.asks ?? []
    const ask = asks.find(({ id }) => id === askId)
    if (!ask || this.sending?.ask === ask) throw new Refusal(409, 'answered', 'This request has already been answered.')
    if (ask !== asks[0]) throw new Refusal(409, 'out_of_turn', 'An earlier request must be answered first.')
    return ask
  }

  /** What was typed into a form may be a secret, so only the decision is logged. */
  eventFor({ id: askId }: Ask, reply: Reply): AgentEvent {
    const logged = reply.decision === 'approve' ? { decision: reply.decision, always: reply.always } : reply
    return { at: this.host.now(), type: 'reply', askId, reply: logged }
  }

  async deliver(ask: Ask, reply: Reply): Promise<void> {
    const { conversation, backend } = this
    const sending = { ask, event: this.eventFor(ask, reply) }
    this.sending = sending
    try {
      await this.byRule
      await backend.reply?.(conversation.header.sessionId, ask, reply)
      if (this.sending === sending) this.logSending()
    } finally {
      if (this.sending === sending) this.sending = undefined
    }
    // Where the agent offers a standing approval of its own, it also keeps it.
    if (reply.decision === 'approve' && reply.always && ask.kind === 'approval' && ask.tool && !ask.always)
      conversation.update({ approves: [...new Set([...(conversation.header.approves ?? []), ask.tool])] })
  }

  /** The stream can show a reply taken before its request returns, and the reply must come first in the log. */
  before(item: Entry): void {
    if (item.type !== 'frame' && this.sending && settles(item, this.sending.ask)) this.logSending()
  }

  logSending(): void {
    if (this.sending) this.conversation.record(this.sending.event)
    this.sending = undefined
  }

  /** The reply is logged at once, so that no page ever shows such an ask as waiting. */
  applyRules(): void {
    const { conversation, backend, host } = this
    const { exchange, header } = conversation
    const ask = exchange?.asks[0]
    if (ask?.kind !== 'approval' || this.sending || this.undelivered.has(ask.id)) return
    if (exchange && isAtApprovalLimit(exchange)) return
    if (!header.approvesAll && !header.approves?.includes(ask.tool)) return
    conversation.record({ at: host.now(), type: 'reply', askId: ask.id, reply: APPROVE, auto: true })
    this.byRule = this.byRule
      .then(() => (host.isOver() ? undefined : backend.reply?.(header.sessionId, ask, APPROVE)))
      .catch(() => {
        this.undelivered.add(ask.id)
        if (!host.isOver()) host.reopened({ at: host.now(), type: 'ask', ask })
      })
    this.applyRules()
  }
}

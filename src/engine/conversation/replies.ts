import type { Entry } from '../../backends/backend'
import type { AgentEvent, Ask, Reply } from '../../transcript/events'
import { settles } from '../../transcript/reduce'
import { ApiError } from '../api/api-error'
import { approvesAfter, isApprovedByRule } from '../approvals/standing-approvals'
import type { ConversationLog } from './conversation-log'

const APPROVE: Reply = { decision: 'approve' }

/** Takes a reply to a backend whose run waits for it. */
export type Deliver = (ask: Ask, reply: Reply) => Promise<void>

export type RepliesHost = {
  now: () => number
  /** Logs an event that is not the backend's own. */
  record(event: AgentEvent): void
  /** Nothing between two requests, when a reply is only logged. */
  deliverer(): Deliver | undefined
}

/** Answers one conversation's asks, oldest first and once, since a backend may apply a reply to whichever ask is waiting. */
export class Replies {
  /** A reply that the backend has not yet been seen to take. */
  private sending?: { ask: Ask; event: AgentEvent }
  private pendingAutoApprovals: Promise<unknown> = Promise.resolve()
  /** The asks whose approval by rule did not reach the backend. They wait for the person. */
  private readonly undelivered = new Set<string>()
  private readonly log: ConversationLog
  private readonly host: RepliesHost

  constructor(log: ConversationLog, host: RepliesHost) {
    this.log = log
    this.host = host
  }

  /** Throws unless it is the ask to answer now. */
  find(askId: string): Ask {
    const asks = this.log.exchange?.asks ?? []
    const ask = asks.find(({ id }) => id === askId)
    if (!ask || this.sending?.ask === ask)
      throw new ApiError(409, 'answered', 'This request has already been answered.')
    if (ask !== asks[0]) throw new ApiError(409, 'out_of_turn', 'An earlier request must be answered first.')
    return ask
  }

  /** What was typed into a form may be a secret, so only the decision is logged. */
  private eventFor({ id: askId }: Ask, reply: Reply): AgentEvent {
    const logged = reply.decision === 'approve' ? { decision: reply.decision, always: reply.always } : reply
    return { at: this.host.now(), type: 'reply', askId, reply: logged }
  }

  /** For a reply that the backend will not acknowledge in this run, so a rejected call gets its result here. */
  logReply(ask: Ask, reply: Reply): void {
    const { host } = this
    host.record(this.eventFor(ask, reply))
    if (reply.decision === 'reject' && ask.callId !== undefined)
      host.record({
        at: host.now(),
        type: 'result',
        callId: ask.callId,
        output: reply.reason ?? '',
        outcome: 'rejected',
      })
  }

  async answer(ask: Ask, reply: Reply): Promise<void> {
    const deliver = this.host.deliverer()
    if (deliver) await this.send(deliver, ask, reply)
    else this.logReply(ask, reply)
    const approves = approvesAfter(this.log.header, ask, reply)
    if (approves) this.log.update({ approves })
  }

  private async send(deliver: Deliver, ask: Ask, reply: Reply): Promise<void> {
    const sending = { ask, event: this.eventFor(ask, reply) }
    this.sending = sending
    try {
      await this.pendingAutoApprovals
      await deliver(ask, reply)
      if (this.sending === sending) this.logSending()
    } finally {
      if (this.sending === sending) this.sending = undefined
    }
  }

  /** The stream can show that a reply was taken before the reply's request returns, and the reply must come first in the log. */
  logReplyIfAcknowledged(entry: Entry): void {
    if (entry.type !== 'frame' && this.sending && settles(entry, this.sending.ask)) this.logSending()
  }

  logSending(): void {
    if (this.sending) this.host.record(this.sending.event)
    this.sending = undefined
  }

  /** The reply is logged at once, so that no page ever shows such an ask as waiting. */
  applyRules(): void {
    const { log, host } = this
    const { exchange, header } = log
    const ask = exchange?.asks[0]
    if (!exchange || !ask || this.sending || this.undelivered.has(ask.id) || !isApprovedByRule(header, exchange, ask))
      return
    host.record({ at: host.now(), type: 'reply', askId: ask.id, reply: APPROVE, auto: true })
    const deliver = host.deliverer()
    const isLive = (): boolean => deliver !== undefined && host.deliverer() === deliver
    this.pendingAutoApprovals = this.pendingAutoApprovals
      .then(() => (isLive() ? deliver?.(ask, APPROVE) : undefined))
      .catch(() => {
        this.undelivered.add(ask.id)
        if (isLive()) host.record({ at: host.now(), type: 'ask', ask })
      })
    this.applyRules()
  }
}

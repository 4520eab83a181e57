import type { Entry } from '../../backends/backend'
import { checkOn } from '../../transcript/decisions'
import type { AgentEvent, Ask, Decider, Reply } from '../../transcript/events'
import { settles } from '../../transcript/reduce'
import { ApiError } from '../api/api-error'
import type { Ruling } from '../approvals/ruling'
import type { Approver } from './approver'
import type { ConversationLog } from './conversation-log'

/** Takes a reply to a backend whose run waits for it. */
export type Deliver = (ask: Ask, reply: Reply) => Promise<void>

export type RepliesHost = {
  now: () => number
  /** Logs an event that is not the backend's own. */
  record(event: AgentEvent): void
  /** Nothing between two requests, when a reply is only logged. */
  deliverer(): Deliver | undefined
  /** For a ruling that also ends the run. */
  rejectAndStop(ask: Ask, ruling: Ruling): void
  /** Called once for each ask that is left to the person. */
  onWaiting(ask: Ask): void
}

/** Answers one conversation's asks, oldest first and once, since a backend may apply a reply to whichever ask is waiting. */
export class Replies {
  /** A reply that the backend has not yet been seen to take. */
  private sending?: { ask: Ask; event: AgentEvent }
  private pendingAutoApprovals: Promise<unknown> = Promise.resolve()
  /** The asks whose approval by rule did not reach the backend. They wait for the person. */
  private readonly undelivered = new Set<string>()
  /** The ask that has been left to the person. It is not ruled on again at each event. */
  private waiting?: Ask
  /** The results of calls that were rejected while their request was still open. They must follow its end. */
  private lateResults: AgentEvent[] = []
  private readonly approver: Approver
  private readonly log: ConversationLog
  private readonly host: RepliesHost

  constructor(log: ConversationLog, approver: Approver, host: RepliesHost) {
    this.approver = approver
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
  private eventFor({ id: askId }: Ask, reply: Reply, by?: Decider): AgentEvent {
    const logged = reply.decision === 'approve' ? { decision: reply.decision, always: reply.always } : reply
    return { at: this.host.now(), type: 'reply', askId, reply: logged, ...(by && { by }) }
  }

  /** The backend gives no result for a call whose rejection it hears only with its next request, or never. */
  private resultOf({ callId }: Ask, reply: Reply): AgentEvent[] {
    if (reply.decision !== 'reject' || callId === undefined) return []
    return [{ at: this.host.now(), type: 'result', callId, output: reply.reason ?? '', outcome: 'rejected' }]
  }

  /** For a reply that the backend will not acknowledge in this run. */
  logReply(ask: Ask, reply: Reply, by?: Decider): void {
    for (const event of [this.eventFor(ask, reply, by), ...this.resultOf(ask, reply)]) this.host.record(event)
  }

  logLateResults(): void {
    for (const event of this.lateResults.splice(0)) this.host.record(event)
  }

  /** "Always allow" goes to the agent only if it offers that, and no rule or hook needs to see its later calls. */
  async answer(ask: Ask, given: Reply, by?: Decider): Promise<void> {
    const { log } = this
    const isAlways = given.decision === 'approve' && given.always && ask.kind === 'approval'
    const isKeptHere = isAlways && (!ask.always || this.approver.keepsAlwaysHere(ask))
    const reply = isKeptHere && ask.always ? { ...given, always: undefined } : given
    const deliver = this.host.deliverer()
    if (deliver) await this.send(deliver, ask, reply, by)
    else this.logReply(ask, reply, by)
    if (isKeptHere && ask.tool) log.update({ approves: [...new Set([...(log.header.approves ?? []), ask.tool])] })
  }

  private async send(deliver: Deliver, ask: Ask, reply: Reply, by?: Decider): Promise<void> {
    const sending = { ask, event: this.eventFor(ask, reply, by) }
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

  /** Answers the oldest asks for as long as something rules on them. `isChanged` says that the rules may now say otherwise. */
  applyRules(isChanged = false): void {
    const { log, host } = this
    const ask = log.exchange?.asks[0]
    if (!log.exchange || !ask || this.sending || checkOn(log.exchange, ask) || (ask === this.waiting && !isChanged))
      return
    const ruling = this.undelivered.has(ask.id) ? undefined : this.approver.rulingOn(ask)
    if (ruling?.reply.decision === 'reject' && ruling.reply.stop) return host.rejectAndStop(ask, ruling)
    if (ruling) {
      this.replyByRuling(ask, ruling)
      return this.applyRules()
    }
    if (ask === this.waiting || checkOn(log.exchange, ask)) return
    this.waiting = ask
    host.onWaiting(ask)
  }

  /** The reply is logged at once, so that no page ever shows such an ask as waiting. */
  private replyByRuling(ask: Ask, { reply, by }: Ruling): void {
    const { host } = this
    host.record({ at: host.now(), type: 'reply', askId: ask.id, reply, ...(by ? { by } : { auto: true }) })
    const deliver = host.deliverer()
    if (!deliver) this.lateResults.push(...this.resultOf(ask, reply))
    const isLive = (): boolean => deliver !== undefined && host.deliverer() === deliver
    this.pendingAutoApprovals = this.pendingAutoApprovals
      .then(() => (isLive() ? deliver?.(ask, reply) : undefined))
      .catch(() => {
        this.undelivered.add(ask.id)
        if (isLive()) host.record({ at: host.now(), type: 'ask', ask })
      })
  }
}

import type { Backend, Settings } from '../backends/backend'
import { within } from '../backends/within'
import type { AgentEvent, Ask, End, Reply } from '../transcript/events'
import { settles } from '../transcript/reduce'
import { catchUp } from './catch-up'
import type { RunStatus } from './contract'
import type { Conversation } from './conversation'
import { problemOf, Refusal } from './refusal'

const CATCH_UP_MS = 5000
const RECONCILE_MS = 2000
const LAST_REPLY_MS = 1000

export type Prompt = {
  text: string
  from: 'user' | 'hook'
  agent?: string
  cwd: string
  key?: string
  settings?: Settings
}

export type RunHost = {
  now: () => number
  /** Its status has changed, or it is over. */
  changed(): void
  /** An event of the backend's has been recorded. */
  saw(event: AgentEvent): void
  reconciled(events: readonly AgentEvent[]): void
}

/** One request to the backend, from its prompt or the reply that it carries to the one `end` that it is sure to log. */
export class Run {
  private readonly conversation: Conversation
  private readonly backend: Backend
  private readonly host: RunHost
  private readonly aborter = new AbortController()
  private prompted = Promise.resolve()
  /** It has taken over an exchange that waits, and has sent nothing yet. */
  private awaitsReplies = false
  /** A reply that the backend has not yet been seen to take. */
  private sending?: { ask: Ask; event: AgentEvent }
  /** The first reason given stands, since the abort that it causes fails the stream too. */
  ending?: End
  /** The index of the exchange that its prompt began. Another client's follow-up can add more. */
  first = 0
  over = false

  constructor(conversation: Conversation, backend: Backend, host: RunHost) {
    this.conversation = conversation
    this.backend = backend
    this.host = host
  }

  get status(): RunStatus {
    return this.conversation.exchange?.asks.length ? 'waiting' : 'working'
  }

  /** Resolves once the prompt is in the log. The run goes on by itself. */
  start(prompt: Prompt): Promise<void> {
    this.prompted = this.prompt(prompt)
    return this.prompted
  }

  /** In place of `start`, for an exchange between two runs. `reply` or `finish` must follow at once. */
  takeOver(): void {
    const { conversation } = this
    this.awaitsReplies = true
    this.first = conversation.transcript.size - 1
    conversation.update({ unauditedFrom: conversation.header.unauditedFrom ?? this.first })
  }

  private async prompt({ text, from, agent, cwd, key, settings }: Prompt): Promise<void> {
    const { conversation, backend } = this
    const stopped = new Promise((resolve) => this.aborter.signal.addEventListener('abort', resolve))
    if (conversation.exchange)
      await within(CATCH_UP_MS, Promise.race([catchUp(conversation, backend).finally(conversation.pin()), stopped]))
    const at = this.host.now()
    this.first = conversation.transcript.size
    conversation.update({
      updatedAt: at,
      unauditedFrom: conversation.header.unauditedFrom ?? this.first,
      ...(agent && { agent }),
      ...(settings && { settings: { ...conversation.header.settings, ...settings } }),
    })
    conversation.record({ at, type: 'prompt', text, from, cwd, key })
    await conversation.flush()
    this.request(text, settings)
  }

  private request(text: string, changed: Settings = {}): void {
    if (this.aborter.signal.aborted) return
    void this.consume(text, changed)
      .catch((error: unknown): End => ({ kind: 'failed', ...problemOf(error) }))
      .then((end) => this.finish(end))
  }

  private async consume(text: string, changed: Settings): Promise<End> {
    const { conversation, backend } = this
    const { sessionId, agent, cwd, settings: all = {} } = conversation.header
    const input = { sessionId, text, agent, cwd, settings: { all, changed }, past: () => conversation.past() }
    for await (const item of backend.run(input, this.aborter.signal)) {
      if (this.over) continue
      if (item.type === 'end') return item.kind === 'done' ? this.reconcile(item) : item
      const before = this.status
      if (item.type !== 'frame' && this.sending && settles(item, this.sending.ask)) this.logReply()
      conversation.record(item)
      if (item.type !== 'frame') this.host.saw(item)
      if (this.status !== before) this.host.changed()
    }
    return { kind: 'disconnected' }
  }

  private async reconcile(end: End): Promise<End> {
    const { conversation, backend } = this
    const { header, exchange } = conversation
    void conversation.flush()
    const events = await within(
      RECONCILE_MS,
      exchange && backend.reconcile?.(header.sessionId, exchange, this.aborter.signal),
    )
    if (this.over || !events) return end
    for (const event of events) conversation.record(event)
    this.host.reconciled(events)
    return end
  }

  private logEnd({ kind, code, message }: End): Promise<void> {
    this.logReply()
    if (!this.over) {
      const { conversation, backend } = this
      const { waits = false, protocol } = conversation.header
      if (kind !== 'waiting' || !waits) conversation.record({ at: this.host.now(), type: 'end', kind, code, message })
      if (waits !== (kind === 'waiting')) conversation.update({ waits: !waits })
      if (backend.protocol && backend.protocol !== protocol) conversation.update({ protocol: backend.protocol })
    }
    this.over = true
    const written = this.conversation.flush()
    this.host.changed()
    return written
  }

  async finish(end: End): Promise<void> {
    this.ending ??= end
    this.aborter.abort()
    await this.prompted
    await this.logEnd(this.ending)
  }

  async reply(askId: string, reply: Reply): Promise<void> {
    try {
      await this.deliver(askId, reply)
    } finally {
      if (this.awaitsReplies && !this.sending && !this.ending) await this.goOn()
    }
  }

  /** One request carries all the replies, so it waits for the last. */
  private async goOn(): Promise<void> {
    if (this.conversation.exchange?.asks.length) return this.finish({ kind: 'waiting' })
    this.awaitsReplies = false
    this.conversation.update({ waits: false })
    this.request('')
  }

  /** Asks are answered oldest first, and once: a backend may apply a reply to whichever ask is waiting. */
  private async deliver(askId: string, reply: Reply): Promise<void> {
    const { conversation, backend } = this
    const asks = conversation.exchange?.asks ?? []
    const ask = asks.find(({ id }) => id === askId)
    if (!ask || this.sending?.ask === ask) throw new Refusal(409, 'answered', 'This request has already been answered.')
    if (ask !== asks[0]) throw new Refusal(409, 'out_of_turn', 'An earlier request must be answered first.')
    // What was typed into a form may be a secret, so only the decision is logged.
    const logged = {
      at: this.host.now(),
      type: 'reply',
      askId,
      reply: reply.decision === 'approve' ? { decision: reply.decision } : reply,
    } as const
    if (reply.decision === 'reject' && reply.stop) {
      conversation.record(logged)
      return this.rejectAndStop(ask, reply)
    }
    const sending = { ask, event: logged }
    this.sending = sending
    try {
      await backend.reply?.(conversation.header.sessionId, ask, reply)
      if (this.sending === sending) this.logReply()
      if (this.awaitsReplies && reply.decision === 'reject') this.logRejection(ask, reply.reason)
    } finally {
      if (this.sending === sending) this.sending = undefined
    }
    this.host.changed()
  }

  /** The stream can show a reply taken before its request returns, and the reply must come first in the log. */
  private logReply(): void {
    if (this.sending) this.conversation.record(this.sending.event)
    this.sending = undefined
  }

  private logRejection({ callId }: Ask, output = ''): void {
    if (callId !== undefined)
      this.conversation.record({ at: this.host.now(), type: 'result', callId, output, outcome: 'rejected' })
  }

  /** The backend still hears the rejection before the abort, so that its model knows of it at the next prompt. */
  private async rejectAndStop(ask: Ask, reply: Reply & { decision: 'reject' }): Promise<void> {
    const { conversation, backend } = this
    this.logRejection(ask, reply.reason)
    this.ending ??= { kind: 'rejected' }
    void this.logEnd(this.ending)
    await within(LAST_REPLY_MS, backend.reply?.(conversation.header.sessionId, ask, reply))
    await this.finish({ kind: 'rejected' })
  }
}

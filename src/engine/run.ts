import { type Backend, BackendError, type Entry, type Settings } from '../backends/backend'
import { History, openCallsIn } from '../backends/history'
import { withTimeout } from '../backends/with-timeout'
import type { AgentEvent, Ask, Attachment, End, Reply } from '../transcript/events'
import { takeTitle } from './agent-title'
import { readFile, withFiles } from './attachments'
import { catchUp } from './catch-up'
import type { RunStatus } from './contract'
import type { Conversation } from './conversation'
import { PieceMasker } from './piece-masker'
import { problemOf } from './refusal'
import { Replies } from './replies'
import type { Secrets } from './secrets'
import { returnSteers, steerTaken } from './steering'
import { typedSecrets } from './typed-secrets'

const CATCH_UP_MS = 5000
const RECONCILE_MS = 2000
const LAST_REPLY_MS = 1000
const SILENCE_MS = 300

type Message = { text: string; files?: Attachment[]; settings?: Settings }
export type Prompt = Message & { from: 'user' | 'hook'; agent?: string; cwd: string; key?: string }

export type RunHost = {
  now: () => number
  credentials: Secrets
  /** What has been typed into this conversation's masked fields. */
  typed: Secrets
  forms: Record<string, Record<string, unknown>>
  /** Its status or its asks have changed, or it is over. */
  changed(): void
  /** An event of the backend's has been recorded. */
  saw(event: AgentEvent): void
  reconciled(events: readonly AgentEvent[]): void
}

/** The work on one prompt, or on the replies that an exchange waited for, down to the one `end` that it is sure to log. */
export class Run {
  readonly conversation: Conversation
  readonly backend: Backend
  private readonly host: RunHost
  private readonly replies: Replies
  private readonly masker: PieceMasker
  private readonly aborter = new AbortController()
  private silence?: ReturnType<typeof setTimeout>
  private prompted = Promise.resolve()
  /** It has taken over an exchange that waits, and has sent nothing yet. */
  private awaitsReplies = false
  /** The first reason given stands, since the abort that it causes fails the stream too. */
  ending?: End
  /** The index of the exchange that its prompt began. Another client's follow-up can add more. */
  first = 0
  over = false

  constructor(conversation: Conversation, backend: Backend, host: RunHost) {
    this.conversation = conversation
    this.backend = backend
    this.host = host
    this.masker = new PieceMasker([host.credentials, host.typed])
    this.replies = new Replies(conversation, backend, {
      now: host.now,
      isOver: () => this.ending !== undefined,
      reopened: (event) => this.take(event),
    })
  }

  get ask(): Ask | undefined {
    return this.conversation.exchange?.asks[0]
  }

  get status(): RunStatus {
    return this.ask ? 'waiting' : 'working'
  }

  /** Resolves once the prompt is in the log. The run goes on by itself. */
  start(prompt: Prompt): Promise<void> {
    this.prompted = this.prompt(prompt)
    return this.prompted
  }

  /** In place of `start`, for an exchange between two runs. `reply`, `goOn` or `finish` must follow at once. */
  takeOver(): void {
    const { conversation } = this
    this.awaitsReplies = true
    this.first = conversation.transcript.size - 1
    conversation.update({ unauditedFrom: conversation.header.unauditedFrom ?? this.first })
  }

  private async prompt({ text, from, agent, cwd, key, settings, files }: Prompt): Promise<void> {
    const { conversation, backend } = this
    const stopped = new Promise((resolve) => this.aborter.signal.addEventListener('abort', resolve))
    if (conversation.exchange)
      await withTimeout(
        CATCH_UP_MS,
        Promise.race([catchUp(conversation, backend).finally(conversation.pin()), stopped]),
      )
    const at = this.host.now()
    const { header } = conversation
    this.first = conversation.transcript.size
    conversation.update({
      updatedAt: at,
      unauditedFrom: header.unauditedFrom ?? this.first,
      ...(agent && { agent }),
      ...(settings && { settings: { ...header.settings, ...settings } }),
      ...(header.unread && { unread: null }),
      ...(header.queue?.some((it) => it.key === key) && { queue: header.queue.filter((it) => it.key !== key) }),
    })
    conversation.record({ at, type: 'prompt', text, from, cwd, key, files })
    await conversation.flush()
    this.request({ text, settings, files })
  }

  private request(message: Message): void {
    if (this.aborter.signal.aborted) return
    void this.consume(message)
      .catch(
        (error: unknown): End => ({
          kind: 'failed',
          ...problemOf(error),
          raw: error instanceof BackendError ? error.raw : undefined,
        }),
      )
      .then(async (end) => {
        if (end.kind === 'waiting') await this.replies.byRule
        return end.kind === 'waiting' && !this.ask ? this.request({ text: '' }) : this.finish(end)
      })
  }

  private async consume({ text, files: stored = [], settings: changed = {} }: Message): Promise<End> {
    const { conversation, backend } = this
    const { sessionId, agent, cwd, settings: all = {} } = conversation.header
    const files = await Promise.all(
      stored.map(async (file) => ({ ...file, data: await readFile(conversation, file.id) })),
    )
    const history = new History(backend, sessionId)
    const entries = backend.buildHistory ? withFiles(await conversation.stored()) : []
    for (const entry of entries) history.push(entry)
    const own = entries.slice(entries.findLastIndex(({ type }) => type === 'prompt'))
    const resume = text ? undefined : { forms: this.host.forms, openCalls: openCallsIn(own) }
    const input = { sessionId, text, files, agent, cwd, settings: { all, changed }, past: history.past(), resume }
    for await (const item of backend.run(input, this.aborter.signal)) {
      clearTimeout(this.silence)
      if (this.over) continue
      for (const entry of this.masker.pass(item)) {
        if (entry.type === 'end') return entry.kind === 'done' ? this.reconcile(entry) : entry
        this.take(entry)
      }
      if (this.masker.isHolding) this.silence = setTimeout(() => this.takeHeld(), SILENCE_MS)
    }
    return { kind: 'disconnected' }
  }

  private takeHeld(): void {
    for (const entry of this.masker.releaseHarmless()) this.take(entry)
  }

  private take(given: Entry): void {
    const { conversation, replies, ask: before } = this
    const item = conversation.mask(given)
    replies.before(item)
    if (item.type === 'title') takeTitle(conversation, item.text)
    conversation.record(item)
    if (item.type === 'frame') return
    if (item.type === 'prompt') steerTaken(conversation, item.text)
    replies.applyRules()
    if (item.type !== 'ask' || conversation.exchange?.asks.includes(item.ask)) this.host.saw(item)
    if (this.ask !== before) this.host.changed()
  }

  private async reconcile(end: End): Promise<End> {
    const { conversation, backend } = this
    const { header, exchange } = conversation
    void conversation.flush()
    const events = await withTimeout(
      RECONCILE_MS,
      exchange && backend.reconcile?.(header.sessionId, exchange, this.aborter.signal),
    )
    if (this.over || !events) return end
    for (const event of events) conversation.record(this.masker.hide(event))
    this.host.reconciled(events)
    return end
  }

  private logEnd({ kind, code, message, raw }: End): Promise<void> {
    const { conversation, backend } = this
    this.replies.logSending()
    if (!this.over) {
      for (const entry of this.masker.release()) conversation.record(entry)
      const { waitsOn, protocol } = conversation.header
      const at = this.host.now()
      if (kind !== 'waiting' || !waitsOn)
        conversation.record(this.masker.hide({ at, type: 'end', kind, code, message, raw }))
      if ((waitsOn ?? undefined) !== this.ask?.id) conversation.update({ waitsOn: this.ask?.id ?? null })
      if (backend.protocol && backend.protocol !== protocol) conversation.update({ protocol: backend.protocol })
      returnSteers(conversation, at)
    }
    this.over = true
    const written = conversation.flush()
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
      const ask = this.replies.find(askId)
      if (reply.decision === 'reject' && reply.stop) return await this.rejectAndStop(ask, reply)
      if (reply.decision === 'approve') this.host.typed.add(typedSecrets(ask, reply.content))
      if (reply.decision === 'approve' && reply.content) this.host.forms[ask.id] = reply.content
      await this.replies.deliver(ask, reply)
      if (this.awaitsReplies && reply.decision === 'reject') this.logRejection(ask, reply.reason)
    } finally {
      await this.goOn()
    }
  }

  /** After a reply, or a change of the rules. Between two runs one request carries all the replies, so it waits for the last. */
  async goOn(): Promise<void> {
    if (this.ending) return
    this.replies.applyRules()
    this.host.changed()
    if (!this.awaitsReplies || this.replies.sending) return
    if (this.ask) return this.finish({ kind: 'waiting' })
    this.awaitsReplies = false
    this.conversation.update({ waitsOn: null })
    await this.replies.byRule
    this.request({ text: '' })
  }

  private logRejection({ callId }: Ask, output = ''): void {
    if (callId !== undefined)
      this.conversation.record({ at: this.host.now(), type: 'result', callId, output, outcome: 'rejected' })
  }

  /** The backend still hears the rejection before the abort, so that its model knows of it at the next prompt. */
  private async rejectAndStop(ask: Ask, reply: Reply & { decision: 'reject' }): Promise<void> {
    const { conversation, backend } = this
    conversation.record(this.replies.eventFor(ask, reply))
    this.logRejection(ask, reply.reason)
    this.ending ??= { kind: 'rejected' }
    void this.logEnd(this.ending)
    await withTimeout(LAST_REPLY_MS, backend.reply?.(conversation.header.sessionId, ask, reply))
    await this.finish({ kind: 'rejected' })
  }
}

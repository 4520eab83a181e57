import type { Backend } from '../backends/backend'
import { withTimeout } from '../backends/with-timeout'
import type { Reply } from '../transcript/events'
import { Aftermath, type NextPrompt } from './aftermath'
import { storeFiles } from './attachments'
import type { Attention, NewPrompt, RunStatus } from './contract'
import type { Conversation } from './conversation'
import type { Conversations } from './conversations'
import { requireConfirmedCwd } from './header'
import { HookRuns } from './hooks/hook-runs'
import { forkConversation } from './new-conversations'
import { Refusal, writtenElsewhere } from './refusal'
import { type Prompt, Run } from './run'
import { Secrets } from './secrets'
import type { Services } from './services'
import { steer } from './steering'

const HOOKS_AT_CLOSE_MS = 3000
/** Ending an exchange between two runs sends nothing, so it works also when its backend is away. */
const NO_BACKEND: Backend = { protocol: '', async check() {}, async *run() {} }

/** The live runs, at most one to a conversation. */
export class Runs {
  readonly hooks: HookRuns
  private readonly live = new Map<string, Run>()
  private readonly services: Services
  private readonly conversations: Conversations
  private readonly aftermath: Aftermath
  private readonly typed = new Map<string, Secrets>()
  /** The key of each conversation's latest steer, so that a retry of it steers no more. */
  private readonly lastSteers = new Map<string, string | undefined>()
  private readonly forms = {}
  private closing = false

  constructor(services: Services, conversations: Conversations) {
    this.services = services
    this.conversations = conversations
    this.hooks = new HookRuns(services)
    this.aftermath = new Aftermath(services, this.hooks, {
      isLive: (id) => this.live.has(id),
      isClosing: () => this.closing,
      start: (conversation, prompt, files) => this.start(conversation, prompt, () => files),
    })
  }

  /** How many conversations have a run or its hooks under way. */
  get size(): number {
    return this.aftermath.size
  }

  isLive(id: string): boolean {
    return this.live.has(id)
  }

  statuses(): Record<string, RunStatus> {
    const checking = this.hooks.checking().map((id) => [id, 'checking'] as const)
    return Object.fromEntries([...checking, ...[...this.live].map(([id, run]) => [id, run.status] as const)])
  }

  /** Its asks, and nothing for a conversation that is still under way. */
  attention(atRest: Record<string, Attention>): Record<string, Attention> {
    const asks = [...this.live].flatMap(([id, { ask }]) =>
      ask ? [[id, { kind: 'waiting', key: ask.id }] as const] : [],
    )
    const others = Object.entries(atRest).filter(
      ([id, { kind }]) => !this.live.has(id) && (kind === 'waiting' || !this.aftermath.has(id)),
    )
    return Object.fromEntries([...others, ...asks])
  }

  send(conversation: Conversation, { files, ...prompt }: NewPrompt): Promise<void> {
    return this.start(conversation, prompt, () => storeFiles(conversation, files, this.services.newId))
  }

  /** `files` is called once the prompt is sure to be logged. */
  private async start(
    conversation: Conversation,
    { text, agent, key, settings, from = 'user' }: NextPrompt,
    files?: () => Prompt['files'],
  ): Promise<void> {
    if (conversation.hasPrompt(key)) return
    const { backend } = await this.conversations.connectionOf(conversation)
    requireConfirmedCwd(conversation.header, backend)
    const { id, cwd = this.services.host.cwd } = conversation.header
    const release = await conversation.claim()
    // The claim has brought in what another tab wrote.
    if (conversation.hasPrompt(key)) return release()
    if (this.live.has(id) || conversation.isBetweenRuns || this.closing) {
      void release()
      throw new Refusal(
        409,
        'busy',
        this.closing ? 'Upshot is closing.' : 'The agent is still working. Wait for it, or press Stop.',
      )
    }
    await this.begin(conversation, backend, release).start({ text, from, agent, cwd, key, settings, files: files?.() })
  }

  private begin(conversation: Conversation, backend: Backend, release: () => Promise<void>): Run {
    const { changes, now, credentials } = this.services
    const { id } = conversation.header
    let ended = (_last: number): void => {}
    const over = new Promise<number>((resolve) => {
      ended = resolve
    })
    const typed = this.typed.get(id) ?? new Secrets()
    this.typed.set(id, typed)
    const run: Run = new Run(conversation, backend, {
      now,
      credentials,
      typed,
      forms: this.forms,
      saw: (event) => this.hooks.saw(conversation, event),
      reconciled: (events) => this.hooks.reconciled(conversation, events),
      changed: () => {
        if (run.over && this.live.get(id) === run) {
          this.live.delete(id)
          ended(conversation.transcript.size - 1)
        }
        changes.notify()
      },
    })
    this.live.set(id, run)
    this.aftermath.follow(run, over, release)
    return run
  }

  /** After a change to the queue. */
  advance(conversation: Conversation): Promise<void> {
    return this.aftermath.advance(conversation)
  }

  async fork(source: Conversation, index: number): Promise<string> {
    const { id } = (await forkConversation(this.services, this.conversations, source, index)).header
    // The fork's backend has the same history, and so can repeat them.
    const typed = this.typed.get(source.header.id)
    if (typed) this.typed.set(id, typed.copy())
    return id
  }

  /** Says whether there was a run to take it. */
  async steer(id: string, text: string, key?: string): Promise<boolean> {
    if (key !== undefined && this.lastSteers.get(id) === key) return true
    const run = this.live.get(id)
    if (run) await steer(run.conversation, run.backend, text).then(() => this.lastSteers.set(id, key))
    return run !== undefined
  }

  async rulesChanged(id: string): Promise<void> {
    await (await this.runOf(id, true))?.goOn()
  }

  /** Nothing if the conversation is at rest. One that waits between two runs gets the next. */
  private async runOf(id: string, needsBackend: boolean): Promise<Run | undefined> {
    if (this.live.has(id) || this.closing) return this.live.get(id)
    const conversation = await this.conversations.open(id)
    if (!conversation.isBetweenRuns) {
      const { exchange } = conversation
      if (!this.live.has(id) && exchange && !exchange.end) throw writtenElsewhere()
      return this.live.get(id)
    }
    const backend = needsBackend ? (await this.conversations.connectionOf(conversation)).backend : NO_BACKEND
    const release = await conversation.claim()
    if (this.live.has(id) || !conversation.isBetweenRuns) {
      void release()
      return this.live.get(id)
    }
    const run = this.begin(conversation, backend, release)
    run.takeOver()
    return run
  }

  async reply(id: string, askId: string, reply: Reply): Promise<void> {
    const run = await this.runOf(id, !(reply.decision === 'reject' && reply.stop))
    if (!run) throw new Refusal(409, 'answered', 'The run has ended, so this request no longer waits.')
    await run.reply(askId, reply)
  }

  async stop(id: string): Promise<void> {
    await (await this.runOf(id, false))?.finish({ kind: 'cancelled' })
  }

  async close(message: string): Promise<void> {
    this.closing = true
    await Promise.all([...this.live.values()].map((run) => run.finish({ kind: 'cancelled', message })))
    const settled = this.aftermath.settled().then(() => this.hooks.idle())
    await withTimeout(HOOKS_AT_CLOSE_MS, settled)
    this.hooks.close()
    await settled
  }
}

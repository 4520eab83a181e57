import type { Backend } from '../backends/backend'
import { within } from '../backends/within'
import type { Reply } from '../transcript/events'
import { itemAt } from '../transcript/list'
import type { Exchange } from '../transcript/model'
import { audit } from './audit-exchange'
import type { NewPrompt, RunStatus } from './contract'
import type { Conversation } from './conversation'
import type { Conversations, Services } from './conversations'
import { HookRuns } from './hooks/hook-runs'
import { Refusal, writtenElsewhere } from './refusal'
import { type Prompt, Run } from './run'

const HOOKS_AT_CLOSE_MS = 3000
/** Ending an exchange between two runs sends nothing, so it works also when its backend is away. */
const NO_BACKEND: Backend = { protocol: '', async check() {}, async *run() {} }

/** The live runs, at most one to a conversation, and what follows each: the audit, then the hooks. */
export class Runs {
  private readonly live = new Map<string, Run>()
  /** For each conversation, its runs that have not yet been seen through to their last hook. */
  private readonly unsettled = new Map<string, Set<Promise<void>>>()
  private readonly services: Services
  private readonly conversations: Conversations
  private readonly hooks: HookRuns
  private closing = false

  constructor(services: Services, conversations: Conversations) {
    this.services = services
    this.conversations = conversations
    this.hooks = new HookRuns(services)
  }

  /** How many conversations have a run or its hooks under way. */
  get size(): number {
    return this.unsettled.size
  }

  isLive(id: string): boolean {
    return this.live.has(id)
  }

  statuses(): Record<string, RunStatus> {
    const checking = this.hooks.checking().map((id) => [id, 'checking'] as const)
    return Object.fromEntries([...checking, ...[...this.live].map(([id, run]) => [id, run.status] as const)])
  }

  async send(
    conversation: Conversation,
    { text, agent, key, settings }: NewPrompt,
    from: Prompt['from'] = 'user',
  ): Promise<void> {
    const taken = (): boolean =>
      key !== undefined && conversation.events.some((event) => event.type === 'prompt' && event.key === key)
    if (taken()) return
    const { backend } = await this.conversations.connectionOf(conversation)
    const { id, cwd = this.services.host.cwd } = conversation.header
    const release = await conversation.claim()
    // The claim has brought in what another tab wrote.
    if (taken()) return release()
    if (this.live.has(id) || conversation.isBetweenRuns || this.closing) {
      void release()
      throw new Refusal(
        409,
        'busy',
        this.closing ? 'Upshot is closing.' : 'The agent is still working. Wait for it, or press Stop.',
      )
    }
    await this.begin(conversation, backend, release).start({ text, from, agent, cwd, key, settings })
  }

  private begin(conversation: Conversation, backend: Backend, release: () => Promise<void>): Run {
    const { changes, now } = this.services
    const { id } = conversation.header
    let ended = (_last: number): void => {}
    const over = new Promise<number>((resolve) => {
      ended = resolve
    })
    const run: Run = new Run(conversation, backend, {
      now,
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
    this.track(
      conversation,
      over.then((last) => this.settle(conversation, run, last)),
      release,
    )
    return run
  }

  private track(conversation: Conversation, settling: Promise<void>, release: () => Promise<void>): void {
    const { id } = conversation.header
    const all = this.unsettled.get(id) ?? new Set()
    const done: Promise<void> = settling.then(async () => {
      if (all.size === 1 && !conversation.missesAudit) conversation.update({ unauditedFrom: null })
      all.delete(done)
      if (all.size === 0) this.unsettled.delete(id)
      await release()
    })
    this.unsettled.set(id, all.add(done))
  }

  private async settle(conversation: Conversation, run: Run, last: number): Promise<void> {
    const exchanges = Array.from(
      { length: last - run.first + 1 },
      (_, at) => itemAt(conversation.transcript, run.first + at) as Exchange,
    ).filter(({ end }) => end)
    await conversation.flush()
    for (const exchange of exchanges) await audit(conversation, exchange, this.services.audit)
    const wasStopped = run.ending?.kind === 'cancelled' || run.ending?.kind === 'rejected'
    const resume = (text: string): Promise<void> => this.send(conversation, { text }, 'hook')
    await Promise.all(
      exchanges.map((exchange) => this.hooks.ended(conversation, exchange, wasStopped ? undefined : resume)),
    )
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

  skipHooks(id: string): void {
    this.hooks.interrupt(id)
  }

  async close(message: string): Promise<void> {
    this.closing = true
    await Promise.all([...this.live.values()].map((run) => run.finish({ kind: 'cancelled', message })))
    const settled = Promise.all([...this.unsettled.values()].flatMap((all) => [...all])).then(() => this.hooks.idle())
    await within(HOOKS_AT_CLOSE_MS, settled)
    this.hooks.close()
    await settled
  }
}

import type { Backend } from '../backends/backend'
import type { Reply } from '../transcript/events'
import { catchUp } from './catch-up'
import type { NewPrompt, RunStatus } from './contract'
import type { Conversation } from './conversation'
import type { Conversations, Services } from './conversations'
import { Refusal, writtenElsewhere } from './refusal'
import { Run } from './run'

const WATCH_EVERY_MS = 1000

/** The live runs, at most one to a conversation. */
export class Runs {
  private readonly live = new Map<string, Run>()
  private readonly watches = new Set<{ id: string }>()
  private readonly services: Services
  private readonly conversations: Conversations

  constructor(services: Services, conversations: Conversations) {
    this.services = services
    this.conversations = conversations
  }

  get size(): number {
    return this.live.size
  }

  statuses(): Record<string, RunStatus> {
    const others = [...this.watches].map(({ id }) => [id, 'elsewhere'] as const)
    return Object.fromEntries([...others, ...[...this.live].map(([id, run]) => [id, run.status] as const)])
  }

  /** Catches up with other clients, and waits out a run of theirs for as long as the conversation stays open. */
  async watchOthers(conversation: Conversation, backend: Backend, signal: AbortSignal): Promise<void> {
    const { id, sessionId } = conversation.header
    const watch = { id }
    const theirs = async (): Promise<boolean> => {
      const { transcript, exchange } = conversation
      const idle = !signal.aborted && !this.live.has(id) && (!exchange || exchange.end !== undefined)
      return idle && (await backend.isRunning?.(sessionId)) === true && conversation.transcript === transcript
    }
    await catchUp(conversation, backend)
    while (await theirs()) {
      this.watches.add(watch)
      this.services.changes.notify()
      await new Promise((resolve) => setTimeout(resolve, WATCH_EVERY_MS))
    }
    if (!this.watches.has(watch)) return
    if (!signal.aborted) await catchUp(conversation, backend)
    this.watches.delete(watch)
    this.services.changes.notify()
  }

  async send(conversation: Conversation, { text, agent }: NewPrompt): Promise<void> {
    const { changes, now } = this.services
    const { backend } = await this.conversations.connectionOf(conversation)
    const { id } = conversation.header
    const release = await conversation.claim()
    if (this.live.has(id)) {
      void release()
      throw new Refusal(409, 'busy', 'The agent is still working. Wait for it, or press Stop.')
    }
    const run: Run = new Run(conversation, backend, now, () => {
      if (run.over && this.live.get(id) === run) {
        this.live.delete(id)
        void release()
      }
      changes.notify()
    })
    this.live.set(id, run)
    await run.start(text, agent)
  }

  /** Nothing if the conversation is at rest. */
  private async runOf(id: string): Promise<Run | undefined> {
    const run = this.live.get(id)
    if (run || !this.services.store.sharing) return run
    const { exchange } = await this.conversations.open(id)
    if (exchange && !exchange.end) throw writtenElsewhere()
    return undefined
  }

  async reply(id: string, askId: string, reply: Reply): Promise<void> {
    const run = await this.runOf(id)
    if (!run) throw new Refusal(409, 'answered', 'The run has ended, so this request no longer waits.')
    await run.reply(askId, reply)
  }

  async stop(id: string): Promise<void> {
    await (await this.runOf(id))?.finish({ kind: 'cancelled' })
  }

  async stopAll(message: string): Promise<void> {
    await Promise.all([...this.live.values()].map((run) => run.finish({ kind: 'cancelled', message })))
  }
}

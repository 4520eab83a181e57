import type { Reply } from '../transcript/events'
import type { NewPrompt, RunStatus } from './contract'
import type { Conversation } from './conversation'
import type { Conversations, Services } from './conversations'
import { Refusal } from './refusal'
import { Run } from './run'

/** The live runs, at most one to a conversation. */
export class Runs {
  private readonly live = new Map<string, Run>()
  private readonly services: Services
  private readonly conversations: Conversations

  constructor(services: Services, conversations: Conversations) {
    this.services = services
    this.conversations = conversations
  }

  statuses(): Record<string, RunStatus> {
    return Object.fromEntries([...this.live].map(([id, run]) => [id, run.status]))
  }

  async send(conversation: Conversation, { text, agent }: NewPrompt): Promise<void> {
    const { changes, now } = this.services
    const { backend } = await this.conversations.connectionOf(conversation)
    const { id } = conversation.header
    if (this.live.has(id)) throw new Refusal(409, 'busy', 'The agent is still working. Wait for it, or press Stop.')
    const run: Run = new Run(conversation, backend, now, () => {
      if (run.over && this.live.get(id) === run) this.live.delete(id)
      changes.notify()
    })
    this.live.set(id, run)
    await run.start(text, agent)
  }

  async reply(id: string, askId: string, reply: Reply): Promise<void> {
    const run = this.live.get(id)
    if (!run) throw new Refusal(409, 'answered', 'The run has ended, so this request no longer waits.')
    await run.reply(askId, reply)
  }

  async stop(id: string): Promise<void> {
    await this.live.get(id)?.finish({ kind: 'cancelled' })
  }

  async stopAll(message: string): Promise<void> {
    await Promise.all([...this.live.values()].map((run) => run.finish({ kind: 'cancelled', message })))
  }
}

import { UNDO_MS } from '../transcript/limits'
import type { Conversations } from './conversations'
import { Refusal } from './refusal'
import type { Runs } from './runs'

/** Deletes conversations, and erases each once its delete can no longer be undone. The audit is not touched. */
export class Trash {
  private readonly conversations: Conversations
  private readonly runs: Runs
  private readonly now: () => number
  private timer?: ReturnType<typeof setTimeout>
  private sweeping: Promise<void> = Promise.resolve()
  private closed = false

  constructor(conversations: Conversations, runs: Runs, now: () => number) {
    this.conversations = conversations
    this.runs = runs
    this.now = now
  }

  /** Nothing may go on out of sight, so the queue is paused, and the hooks and the run are ended. */
  async delete(id: string): Promise<void> {
    const conversation = await this.conversations.open(id)
    if (conversation.header.queue?.length) await conversation.edit(() => conversation.update({ paused: true }))
    this.runs.hooks.abandon(id)
    await this.runs.stop(id)
    await conversation.edit(() => conversation.update({ deletedAt: this.now(), unread: null }))
    await this.sweep()
  }

  async restore(id: string): Promise<void> {
    const conversation = await this.conversations.openAny(id)
    await conversation.edit(() => {
      const { deletedAt } = conversation.header
      if (typeof deletedAt !== 'number') return
      if (this.now() - deletedAt >= UNDO_MS) throw new Refusal(409, 'erased', 'It is too late to undo this delete.')
      conversation.update({ deletedAt: null })
    })
  }

  sweep(): Promise<void> {
    this.sweeping = this.sweeping.then(() => this.eraseDue()).catch(() => {})
    return this.sweeping
  }

  /** An erased log has `deletedAt` 0. One that cannot be erased now is tried again later. */
  private async eraseDue(): Promise<void> {
    const headers = await this.conversations.catalog.all()
    const waits: number[] = []
    for (const { id, deletedAt } of headers.values()) {
      if (!deletedAt) continue
      const left = deletedAt + UNDO_MS - this.now()
      if (left > 0) waits.push(Math.min(left, UNDO_MS))
      else await this.conversations.erase(id).catch(() => waits.push(UNDO_MS))
    }
    clearTimeout(this.timer)
    if (waits.length > 0 && !this.closed) this.timer = setTimeout(() => void this.sweep(), Math.min(...waits))
  }

  close(): Promise<void> {
    this.closed = true
    clearTimeout(this.timer)
    return this.sweeping
  }
}

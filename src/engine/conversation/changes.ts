import type { ListName } from '../api/contract'

/** Tells feeds that something may be new. Each then works out for itself what it has not sent. */
export class Changes {
  /** They differ between starts, so that a page which outlives the engine reads its lists again. */
  revisions: Readonly<Record<ListName, string>>
  private count = 0
  private readonly startedAt: number
  private readonly listeners = new Set<(conversationId?: string) => void>()

  constructor(startedAt: number) {
    this.startedAt = startedAt
    const first = `${startedAt}.0`
    this.revisions = { conversations: first, backends: first, audit: first }
  }

  listen(listener: (conversationId?: string) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** With an id, only that conversation's events changed. */
  notify(conversationId?: string): void {
    for (const listener of this.listeners) listener(conversationId)
  }

  listChanged(name: ListName): void {
    this.revisions = { ...this.revisions, [name]: `${this.startedAt}.${++this.count}` }
    this.notify()
  }
}

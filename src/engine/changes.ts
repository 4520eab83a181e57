/** Tells feeds that something may be new. Each then works out for itself what it has not sent. */
export class Changes {
  /** Differs between starts, so that a page which outlives the engine reads its lists again. */
  revision: string
  private count = 0
  private readonly startedAt: number
  private readonly listeners = new Set<(conversationId?: string) => void>()

  constructor(startedAt: number) {
    this.startedAt = startedAt
    this.revision = `${startedAt}.0`
  }

  listen(listener: (conversationId?: string) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** With an id, only that conversation's events changed. */
  notify(conversationId?: string): void {
    for (const listener of this.listeners) listener(conversationId)
  }

  listsChanged(): void {
    this.revision = `${this.startedAt}.${++this.count}`
    this.notify()
  }
}

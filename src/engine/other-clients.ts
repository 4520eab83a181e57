import type { Backend } from '../backends/backend'
import { catchUp } from './catch-up'
import type { Changes } from './changes'
import type { RunStatus } from './contract'
import type { Conversation } from './conversation'

const WATCH_EVERY_MS = 1000

/** Keeps open conversations up to date with what other clients do in their sessions. */
export class OtherClients {
  private readonly watches = new Set<{ id: string }>()
  private readonly changes: Changes
  private readonly isOurs: (id: string) => boolean

  constructor(changes: Changes, isOurs: (id: string) => boolean) {
    this.changes = changes
    this.isOurs = isOurs
  }

  statuses(): Record<string, RunStatus> {
    return Object.fromEntries([...this.watches].map(({ id }) => [id, 'elsewhere']))
  }

  /** Catches up, and waits out a run of theirs until `signal` aborts. */
  async watch(conversation: Conversation, backend: Backend, signal: AbortSignal): Promise<void> {
    const { id, sessionId } = conversation.header
    const watch = { id }
    const theirs = async (): Promise<boolean> => {
      const { transcript, exchange } = conversation
      const idle = !signal.aborted && !this.isOurs(id) && (!exchange || exchange.end !== undefined)
      return idle && (await backend.isRunning?.(sessionId)) === true && conversation.transcript === transcript
    }
    await catchUp(conversation, backend)
    while (await theirs()) {
      this.watches.add(watch)
      this.changes.notify()
      await new Promise((resolve) => setTimeout(resolve, WATCH_EVERY_MS))
    }
    if (!this.watches.has(watch)) return
    if (!signal.aborted) await catchUp(conversation, backend)
    this.watches.delete(watch)
    this.changes.notify()
  }
}

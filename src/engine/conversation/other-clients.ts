import type { Backend } from '../../backends/backend'
import type { RunStatus } from '../api/contract'
import { catchUp } from './catch-up'
import type { Changes } from './changes'
import type { Conversation } from './conversation'

const WATCH_EVERY_MS = 1000

/** Keeps open conversations up to date with what other clients do in their sessions. */
export class OtherClients {
  private readonly watches = new Set<{ id: string }>()
  private readonly changes: Changes

  constructor(changes: Changes) {
    this.changes = changes
  }

  statuses(): Record<string, RunStatus> {
    return Object.fromEntries([...this.watches].map(({ id }) => [id, 'elsewhere']))
  }

  /** Catches up, and waits out a run of theirs until `signal` aborts. */
  async watch(conversation: Conversation, backend: Backend, signal: AbortSignal): Promise<void> {
    const { log, vault } = conversation
    const { id, sessionId } = log.header
    const watch = { id }
    const theirs = async (): Promise<boolean> => {
      const { transcript, exchange } = log
      const idle = !signal.aborted && !conversation.status && (!exchange || exchange.end !== undefined)
      return idle && (await backend.isRunning?.(sessionId)) === true && log.transcript === transcript
    }
    await catchUp(log, backend, vault.secrets)
    while (await theirs()) {
      this.watches.add(watch)
      this.changes.notify()
      await new Promise((resolve) => setTimeout(resolve, WATCH_EVERY_MS))
    }
    if (!this.watches.has(watch)) return
    if (!signal.aborted) await catchUp(log, backend, vault.secrets)
    this.watches.delete(watch)
    this.changes.notify()
  }
}

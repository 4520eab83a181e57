import type { Backend } from '../../backends/backend'
import type { RunStatus } from '../api/contract'
import { catchUp } from './catch-up'
import type { Changes } from './changes'
import type { Conversation } from './conversation'

const WATCH_EVERY_MS = 1000

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, WATCH_EVERY_MS))

/** A run that the backend has started by itself becomes an exchange like any other, with its asks, hooks and audit. */
async function followOwnRun(conversation: Conversation, backend: Backend): Promise<void> {
  const { log } = conversation
  const { transcript } = log
  const text = conversation.status ? undefined : await backend.findOwnRun?.(log.header.sessionId, log.events)
  if (text === undefined || log.transcript !== transcript) return
  const prompt = { text, from: 'user', key: `own-run-${transcript.size}`, hasStarted: true } as const
  await conversation.command({ type: 'prompt', prompt })
}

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

  /** Until `signal` aborts, this also follows each run that the backend starts by itself. */
  async watch(conversation: Conversation, backend: Backend, signal: AbortSignal): Promise<void> {
    await this.waitOutTheirRun(conversation, backend, signal)
    while (backend.findOwnRun && !signal.aborted) {
      await pause()
      await followOwnRun(conversation, backend).catch(() => {})
    }
  }

  /** Catches up, and does so again once another client's run has ended. */
  private async waitOutTheirRun(conversation: Conversation, backend: Backend, signal: AbortSignal): Promise<void> {
    const { log, vault } = conversation
    const { id, sessionId } = log.header
    const watch = { id }
    const theirs = async (): Promise<boolean> => {
      const { transcript, exchange } = log
      const idle = !signal.aborted && !conversation.status && (!exchange || exchange.end !== undefined)
      return idle && (await backend.isRunning?.(sessionId)) === true && log.transcript === transcript
    }
    await catchUp(log, backend, vault.secrets)
    await followOwnRun(conversation, backend).catch(() => {})
    while (await theirs()) {
      this.watches.add(watch)
      this.changes.notify()
      await pause()
    }
    if (!this.watches.has(watch)) return
    if (!signal.aborted) await catchUp(log, backend, vault.secrets)
    this.watches.delete(watch)
    this.changes.notify()
  }
}

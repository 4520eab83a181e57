import { UNDO_MS } from '../../transcript/limits'
import { ApiError } from '../api/api-error'
import type { Conversation } from '../conversation/conversation'
import type { Registry } from '../conversation/registry'
import type { Services } from '../conversation/services'
import { isDeleted } from '../storage/header'
import { FORMAT, FORMAT_VERSION, type Header, toLines } from '../storage/log-format'
import { logPath, partsFolder } from '../storage/paths'

const DELETED = { kind: 'cancelled' } as const

/** Deletes conversations, and erases each once its delete can no longer be undone. */
export class Trash {
  private readonly services: Services
  private readonly registry: Registry
  private readonly onErase: (id: string) => Promise<void>
  private timer?: ReturnType<typeof setTimeout>
  private sweeping: Promise<void> = Promise.resolve()
  private isClosed = false

  /** `onErase` removes what an index holds of the conversation. */
  constructor(services: Services, registry: Registry, onErase: (id: string) => Promise<void>) {
    this.services = services
    this.registry = registry
    this.onErase = onErase
  }

  /** Nothing may go on out of sight, so the queue is paused, and the hooks and the run are ended. */
  async delete(conversation: Conversation): Promise<void> {
    const { hooks, connections, host, now } = this.services
    const { id, backend, sessionId, isSessionLost } = conversation.header
    await conversation.command({ type: 'close', by: 'delete', end: DELETED }, () => {
      hooks.skip(id, {}, 'The conversation was deleted while it ran.')
      conversation.log.update({ deletedAt: now(), erasesAudit: !host.keepsDeletedInAudit, unread: null })
    })
    // A backend that is not in use has nothing open.
    if (!isSessionLost && connections.inUse().includes(backend))
      connections
        .use(backend)
        .then((own) => own.backend.release?.(sessionId))
        .catch(() => {})
    await this.sweep()
  }

  async restore(id: string): Promise<void> {
    const conversation = await this.registry.openEvenIfDeleted(id)
    await conversation.edit(() => {
      const { deletedAt } = conversation.header
      if (typeof deletedAt !== 'number') return
      if (this.services.now() - deletedAt >= UNDO_MS)
        throw new ApiError(409, 'erased', 'It is too late to undo this delete.')
      conversation.log.update({ deletedAt: null })
    })
    await conversation.command({ type: 'restore' })
  }

  sweep(): Promise<void> {
    this.sweeping = this.sweeping.then(() => this.eraseDue()).catch(() => {})
    return this.sweeping
  }

  /** A conversation that cannot be erased now is tried again later. */
  private async eraseDue(): Promise<void> {
    const waits: number[] = []
    const due: Header[] = []
    for (const header of await this.registry.catalog.all()) {
      if (!header.deletedAt) continue
      const left = header.deletedAt + UNDO_MS - this.services.now()
      if (left > 0) waits.push(Math.min(left, UNDO_MS))
      else due.push(header)
    }
    if (due.length > 0) await this.erase(due.map(({ id }) => id)).catch(() => waits.push(UNDO_MS))
    clearTimeout(this.timer)
    if (waits.length > 0 && !this.isClosed) this.timer = setTimeout(() => void this.sweep(), Math.min(...waits))
  }

  /** The log goes last, since it is what says after a crash that the rest is still to be erased. */
  private async erase(ids: readonly string[]): Promise<void> {
    const { registry, services } = this
    const { store, audit, changes } = services
    const opened = await Promise.allSettled(ids.map((id) => registry.openEvenIfDeleted(id)))
    const due = opened.flatMap((it) => (it.status === 'fulfilled' && isDeleted(it.value.header) ? it.value : []))
    await Promise.all(due.map((conversation) => conversation.settled()))
    for (const { header } of due) await services.tracker?.settled(header.id)
    await audit.eraseWords(new Set(due.flatMap(({ header }) => (header.erasesAudit ? header.id : []))))
    changes.listChanged('audit')
    for (const conversation of due) {
      await conversation.edit(async () => {
        const { id, protocol } = conversation.header
        // What is left keeps the conversation out of the backend's own list.
        const rest = {
          format: FORMAT,
          version: FORMAT_VERSION,
          id,
          protocol,
          sessionId: '',
          backend: '',
          title: '',
          updatedAt: 0,
          deletedAt: 0,
        } as const
        await this.onErase(id)
        await store.remove(partsFolder(id))
        registry.catalog.set({ ...rest, deletedAt: 1 })
        await registry.catalog.save()
        await store.write(logPath(id), toLines([rest]))
        registry.forget(id)
        registry.catalog.set(rest)
      })
    }
  }

  close(): Promise<void> {
    this.isClosed = true
    clearTimeout(this.timer)
    return this.sweeping
  }
}

import { causeOf } from '../../backends/backend'
import { withTimeout } from '../../backends/with-timeout'
import type { AgentEvent } from '../../transcript/events'
import { ApiError } from '../api/api-error'
import type { Attention, RunStatus } from '../api/contract'
import { Catalog } from '../storage/catalog'
import { isDeleted, storedHeader, summarise, withCwdUnconfirmed } from '../storage/header'
import { FORMAT_VERSION, type Header, type LogRecord, META_PREFIX } from '../storage/log-format'
import { isOfFormat1, migrate } from '../storage/migrate'
import { idInLogPath, SAFE_ID } from '../storage/paths'
import { LogReader } from '../storage/read-log'
import { connectionOf, createMissingSession, requireCanPrompt } from './backend-of'
import { findSession } from './backend-sessions'
import { Conversation, type ConversationHost } from './conversation'
import { CLOSED_MIDWAY } from './recovery'
import type { Services } from './services'

/** An idle conversation leaves memory this long after it was last asked for. */
const IDLE_MS = 30_000
const HOOKS_AT_CLOSE_MS = 3000

/** Opens conversations and holds them while they are in use, whether they are stored here or so far only on the backend. */
export class Registry {
  readonly catalog: Catalog
  private readonly services: Services
  private readonly host: ConversationHost
  private readonly opening = new Map<string, Promise<Conversation>>()
  private readonly loaded = new Map<string, Conversation>()
  private readonly migrations = new Map<string, Promise<void>>()
  private readonly evictions = new Map<string, ReturnType<typeof setTimeout>>()
  private isClosed = false

  constructor(services: Services) {
    const { store, changes } = services
    this.services = services
    this.catalog = new Catalog(store, {
      isOpen: (id) => this.loaded.has(id),
      onChange: (...change) => this.onHeaderChange(...change),
    })
    this.host = {
      onHeaderChange: (header) => this.catalog.set(header),
      connect: async (conversation, isNewRun) => {
        if (isNewRun) this.admit(conversation)
        const { backend } = await connectionOf(conversation)
        requireCanPrompt(conversation.header, backend)
        await createMissingSession(conversation, backend)
        return backend
      },
    }
    store.sharing?.watch((path, text) => {
      const id = idInLogPath(path)
      if (id === undefined) return
      const conversation = this.loaded.get(id)
      conversation?.log
        .syncFromStore()
        .then(() => conversation.recover())
        .catch(() => {})
      if (text !== undefined && !text.includes(META_PREFIX) && this.catalog.get(id)) return
      this.catalog.invalidate()
      for (const name of ['conversations', 'audit'] as const) changes.listChanged(name)
    })
  }

  private onHeaderChange(header: Header, before?: Header): void {
    const { changes } = this.services
    const listed = (it?: Header): string => JSON.stringify(it && summarise(it))
    if (listed(before) !== listed(header)) changes.listChanged('conversations')
    if (before && before.protocol !== header.protocol) changes.listChanged('backends')
    if (before?.unauditedFrom !== header.unauditedFrom) changes.listChanged('audit')
    changes.notify()
  }

  /** The conversations that are in memory. */
  inMemory(): Conversation[] {
    return [...this.loaded.values()]
  }

  /** Throws if the host allows no further run. */
  admit(starting?: Conversation): void {
    this.services.admit?.(this.inMemory().filter((it) => it !== starting && it.status !== undefined).length)
  }

  /** Stops the timers, and writes nothing more. */
  abandon(): void {
    this.isClosed = true
    for (const timer of this.evictions.values()) clearTimeout(timer)
  }

  peek(id: string): Conversation | undefined {
    return this.loaded.get(id)
  }

  statuses(): Record<string, RunStatus> {
    const waiting = this.catalog.known().flatMap(({ id, waitsOn }) => (waitsOn ? [[id, 'waiting']] : []))
    const checking = this.services.hooks.checking().map((id) => [id, 'checking'])
    const live = this.inMemory().flatMap(({ header, status }) => (status ? [[header.id, status]] : []))
    return Object.fromEntries([...waiting, ...checking, ...live]) as Record<string, RunStatus>
  }

  /** A conversation that is still under way needs nobody, unless it asks. */
  attention(): Record<string, Attention> {
    const marks = this.catalog.known().flatMap((header): [string, Attention][] => {
      const { id, waitsOn, unread } = header
      const open = this.loaded.get(id)
      const askId = open?.status === 'waiting' ? open.log.exchange?.asks[0]?.id : waitsOn
      if (isDeleted(header)) return []
      if (askId) return [[id, { kind: 'waiting', key: askId }]]
      return unread && !open?.isBusy ? [[id, unread]] : []
    })
    return Object.fromEntries(marks)
  }

  /** Opens each conversation that the last engine left unfinished, which recovers it. */
  async recoverAll(): Promise<void> {
    const headers = await this.catalog.all()
    this.services.changes.notify()
    for (const { id, unauditedFrom, sending } of headers)
      if (typeof unauditedFrom === 'number' || sending) await this.openEvenIfDeleted(id).catch(() => {})
  }

  /** Brings the logs of format 1 up to date, one at a time. One that is opened first is migrated then. */
  async migrateAll(): Promise<void> {
    for (const { id, version, deletedAt } of await this.catalog.all())
      if (version === 1 && deletedAt !== 0 && !this.isClosed && !this.opening.has(id))
        await this.migrate(id).catch(() => {})
  }

  private migrate(id: string): Promise<void> {
    const { store } = this.services
    const work = async (): Promise<void> => {
      const unlock = await store.sharing?.lock(id)
      try {
        // Another tab may have migrated it meanwhile.
        const reader = new LogReader(store, id)
        const lines = reader.read()
        const { value: first } = await lines.next()
        await lines.return(undefined)
        if (reader.firstLine === undefined || !isOfFormat1(reader.firstLine, first)) return
        await migrate(store, id)
        const header = this.catalog.get(id)
        if (header) this.catalog.set({ ...header, version: FORMAT_VERSION })
      } finally {
        unlock?.()
      }
    }
    const migration = this.migrations.get(id) ?? work().finally(() => this.migrations.delete(id))
    this.migrations.set(id, migration)
    return migration
  }

  /** Case-insensitive, because macOS and Windows file names are. */
  hasId(id: string): boolean {
    const ids = [...this.catalog.known().map((it) => it.id), ...this.opening.keys()]
    return ids.some((it) => it.toLowerCase() === id.toLowerCase())
  }

  /** Starts a conversation. Its id is taken at once, so that nothing else can have it. */
  add(header: Header): Promise<Conversation> {
    this.opening.set(header.id, Promise.resolve(this.begin(header, [])))
    return this.open(header.id)
  }

  /** For a conversation whose files `write` puts in the store. Its id is taken at once, and is free again if that fails. */
  addStored(id: string, write: () => Promise<void>): Promise<Conversation> {
    const loading = write().then(async () => {
      const conversation = await this.load(id)
      this.catalog.set(conversation.header)
      return conversation
    })
    this.opening.set(id, loading)
    return this.open(id)
  }

  private begin(given: Header, events: readonly AgentEvent[]): Conversation {
    const header = { ...given, title: this.services.mask(given.title) }
    const conversation = new Conversation(this.services, this.host, header)
    for (const event of events) conversation.log.record(event)
    this.loaded.set(header.id, conversation)
    this.catalog.set(header)
    return conversation
  }

  async open(id: string): Promise<Conversation> {
    const conversation = await this.openEvenIfDeleted(id)
    if (isDeleted(conversation.header)) throw new ApiError(404, 'deleted', 'This conversation has been deleted.')
    return conversation
  }

  /** The conversation stays in memory until `work` is done, however long that takes. */
  async use<Result>(id: string, work: (conversation: Conversation) => Promise<Result>): Promise<Result> {
    const conversation = await this.open(id)
    return work(conversation).finally(conversation.retain())
  }

  openEvenIfDeleted(id: string): Promise<Conversation> {
    const opening = this.opening.get(id) ?? this.load(id)
    this.opening.set(id, opening)
    opening.then(
      (conversation) => this.evictLater(conversation),
      () => this.opening.get(id) === opening && this.forget(id),
    )
    return opening
  }

  /** The next `open` reads the store again. */
  forget(id: string): void {
    clearTimeout(this.evictions.get(id))
    for (const map of [this.opening, this.loaded, this.evictions]) map.delete(id)
  }

  private evictLater(conversation: Conversation): void {
    const { id } = conversation.header
    clearTimeout(this.evictions.get(id))
    const evict = (): void => (conversation.canBeEvicted ? this.forget(id) : this.evictLater(conversation))
    if (!this.isClosed && this.loaded.get(id) === conversation) this.evictions.set(id, setTimeout(evict, IDLE_MS))
  }

  private async load(id: string): Promise<Conversation> {
    return (await this.restore(id)) ?? this.adopt(id)
  }

  /** `migration` is given once that has been tried. If it failed, the log is read as it is. */
  private async restore(id: string, migration?: { error?: unknown }): Promise<Conversation | undefined> {
    if (!SAFE_ID.test(id)) return undefined
    await this.migrations.get(id)?.catch(() => {})
    const reader = new LogReader(this.services.store, id)
    const records: LogRecord[] = []
    const damaged: number[] = []
    let isOld = false
    for await (const lines of reader.read()) {
      isOld =
        !migration &&
        isOfFormat1(reader.firstLine ?? '', lines) &&
        !/"version":\s*([3-9]|\d\d)/.test(reader.firstLine ?? '')
      if (isOld) break
      for (const { record, isDamaged, number } of lines) {
        if (record && record.type !== 'frame' && record.type !== 'file') records.push(record)
        if (isDamaged) damaged.push(number)
      }
    }
    if (isOld)
      return this.restore(
        id,
        await this.migrate(id).then(
          () => ({}),
          (error: unknown) => ({ error }),
        ),
      )
    if (reader.firstLine === undefined) return undefined
    const { header, salvaged } = storedHeader(id, reader.firstLine, records)
    const conversation = new Conversation(this.services, this.host, header, reader)
    conversation.log.load(records)
    await conversation.vault.load()
    this.loaded.set(id, conversation)
    const recovered = conversation.recover([...(salvaged ? [1] : []), ...damaged])
    // Another tab may be running it, and then the wait is as long as its run.
    if (this.services.store.sharing) recovered.catch(() => {})
    else await recovered
    if (migration?.error)
      conversation.log.warn(
        `This conversation could not be brought to the new format (${causeOf(migration.error)}). Its attachments and frames are safe, and show once that has worked at a later start.`,
      )
    return conversation
  }

  /** Stores a session that so far only the backend has. */
  private async adopt(id: string): Promise<Conversation> {
    const { store, trustsFolder } = this.services
    const { backend, header: listed } = await findSession(this.services, this.catalog, id)
    // Whoever can reach a server can start a session there, in a folder of their own.
    const header = listed.cwd && (await trustsFolder?.(listed.cwd)) === false ? withCwdUnconfirmed(listed) : listed
    const events = (await backend.load?.(header.sessionId, [])) ?? []
    const unlock = await store.sharing?.lock(id)
    try {
      const conversation = (await this.restore(id)) ?? this.begin(header, events)
      await conversation.log.flush()
      return conversation
    } finally {
      unlock?.()
    }
  }

  /** Ends the live runs that cannot be rejoined, gives their hooks a moment, and finishes writing. */
  async close(): Promise<void> {
    this.abandon()
    const end = { kind: 'cancelled', message: CLOSED_MIDWAY } as const
    const own = this.inMemory().filter(({ isInOtherTab }) => !isInOtherTab)
    await Promise.allSettled(own.map((conversation) => conversation.command({ type: 'close', by: 'shutdown', end })))
    const settled = Promise.allSettled(own.map((conversation) => conversation.settled()))
    await withTimeout(HOOKS_AT_CLOSE_MS, settled)
    this.services.hooks.close()
    await settled
    if (own.every(({ log }) => !log.isUnsaved)) await this.catalog.save(true)
  }
}

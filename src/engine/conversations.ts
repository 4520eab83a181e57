import type { Backend } from '../backends/backend'
import { Catalog, listedBy } from './catalog'
import type { Connection } from './connections'
import type { RunStatus } from './contract'
import { Conversation, type ConversationHost } from './conversation'
import { isDeleted, SAFE_ID, storedHeader, withCwdUnconfirmed } from './header'
import { type Header, type LogRecord, parseLog, toLines } from './log'
import { Refusal } from './refusal'
import type { Services } from './services'

/** An idle conversation leaves memory this long after it was last asked for. */
const IDLE_MS = 30_000

/** Opens conversations and holds them while they are in use, whether they are stored here or so far only on the backend. */
export class Conversations {
  readonly catalog: Catalog
  readonly unsaved = new Set<string>()
  private readonly inOtherTabs = new Set<string>()
  private readonly services: Services
  private readonly host: ConversationHost
  private readonly opened = new Map<string, Promise<Conversation>>()
  private readonly evictions = new Map<string, ReturnType<typeof setTimeout>>()

  constructor(services: Services) {
    this.services = services
    this.catalog = new Catalog(services, (id) => this.opened.has(id))
    this.host = {
      store: services.store,
      audit: services.audit,
      keepsEachDelta: services.keepsEachDelta,
      mask: services.mask,
      written: ({ header: { id }, unsaved }) => {
        this.unsaved[unsaved ? 'add' : 'delete'](id)
        services.changes.notify(id)
      },
      awaitsLock: (id, waits) => {
        if (services.store.sharing) this.inOtherTabs[waits ? 'add' : 'delete'](id)
        services.changes.notify()
      },
      headerChanged: (header) => this.catalog.set(header),
    }
    services.store.sharing?.watch((id, listed) => {
      this.opened
        .get(id)
        ?.then((conversation) => conversation.follow())
        .catch(() => {})
      if (listed) this.catalog.outdate()
    })
  }

  statuses(): Record<string, RunStatus> {
    return { ...this.catalog.statuses(), ...Object.fromEntries([...this.inOtherTabs].map((id) => [id, 'other-tab'])) }
  }

  /** Opens each conversation that the last engine left unfinished, which mends it. */
  async recover(): Promise<void> {
    const unfinished = [...(await this.catalog.all()).values()].filter(
      ({ unauditedFrom }) => typeof unauditedFrom === 'number',
    )
    for (const { id } of unfinished) await this.openAny(id).catch(() => {})
  }

  /** Nothing unless it is in memory. Unlike `open`, this neither reads, mends nor keeps it. */
  peek(id: string): Promise<Conversation> | undefined {
    return this.opened.get(id)
  }

  /** Leaves only what keeps a deleted conversation out of the backend's list. */
  async erase(id: string): Promise<void> {
    const conversation = await this.openAny(id)
    const release = await conversation.claim()
    try {
      if (!isDeleted(conversation.header)) return
      await conversation.flush()
      const { format, version, protocol } = conversation.header
      const rest = { format, version, id, protocol, sessionId: '', backend: '', title: '', updatedAt: 0, deletedAt: 0 }
      await this.services.store.erase(id, toLines([rest]))
      this.opened.delete(id)
      this.catalog.set(rest)
    } finally {
      await release()
    }
  }

  /** It is in the catalog at once, so that nothing else can take its id. */
  add(header: Header): Promise<Conversation> {
    this.opened.set(header.id, Promise.resolve(this.begin(header, [])))
    return this.open(header.id)
  }

  /** In any case, since file names may ignore it. */
  hasId(id: string): boolean {
    const ids = [...this.catalog.known().map((it) => it.id), ...this.opened.keys()]
    return ids.some((it) => it.toLowerCase() === id.toLowerCase())
  }

  private begin(given: Header, events: readonly LogRecord[]): Conversation {
    const header = { ...given, title: this.services.mask(given.title) }
    const conversation = new Conversation(this.host, header)
    for (const event of events) conversation.record(event)
    this.catalog.set(header)
    return conversation
  }

  async open(id: string): Promise<Conversation> {
    const conversation = await this.openAny(id)
    if (isDeleted(conversation.header)) throw new Refusal(404, 'deleted', 'This conversation has been deleted.')
    return conversation
  }

  /** Opens a deleted one too. */
  openAny(id: string): Promise<Conversation> {
    const opening = this.opened.get(id) ?? this.load(id)
    this.opened.set(id, opening)
    opening.then(
      (conversation) => this.evictLater(conversation),
      () => this.opened.delete(id),
    )
    return opening
  }

  private evictLater(conversation: Conversation): void {
    const { id } = conversation.header
    clearTimeout(this.evictions.get(id))
    const evict = (): void => {
      if (!conversation.idle) return this.evictLater(conversation)
      this.opened.delete(id)
      this.evictions.delete(id)
    }
    this.evictions.set(id, setTimeout(evict, IDLE_MS))
  }

  private async load(id: string): Promise<Conversation> {
    return (await this.restore(id)) ?? this.adopt(id)
  }

  private async restore(id: string): Promise<Conversation | undefined> {
    const stored = SAFE_ID.test(id) ? await this.services.store.read(id) : undefined
    if (!stored?.text) return undefined
    const [first = '', ...rest] = stored.text.split('\n')
    const { records, damaged } = await parseLog(rest)
    const position = { end: stored.end, torn: !stored.text.endsWith('\n') }
    const { header, salvaged } = storedHeader(id, first, records)
    const conversation = new Conversation(this.host, header, { records, position })
    const mended = conversation.mend([...(salvaged ? [1] : []), ...damaged.map((index) => index + 2)])
    // Another tab may be running it, and then the wait is as long as its run.
    if (this.services.store.sharing) mended.catch(() => {})
    else await mended
    return conversation
  }

  /** Each tab lists the sessions of its own backend, which need not be the current one. */
  private async findOnBackends(id: string): Promise<{ backend: Backend; listed: Header }> {
    const { connections } = this.services
    let failure: unknown
    for (const backendId of connections.inUse()) {
      try {
        const connection = await connections.use(backendId)
        const listed = (await listedBy(connection)).find((candidate) => candidate.id === id)
        if (listed) return { backend: connection.backend, listed }
      } catch (error) {
        if (backendId === connections.currentId) failure = error
      }
    }
    throw failure ?? new Refusal(404, 'not_found', 'There is no such conversation, here or on the connected backend.')
  }

  private async adopt(id: string): Promise<Conversation> {
    const { store, trustsFolder } = this.services
    const { backend, listed } = await this.findOnBackends(id)
    // Whoever can reach a server can start a session there, in a folder of their own.
    const header = listed.cwd && (await trustsFolder?.(listed.cwd)) === false ? withCwdUnconfirmed(listed) : listed
    const events = (await backend.load?.(header.sessionId, [])) ?? []
    const unlock = await store.sharing?.lock(id)
    try {
      const conversation = (await this.restore(id)) ?? this.begin(header, events)
      await conversation.flush()
      return conversation
    } finally {
      unlock?.()
    }
  }

  /** The conversation's own backend, or else the current one if it holds the same session under another address. */
  async connectionOf(conversation: Conversation): Promise<Connection> {
    const { connections } = this.services
    const { id, backend } = conversation.header
    if (connections.has(backend)) return connections.use(backend)
    const { currentId } = connections
    const headers = await this.catalog.onBackend(currentId).catch(() => [])
    if (!headers.some((header) => header.id === id)) {
      throw new Refusal(
        409,
        'not_connected',
        `This conversation is with ${backend || 'another backend'}. Connect to it to go on.`,
      )
    }
    await conversation.edit(() => conversation.update({ backend: currentId }))
    return connections.use(currentId)
  }

  async close(): Promise<void> {
    for (const timer of this.evictions.values()) clearTimeout(timer)
    await Promise.allSettled([...this.opened.values()].map(async (opening) => (await opening).flush()))
  }
}

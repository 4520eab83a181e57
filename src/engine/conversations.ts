import type { AuditStore } from './audit/store'
import type { Changes } from './changes'
import type { Connection, Connections } from './connections'
import type { Attention, ConversationSummary, HostInfo, NewConversation, RunStatus } from './contract'
import { Conversation, type ConversationHost } from './conversation'
import { canFork, pastOf } from './fork'
import { forkTitle, headerFor, isDeleted, listedHeader, SAFE_ID, storedHeader, summarise, titleFrom } from './header'
import type { Hook } from './hooks/hook'
import { type Header, type LogRecord, type LogStore, META_PREFIX, parseLog, toLines } from './log'
import { Refusal } from './refusal'

/** An idle conversation leaves memory this long after it was last asked for. */
const IDLE_MS = 30_000

export type Services = {
  store: LogStore
  audit: AuditStore
  hooks?: readonly Hook[]
  host: HostInfo
  connections: Connections
  changes: Changes
  now: () => number
  newId: () => string
  keepsEachDelta?: boolean
}

async function listedBy(connection: Connection): Promise<Header[]> {
  return ((await connection.backend.list?.()) ?? []).map((session) => headerFor(connection, session))
}

/** Lists, creates and opens conversations, whether they are stored here or so far only on the backend. */
export class Conversations {
  readonly unsaved = new Set<string>()
  private readonly inOtherTabs = new Set<string>()
  private readonly services: Services
  private readonly host: ConversationHost
  private readonly headers = new Map<string, Header>()
  private readonly opened = new Map<string, Promise<Conversation>>()
  private readonly evictions = new Map<string, ReturnType<typeof setTimeout>>()
  private scanned?: Promise<void>

  constructor(services: Services) {
    this.services = services
    this.host = {
      store: services.store,
      audit: services.audit,
      keepsEachDelta: services.keepsEachDelta,
      written: ({ header: { id }, unsaved }) => {
        this.unsaved[unsaved ? 'add' : 'delete'](id)
        services.changes.notify(id)
      },
      awaitsLock: (id, waits) => {
        if (services.store.sharing) this.inOtherTabs[waits ? 'add' : 'delete'](id)
        services.changes.notify()
      },
      headerChanged: (header) => {
        const before = this.headers.get(header.id)
        this.headers.set(header.id, header)
        const listed = (it?: Header): string => JSON.stringify(it && summarise(it))
        if (listed(before) !== listed(header)) services.changes.listChanged('conversations')
        if (before && before.protocol !== header.protocol) services.changes.listChanged('backends')
        if (before?.unauditedFrom !== header.unauditedFrom) services.changes.listChanged('audit')
        services.changes.notify()
      },
    }
    services.store.sharing?.watch((id, listed) => {
      this.opened
        .get(id)
        ?.then((conversation) => conversation.follow())
        .catch(() => {})
      if (!listed) return
      this.scanned = undefined
      for (const name of ['conversations', 'audit'] as const) services.changes.listChanged(name)
    })
  }

  statuses(): Record<string, RunStatus> {
    const waiting = [...this.headers.values()]
      .filter(({ waitsOn }) => waitsOn)
      .map(({ id }) => [id, 'waiting'] as const)
    return Object.fromEntries([...waiting, ...[...this.inOtherTabs].map((id) => [id, 'other-tab'] as const)])
  }

  attention(): Record<string, Attention> {
    const marks = [...this.headers.values()].flatMap(({ id, waitsOn, unread, deletedAt }): [string, Attention][] => {
      if (typeof deletedAt === 'number') return []
      if (waitsOn) return [[id, { kind: 'waiting', key: waitsOn }]]
      return unread ? [[id, unread]] : []
    })
    return Object.fromEntries(marks)
  }

  async all(): Promise<ReadonlyMap<string, Header>> {
    this.scanned ??= this.scan()
    await this.scanned
    return this.headers
  }

  async stored(): Promise<ConversationSummary[]> {
    return [...(await this.all()).values()].map(summarise)
  }

  /** Opens each conversation that the last engine left unfinished, which mends it. */
  async recover(): Promise<void> {
    await this.stored()
    const unfinished = [...this.headers.values()].filter(({ unauditedFrom }) => typeof unauditedFrom === 'number')
    for (const { id } of unfinished) await this.openAny(id).catch(() => {})
  }

  private async scan(): Promise<void> {
    for await (const { id, lines } of this.services.store.scan(META_PREFIX)) {
      if (SAFE_ID.test(id) && !(this.opened.has(id) && this.headers.has(id)))
        this.headers.set(id, listedHeader(id, lines))
    }
    this.services.changes.notify()
  }

  async onBackend(backendId?: string): Promise<ConversationSummary[]> {
    const listed = await listedBy(await this.services.connections.use(backendId))
    await this.all()
    return listed.filter(({ id }) => !isDeleted(this.headers.get(id))).map(summarise)
  }

  /** Nothing unless it is in memory. Unlike `open`, this neither reads, mends nor keeps it. */
  peek(id: string): Promise<Conversation> | undefined {
    return this.opened.get(id)
  }

  /** Keeps the header's id only if nothing here has ever had it, in any case, since file names may ignore case. */
  async addCopy(header: Header, records: readonly LogRecord[]): Promise<Conversation> {
    const headers = await this.all()
    const wanted = header.id.toLowerCase()
    const taken = [...headers.keys(), ...this.opened.keys()].some((id) => id.toLowerCase() === wanted)
    const id = taken || !SAFE_ID.test(header.id) ? this.services.newId() : header.id
    const others = [...headers.values()].filter((it) => !isDeleted(it))
    const title = others.some((it) => it.title === header.title) ? forkTitle(header.title, others) : header.title
    return this.addFilled({ ...header, id, title }, records)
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
      this.host.headerChanged(rest)
    } finally {
      await release()
    }
  }

  async create({ text, agent, cwd, key, backend }: NewConversation, signal: AbortSignal): Promise<Conversation> {
    if (key !== undefined) await this.stored()
    const begun = key === undefined ? undefined : [...this.headers.values()].find((header) => header.key === key)
    if (begun) return this.open(begun.id)
    const { connections, now, newId } = this.services
    const current = await connections.use(backend)
    const title = titleFrom(text)
    const session = (await current.backend.create?.({ title, cwd: cwd || undefined }, signal)) ?? { id: newId() }
    signal.throwIfAborted()
    return this.add({ ...headerFor(current, { ...session, title, createdAt: now() }), agent, key })
  }

  /** A new conversation with all that came before the exchange at `index`. The original is not touched. */
  async fork(source: Conversation, index: number): Promise<Conversation> {
    const { now, newId } = this.services
    const connection = await this.connectionOf(source)
    const { backend } = connection
    const { id, sessionId, agent, cwd, settings } = source.header
    if (index > 0 && !canFork(backend))
      throw new Refusal(409, 'cannot_fork', 'This backend cannot fork a conversation.')
    const { records, prompts } = await pastOf(source, index)
    const title = forkTitle(source.header.title, [...this.headers.values()])
    const session = (await (index === 0 ? backend.create?.({ title, cwd }) : backend.fork?.(sessionId, prompts))) ?? {
      id: newId(),
    }
    const header = headerFor(connection, { id: session.id, title, cwd, createdAt: now() })
    return this.addFilled({ ...header, agent, settings, forkOf: { id, exchange: index + 1 } }, records)
  }

  private async addFilled(header: Header, records: readonly LogRecord[]): Promise<Conversation> {
    const conversation = await this.add(header)
    await conversation.edit(() => records.forEach((record) => conversation.record(record)))
    return conversation
  }

  private add(header: Header): Promise<Conversation> {
    this.opened.set(header.id, Promise.resolve(this.begin(header, [])))
    return this.open(header.id)
  }

  private begin(header: Header, events: readonly LogRecord[]): Conversation {
    const conversation = new Conversation(this.host, header)
    for (const event of events) conversation.record(event)
    this.host.headerChanged(header)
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

  private async adopt(id: string): Promise<Conversation> {
    const { connections, store } = this.services
    const current = await connections.use()
    const header = (await listedBy(current)).find((candidate) => candidate.id === id)
    if (!header) throw new Refusal(404, 'not_found', 'There is no such conversation, here or on the connected backend.')
    const events = (await current.backend.load?.(header.sessionId, [])) ?? []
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
    const headers = await this.onBackend(currentId).catch(() => [])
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

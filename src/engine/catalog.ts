import type { Connection } from './connections'
import type { Attention, ConversationSummary, RunStatus } from './contract'
import { headerFor, isDeleted, listedHeader, SAFE_ID, summarise } from './header'
import { type Header, META_PREFIX } from './log'
import type { Services } from './services'

export async function listedBy(connection: Connection): Promise<Header[]> {
  return ((await connection.backend.list?.()) ?? []).map((session) => headerFor(connection, session))
}

/** The header of every stored conversation, for lists that must open no log. */
export class Catalog {
  private readonly services: Services
  private readonly isOpen: (id: string) => boolean
  private readonly headers = new Map<string, Header>()
  private scanned?: Promise<void>

  /** An open conversation's header is newer than its log's. */
  constructor(services: Services, isOpen: (id: string) => boolean) {
    this.services = services
    this.isOpen = isOpen
  }

  /** Without waiting for the store to be scanned. */
  known(): Header[] {
    return [...this.headers.values()]
  }

  async all(): Promise<ReadonlyMap<string, Header>> {
    this.scanned ??= this.scan()
    await this.scanned
    return this.headers
  }

  async stored(): Promise<ConversationSummary[]> {
    return [...(await this.all()).values()].map(summarise)
  }

  async onBackend(backendId?: string): Promise<ConversationSummary[]> {
    const listed = await listedBy(await this.services.connections.use(backendId))
    await this.all()
    return listed
      .filter(({ id }) => !isDeleted(this.headers.get(id)))
      .map((header) => summarise({ ...header, title: this.services.mask(header.title) }))
  }

  statuses(): Record<string, RunStatus> {
    return Object.fromEntries(this.known().flatMap(({ id, waitsOn }) => (waitsOn ? [[id, 'waiting']] : [])))
  }

  attention(): Record<string, Attention> {
    const marks = this.known().flatMap((header): [string, Attention][] => {
      const { id, waitsOn, unread } = header
      if (isDeleted(header)) return []
      if (waitsOn) return [[id, { kind: 'waiting', key: waitsOn }]]
      return unread ? [[id, unread]] : []
    })
    return Object.fromEntries(marks)
  }

  set(header: Header): void {
    const { changes } = this.services
    const before = this.headers.get(header.id)
    this.headers.set(header.id, header)
    const listed = (it?: Header): string => JSON.stringify(it && summarise(it))
    if (listed(before) !== listed(header)) changes.listChanged('conversations')
    if (before && before.protocol !== header.protocol) changes.listChanged('backends')
    if (before?.unauditedFrom !== header.unauditedFrom) changes.listChanged('audit')
    changes.notify()
  }

  /** Another engine has written to the store. */
  outdate(): void {
    this.scanned = undefined
    for (const name of ['conversations', 'audit'] as const) this.services.changes.listChanged(name)
  }

  private async scan(): Promise<void> {
    for await (const { id, lines } of this.services.store.scan(META_PREFIX)) {
      if (SAFE_ID.test(id) && !(this.isOpen(id) && this.headers.has(id))) this.headers.set(id, listedHeader(id, lines))
    }
    this.services.changes.notify()
  }
}

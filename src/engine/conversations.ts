import { causeOf, type SessionSummary } from '../backends/backend'
import type { AgentEvent } from '../transcript/events'
import type { Changes } from './changes'
import type { Connection, Connections } from './connections'
import type { ConversationSummary, NewConversation } from './contract'
import { Conversation, type ConversationHost } from './conversation'
import { FORMAT, FORMAT_VERSION, type Header, type LogStore, META_PREFIX, parseLog, toLines } from './log'
import { Refusal } from './refusal'

const SAFE_ID = /^[\w-]{1,100}$/
const TITLE_LENGTH = 60

export type Services = {
  store: LogStore
  connections: Connections
  changes: Changes
  now: () => number
  newId: () => string
}

/** A session keeps one id however its server is reached. An id names a file, so an unsafe one is hashed (FNV-1a). */
function idFor(sessionId: string): string {
  if (SAFE_ID.test(sessionId)) return sessionId
  let hash = 0xcbf29ce484222325n
  for (const byte of new TextEncoder().encode(sessionId))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return hash.toString(36)
}

function titleFrom(prompt: string): string {
  const characters = Array.from(prompt.slice(0, 1000).trim().replace(/\s+/g, ' '))
  return characters.length > TITLE_LENGTH
    ? `${characters.slice(0, TITLE_LENGTH).join('').trimEnd()}…`
    : characters.join('')
}

function summarise({ id, title, updatedAt, backend, agent, cwd }: ConversationSummary): ConversationSummary {
  return { id, title, updatedAt, backend, agent, cwd }
}

function headerFor({ id: backend, backend: { protocol } }: Connection, session: SessionSummary): Header {
  const { id: sessionId, title, createdAt: updatedAt, cwd } = session
  return {
    format: FORMAT,
    version: FORMAT_VERSION,
    id: idFor(sessionId),
    protocol,
    sessionId,
    backend,
    title: title || 'Untitled',
    updatedAt,
    cwd,
  }
}

/** Lists, creates and opens conversations, whether they are stored here or so far only on the backend. */
export class Conversations {
  private readonly services: Services
  private readonly host: ConversationHost
  private readonly headers = new Map<string, Header>()
  private readonly opened = new Map<string, Promise<Conversation>>()
  private scanned?: Promise<void>

  constructor(services: Services) {
    this.services = services
    this.host = {
      store: services.store,
      written: ({ header }) => services.changes.notify(header.id),
      headerChanged: (header) => {
        this.headers.set(header.id, header)
        services.changes.listsChanged()
      },
    }
  }

  async stored(): Promise<ConversationSummary[]> {
    this.scanned ??= this.scan()
    await this.scanned
    return [...this.headers.values()].map(summarise)
  }

  private async scan(): Promise<void> {
    for await (const lines of this.services.store.scan(META_PREFIX)) {
      try {
        const { header } = parseLog(lines)
        if (!this.headers.has(header.id)) this.headers.set(header.id, header)
      } catch {
        // A log without a readable header cannot be listed. Opening its address says what is wrong with it.
      }
    }
  }

  async onBackend(): Promise<ConversationSummary[]> {
    return (await this.backendHeaders()).map(summarise)
  }

  private async backendHeaders(): Promise<Header[]> {
    const { current } = this.services.connections
    return ((await current.backend.list?.()) ?? []).map((session) => headerFor(current, session))
  }

  async create({ text, agent, cwd }: NewConversation): Promise<Conversation> {
    const { connections, now, newId } = this.services
    const { current } = connections
    const title = titleFrom(text)
    const session = (await current.backend.create?.({ title, cwd })) ?? { id: newId() }
    const conversation = this.begin({ ...headerFor(current, { ...session, title, createdAt: now() }), agent }, [])
    this.opened.set(conversation.header.id, Promise.resolve(conversation))
    return conversation
  }

  private begin(header: Header, events: readonly AgentEvent[]): Conversation {
    const conversation = new Conversation(this.host, header, [], toLines([header]))
    for (const event of events) conversation.record(event)
    this.host.headerChanged(header)
    return conversation
  }

  open(id: string): Promise<Conversation> {
    const opening = this.opened.get(id) ?? this.load(id)
    this.opened.set(id, opening)
    opening.catch(() => this.opened.delete(id))
    return opening
  }

  private async load(id: string): Promise<Conversation> {
    const text = SAFE_ID.test(id) ? await this.services.store.read(id) : undefined
    const conversation = text ? this.restore(id, text) : await this.adopt(id)
    await conversation.flush()
    return conversation
  }

  private restore(id: string, text: string): Conversation {
    let log: ReturnType<typeof parseLog>
    try {
      log = parseLog(text.split('\n'))
    } catch (error) {
      if (error instanceof Refusal) throw error
      throw new Refusal(
        409,
        'damaged',
        `The first line of ${id}.jsonl cannot be read (${causeOf(error)}). The file was left as it is.`,
      )
    }
    const conversation = new Conversation(this.host, { ...log.header, id }, log.events, text.endsWith('\n') ? '' : '\n')
    const at = log.events.at(-1)?.at ?? 0
    const damage = `Line ${log.damaged.join(', ')} of this conversation's log is damaged, and was skipped.`
    if (log.damaged.length > 0 && !log.events.some((event) => event.type === 'notice' && event.text === damage)) {
      conversation.record({ at, type: 'notice', level: 'warning', text: damage })
    }
    if (conversation.exchange && !conversation.exchange.end) {
      conversation.record({
        at,
        type: 'end',
        kind: 'disconnected',
        message: 'Upshot was closed while the agent was working.',
      })
    }
    return conversation
  }

  private async adopt(id: string): Promise<Conversation> {
    const { backend } = this.services.connections.current
    const header = (await this.backendHeaders()).find((candidate) => candidate.id === id)
    if (!header) throw new Refusal(404, 'not_found', 'There is no such conversation, here or on the connected backend.')
    return this.begin(header, (await backend.load?.(header.sessionId, [])) ?? [])
  }

  /** The conversation's own backend, or else the current one if it holds the same session under another address. */
  async connectionOf(conversation: Conversation): Promise<Connection> {
    const { connections } = this.services
    const { id, backend } = conversation.header
    const own = connections.find(backend)
    if (own) return own
    const { current } = connections
    const headers = await this.backendHeaders().catch(() => [])
    if (!headers.some((header) => header.id === id)) {
      throw new Refusal(409, 'not_connected', `This conversation is with ${backend}. Connect to it to go on.`)
    }
    conversation.update({ backend: current.id })
    return current
  }

  async flush(): Promise<void> {
    await Promise.allSettled([...this.opened.values()].map(async (opening) => (await opening).flush()))
  }
}

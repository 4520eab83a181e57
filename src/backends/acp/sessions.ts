import type { McpServer } from '@agentclientprotocol/sdk'
import * as v from 'valibot'
import type { EventBody } from '../../transcript/events'
import { BackendError, causeOf, type SessionSummary } from '../backend'
import { validate } from '../validate'
import { countKept, exchangesIn } from './fork-point'
import { HistoryDecoder } from './history'
import type { Link, Listener } from './link'
import { Session } from './session'
import { forkPointMeta, forksAtMessage, isPlaceholderTitle } from './vendors'
import { agentName, Notification, OfSession, SessionList, SessionState, type Update } from './wire'

const MAX_PAGES = 20
const Created = v.object({ ...OfSession.entries, ...SessionState.entries })

export type SessionOptions = {
  mcpServers?: readonly McpServer[]
  /** The ids of the sessions that were made ahead and never used. It outlasts the process, as those sessions may. */
  leftovers?: Pick<Set<string>, 'has'> & Record<'add' | 'delete', (id: string) => void>
}

/** The sessions of one agent process. It has to open a session again before it can go on with it. */
export class Sessions {
  readonly link: Link
  private readonly known = new Map<string, Session>()
  private readonly opened = new Map<string, Promise<Session>>()
  /** Only a session can tell what the agent offers, so one is made ahead, and becomes the next conversation. */
  private spare?: { cwd: string; session: Promise<Session> }
  private readonly unused = new Set<string>()
  private readonly options: SessionOptions

  constructor(link: Link, options: SessionOptions) {
    this.link = link
    this.options = options
    link.listeners.add(({ method, sessionId, params }) => {
      if (method === 'session/update' && sessionId !== undefined && v.is(Notification, params))
        this.get(sessionId).hear(params.update)
    })
  }

  private get(id: string): Session {
    const session = this.known.get(id) ?? new Session(this.link, id)
    this.known.set(id, session)
    return session
  }

  private get mcpServers(): McpServer[] {
    const servers = [...(this.options.mcpServers ?? [])]
    const remote = servers.find((server) => 'url' in server)
    if (remote && !this.link.greeting?.agentCapabilities?.mcpCapabilities?.http)
      throw new BackendError(
        'bad_configuration',
        `This agent cannot reach MCP servers over HTTP. Give "${remote.name}" a command in [[mcp_servers]], or remove it.`,
      )
    return servers
  }

  private async make(cwd: string): Promise<Session> {
    const { sessionId, ...state } = await this.link.request(
      'session/new',
      { cwd, mcpServers: this.mcpServers },
      Created,
    )
    const session = this.get(sessionId)
    session.learn(state)
    session.cost ??= 0
    this.opened.set(sessionId, Promise.resolve(session))
    this.unused.add(sessionId)
    this.options.leftovers?.add(sessionId)
    return session
  }

  preview(cwd: string): Promise<Session> {
    if (this.spare) return this.spare.session
    const spare = { cwd, session: this.make(cwd) }
    this.spare = spare
    spare.session.catch(() => {
      if (this.spare === spare) this.spare = undefined
    })
    return spare.session
  }

  async create(cwd: string): Promise<Session> {
    const ready = this.spare?.cwd === cwd ? this.spare.session : undefined
    if (ready) this.spare = undefined
    const session = await (ready ?? this.make(cwd))
    this.unused.delete(session.id)
    this.options.leftovers?.delete(session.id)
    return session
  }

  open(sessionId: string, cwd: string): Promise<Session> {
    const { loadSession, sessionCapabilities } = this.link.greeting?.agentCapabilities ?? {}
    const opened = this.opened.get(sessionId)
    if (opened) return opened
    if (sessionCapabilities?.resume) return this.attach('session/resume', sessionId, cwd)
    if (loadSession) return this.attach('session/load', sessionId, cwd)
    const text =
      'The agent has been started again since this conversation, and cannot load a session. Start a new conversation.'
    return Promise.reject(new BackendError('cannot_load', text))
  }

  private attach(method: 'session/resume' | 'session/load', sessionId: string, cwd: string): Promise<Session> {
    const opening = this.link
      .request(method, { sessionId, cwd, mcpServers: this.mcpServers }, SessionState)
      .then((state) => {
        const session = this.get(sessionId)
        session.learn(state)
        return session
      })
    this.opened.set(sessionId, opening)
    opening.catch(() => this.opened.delete(sessionId))
    return opening
  }

  /** Loads the session, and gives the parameters of the updates that the agent replays. */
  private async replay(sessionId: string, cwd: string): Promise<unknown[]> {
    const { link } = this
    // Updates do not name the load that they belong to, so two at once would give everything twice.
    for (let awaited: Promise<Session> | undefined; awaited !== this.opened.get(sessionId); ) {
      awaited = this.opened.get(sessionId)
      await awaited?.catch(() => {})
    }
    const replayed: unknown[] = []
    const listener: Listener = (message) => {
      if (message.method === 'session/update' && message.sessionId === sessionId) replayed.push(message.params)
    }
    link.listeners.add(listener)
    await this.attach('session/load', sessionId, cwd).finally(() => link.listeners.delete(listener))
    return replayed
  }

  async history(sessionId: string, cwd: string): Promise<EventBody[]> {
    const { greeting } = this.link
    if (!greeting?.agentCapabilities?.loadSession) return []
    const decoder = new HistoryDecoder(sessionId, agentName(greeting))
    const events = (await this.replay(sessionId, cwd)).flatMap((params): EventBody[] => {
      try {
        return decoder.push(validate(Notification, params).update)
      } catch (error) {
        return [{ type: 'notice', level: 'warning', text: `Part of this history cannot be read (${causeOf(error)}).` }]
      }
    })
    return [...events, ...decoder.end()]
  }

  /** The fork is read back, since an agent that ignored the fork point would remember what the page does not show. */
  async fork(sourceId: string, cwd: string, earlierPrompts: readonly string[]): Promise<string> {
    const { link } = this
    const refusal = new BackendError('cannot_fork', 'This agent cannot fork a conversation at an earlier prompt.')
    if (!forksAtMessage(link.greeting)) throw refusal
    const updatesOf = async (id: string): Promise<Update[]> =>
      (await this.replay(id, cwd)).flatMap((params) => (v.is(Notification, params) ? params.update : []))
    const exchanges = exchangesIn(await updatesOf(sourceId))
    const kept = countKept(exchanges, earlierPrompts)
    const messageId = exchanges[kept - 1]?.lastMessageId
    if (messageId === undefined) return (await this.create(cwd)).id
    const request = { sessionId: sourceId, cwd, mcpServers: this.mcpServers, _meta: forkPointMeta(messageId) }
    const { sessionId } = await link.request('session/fork', request, OfSession)
    if (exchangesIn(await updatesOf(sessionId)).length <= kept) return sessionId
    this.unused.add(sessionId)
    await this.close(sessionId)
    throw refusal
  }

  async list(): Promise<SessionSummary[]> {
    if (!this.link.greeting?.agentCapabilities?.sessionCapabilities?.list) return []
    const found = new Map<string, SessionSummary>()
    let cursor: string | undefined
    for (let page = 0; page === 0 || (cursor && page < MAX_PAGES); page++) {
      const { sessions, nextCursor } = await this.link.request('session/list', { cursor }, SessionList)
      for (const { sessionId: id, title, updatedAt, cwd } of sessions)
        found.set(id, { id, title: title ?? '', createdAt: Date.parse(updatedAt ?? '') || 0, cwd })
      cursor = nextCursor ?? undefined
    }
    await this.spare?.session.catch(() => {})
    // A leftover that has a real title has been used since, in the agent's own interface.
    const isLeftover = ({ id, title }: SessionSummary): boolean =>
      this.options.leftovers?.has(id) === true && isPlaceholderTitle(title)
    return [...found.values()].filter((session) => !this.unused.has(session.id) && !isLeftover(session))
  }

  /** An agent may keep a process for each open session. One that cannot open a session again keeps it, for an undo. */
  async close(sessionId: string): Promise<void> {
    const { loadSession, sessionCapabilities: can } = this.link.greeting?.agentCapabilities ?? {}
    if (!can?.close || !(can.resume || loadSession) || !this.opened.delete(sessionId)) return
    this.known.delete(sessionId)
    await this.link.request('session/close', { sessionId }, v.unknown())
  }

  /** Removes the session that was made ahead, so that it does not litter the agent's own list. */
  async tidy(): Promise<void> {
    if (!this.link.isOpen || !this.link.greeting?.agentCapabilities?.sessionCapabilities?.delete) return
    for (const sessionId of this.unused) {
      await this.link.request('session/delete', { sessionId }, v.unknown())
      this.options.leftovers?.delete(sessionId)
    }
  }
}

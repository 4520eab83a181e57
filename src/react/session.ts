import { createStore } from 'zustand/vanilla'
import { type Backend, BackendError, causeOf, type Offer, type RunInput } from '../backends/backend'
import { type ClientCall, TAKES_CLIENT_TOOLS } from '../backends/client-side'
import { History, lastBookmark, resumeOf } from '../backends/history'
import { withTimeout } from '../backends/with-timeout'
import { randomKey } from '../chat/drafts'
import { findCall } from '../transcript/edit'
import type { Ask, Attachment, End, EventBody, Reply } from '../transcript/events'
import { EMPTY_TRANSCRIPT, isAtApprovalLimit } from '../transcript/model'
import { stopPayload } from '../transcript/stop-payload'
import { connect, modelOf, preload } from './connection'
import { endFor } from './failure'
import type { AgentChatOptions, SavedConversation } from './options'
import { declareTools, runTool, toolNamed } from './page-tools'
import { type ConversationData, emptyConversation, openSaved } from './saved'
import { SessionLog } from './session-log'

/** Past this many turns with page tools in one exchange, a call is not run. An agent in a loop then ends. */
const MOST_TOOL_TURNS = 50
const RECONCILE_MS = 2000
/** Before a run is stopped, the backend gets this long to take the rejection. */
const LAST_REPLY_MS = 1000
const SAVED_MIDWAY = 'This conversation was saved while the agent was working.'

/** `error` is a problem with the browser's storage. A failed run is part of its exchange. */
type Extras = { state?: unknown; error?: string; offer?: Offer }

/** Some servers accept only UUIDs, and a page served over plain HTTP has no `crypto.randomUUID`. */
const newId = (): string => crypto.randomUUID?.() ?? randomKey()

/** Runs one conversation against one backend, in the page and with no engine. It knows nothing of React. */
export class Session {
  readonly log = new SessionLog()
  readonly extras = createStore<Extras>(() => ({}))
  /** The names that this chat's parts have views for. An AG-UI activity of such a type becomes a data part. */
  readonly viewNames = new Set<string>()
  private options: AgentChatOptions
  private storageKey?: string
  private data: Omit<ConversationData, 'events' | 'state'> = emptyConversation(undefined)
  private connection?: { key: string; backend: Backend }
  private history?: History
  /** Present while a request or a page tool is under way. */
  private aborter?: AbortController
  /** What was typed into this exchange's forms. It may be secret, so it is never logged or saved. */
  private forms: Record<string, Record<string, unknown>> = {}
  private readonly replying = new Set<Ask>()
  private mounts = 0
  private hasLoaded = false

  constructor(options: AgentChatOptions) {
    this.options = options
    this.storageKey = options.storageKey
    const { initialConversation: saved, initialState } = options
    this.restore(
      saved
        ? openSaved(saved, 'initialConversation')
        : { data: emptyConversation(initialState), transcript: EMPTY_TRANSCRIPT },
    )
  }

  setOptions(options: AgentChatOptions): void {
    this.options = options
  }

  /** Returns the function that unmounts. */
  mount(): () => void {
    this.mounts++
    this.loadStored()
    return () => {
      this.mounts--
      // Strict Mode mounts again at once, and that must not end the run. An ask between two requests has no run to end.
      queueMicrotask(() => this.mounts === 0 && this.aborter && this.stop())
    }
  }

  /** Returns false, and does nothing, if the message is empty or the last exchange has not ended. */
  send(text: string, files: readonly Attachment[] = []): boolean {
    this.loadStored()
    const { exchange } = this.log
    if ((exchange && !exchange.end) || (!text.trim() && files.length === 0)) return false
    const prompt = { text: text.trim() ? text : files.map(({ name }) => name).join(', '), files }
    this.history?.save()
    this.history = undefined
    this.data.past.push({ prompt })
    this.data.toolTurns = []
    const described = files.length > 0 ? files.map(({ data: _, ...file }) => file) : undefined
    this.log.record({ at: Date.now(), type: 'prompt', text: prompt.text, from: 'user', files: described })
    void this.run(false)
    this.checkpoint()
    return true
  }

  retry(): boolean {
    const prompt = this.data.past.at(-1)?.prompt
    return prompt !== undefined && this.send(prompt.text, prompt.files)
  }

  stop(): void {
    this.finish({ kind: 'cancelled' })
  }

  async reply(askId: string, reply: Reply, auto?: true): Promise<void> {
    const { exchange } = this.log
    const ask = exchange?.asks.find(({ id }) => id === askId)
    // Some backends take a reply with no id, so a second one would answer the next ask.
    if (!exchange || !ask || this.replying.has(ask)) throw new Error(`No ask with the id "${askId}" is waiting.`)
    const stops = reply.decision === 'reject' && reply.stop
    this.replying.add(ask)
    try {
      const backend = this.connection?.backend ?? (await this.connect(false))
      this.historyFor(backend)
      const delivery = backend.reply?.(this.data.sessionId ?? '', ask, reply)
      await (stops ? withTimeout(LAST_REPLY_MS, delivery) : delivery)
    } finally {
      this.replying.delete(ask)
    }
    if (this.log.exchange?.index !== exchange.index || this.log.exchange.end) return
    if (reply.decision === 'approve') {
      if (reply.content) this.forms[askId] = reply.content
      if (reply.always && ask.kind === 'approval' && !ask.always) this.data.allowedTools.push(ask.tool)
    }
    this.record({
      type: 'reply',
      askId,
      auto,
      reply: reply.decision === 'approve' ? { ...reply, content: undefined } : reply,
    })
    if (reply.decision === 'reject' && ask.kind === 'approval' && ask.callId !== undefined)
      this.record({ type: 'result', callId: ask.callId, output: reply.reason ?? '', outcome: 'rejected' })
    if (stops) this.finish({ kind: 'rejected' })
    else this.advance()
  }

  setState(state: unknown): void {
    this.loadStored()
    this.extras.setState({ state })
    this.checkpoint()
  }

  save(): SavedConversation {
    this.history?.save()
    this.log.publish()
    const data: ConversationData = { ...this.data, events: this.log.events, state: this.extras.getState().state }
    return JSON.parse(JSON.stringify(data)) as SavedConversation
  }

  fileData(id: string): string | undefined {
    return this.data.past.flatMap(({ prompt }) => prompt.files ?? []).find((file) => file.id === id)?.data
  }

  private restore({ data: { events, state, ...data }, transcript }: ReturnType<typeof openSaved>): void {
    const { log } = this
    this.data = data
    this.extras.setState({ state })
    log.replace(events, transcript)
    const { exchange } = log
    if (!exchange || exchange.end || (log.isBetweenRequests && exchange.asks.length > 0)) return
    log.record({ at: events.at(-1)?.at ?? 0, type: 'end', kind: 'disconnected', message: SAVED_MIDWAY })
    log.publish()
  }

  /** Call it before anything that stores, since a child's effect can act before the hook's own effect has run. */
  private loadStored(): void {
    const { storageKey, hasLoaded } = this
    this.hasLoaded = true
    if (hasLoaded || storageKey === undefined || this.log.events.length > 0) return
    try {
      const stored = localStorage.getItem(storageKey)
      if (stored) this.restore(openSaved(stored, `The conversation stored under "${storageKey}"`))
    } catch (error) {
      // What could not be read must not be overwritten.
      this.storageKey = undefined
      this.extras.setState({ error: `${(error as Error).message} This conversation will not be stored.` })
    }
  }

  /** Shows the conversation as it is now, and hands it to whoever stores it. */
  private checkpoint(): void {
    const { storageKey } = this
    const { onSave } = this.options
    if (!onSave && storageKey === undefined) return this.log.publish()
    const saved = this.save()
    // A fault in the application's callback must not break the run, so the callback gets a task of its own.
    if (onSave) queueMicrotask(() => onSave(saved))
    if (storageKey === undefined) return
    try {
      localStorage.setItem(storageKey, JSON.stringify(saved))
      this.extras.setState({ error: undefined })
    } catch (error) {
      this.extras.setState({ error: `The browser could not store the latest messages (${causeOf(error)}).` })
    }
  }

  preload(): void {
    void preload(this.options)
  }

  private async connect(probes: boolean, signal?: AbortSignal): Promise<Backend> {
    const { options } = this
    const key = JSON.stringify([options.url, options.protocol, modelOf(options)])
    if (probes || this.connection?.key !== key) {
      const backend = await connect(() => this.options, probes)
      signal?.throwIfAborted()
      this.connection = { key, backend }
      this.history?.save()
      this.history = undefined
    }
    return this.connection.backend
  }

  private historyFor(backend: Backend): History {
    return (this.history ??= new History(backend, this.data.sessionId ?? '', this.data.past))
  }

  private record(body: EventBody): void {
    const event = { at: Date.now(), ...body }
    this.history?.push(event)
    this.log.record(event)
  }

  /** Answers the next ask if its tool is allowed. Once no ask is left between two requests, it sends the replies. */
  private advance(): void {
    const { exchange, isBetweenRequests } = this.log
    if (!exchange || exchange.end) return
    const [ask] = exchange.asks
    if (ask?.kind === 'approval' && this.data.allowedTools.includes(ask.tool) && !isAtApprovalLimit(exchange)) {
      // If the reply fails, the ask stays open for the person.
      return void this.reply(ask.id, { decision: 'approve' }, true).catch(() => {})
    }
    if (!ask && isBetweenRequests && !this.aborter) void this.run(true)
    if (ask) this.checkpoint()
    else this.log.publish()
  }

  private finish(end: End): void {
    const { log } = this
    if (!log.exchange || log.exchange.end) return
    this.aborter?.abort()
    this.aborter = undefined
    this.forms = {}
    // Some runs outlive their stream, so hanging up does not end them.
    if (end.kind === 'cancelled' || end.kind === 'rejected') {
      const bookmark = lastBookmark(log.events.slice(log.events.findLastIndex(({ type }) => type === 'prompt')))
      void this.connection?.backend.cancel?.(this.data.sessionId ?? '', bookmark).catch(() => {})
    }
    this.record({ type: 'end', ...end })
    const last = this.data.past.at(-1)
    if (last) last.hasFailed = end.kind === 'failed' || end.kind === 'disconnected'
    this.checkpoint()
    const payload = stopPayload(log.exchange, { cwd: '', sessionId: this.data.sessionId })
    const { onStop } = this.options
    if (payload && onStop) queueMicrotask(() => onStop(payload))
  }

  private async run(isResume: boolean): Promise<void> {
    const { signal } = (this.aborter = new AbortController())
    const attempt = async (probes: boolean): Promise<End> =>
      this.request(await this.connect(probes, signal), isResume, signal)
    const end = await attempt(false)
      .catch((error: unknown) => {
        if (!(error instanceof BackendError) || error.code !== 'unknown_protocol' || signal.aborted) throw error
        // The address has refused the prompt, so nothing has run. It may be the base address of a server.
        return attempt(true)
      })
      .catch(endFor)
    if (signal.aborted) return
    if (end.kind !== 'waiting') return this.finish(end)
    this.aborter = undefined
    this.record({ type: 'end', kind: 'waiting' })
    this.advance()
  }

  private async inputFor(backend: Backend, isResume: boolean, signal: AbortSignal): Promise<RunInput> {
    const { data, log } = this
    const { text = '', files } = data.past.at(-1)?.prompt ?? {}
    if (backend.create && !data.hasServerSession) {
      data.sessionId = (await backend.create({ title: text.slice(0, 80) }, signal)).id
      data.hasServerSession = true
    }
    const sessionId = (data.sessionId ??= newId())
    const { agent, tools } = this.options
    const activityTypes = [...this.viewNames]
    const client = {
      tools: declareTools(tools),
      toolTurns: data.toolTurns,
      state: this.extras.getState().state,
      activityTypes,
    }
    const input = {
      sessionId,
      agent,
      text,
      client,
      bookmark: lastBookmark(log.events),
      hasPast: log.events.some(({ type }) => type === 'session'),
      past: this.historyFor(backend).past(),
    }
    if (!isResume) return { ...input, files }
    const events = log.events.slice(log.events.findLastIndex(({ type }) => type === 'prompt'))
    return { ...input, resume: resumeOf(events, this.forms) }
  }

  /** Sends one request, records its events, and runs the page tools that it calls. */
  private async request(backend: Backend, isResume: boolean, signal: AbortSignal): Promise<End> {
    signal.throwIfAborted()
    const input = await this.inputFor(backend, isResume, signal)
    const pageCalls: string[] = []
    let end: End = { kind: 'disconnected' }
    for await (const entry of backend.run(input, signal)) {
      signal.throwIfAborted()
      if (entry.type === 'end') end = { kind: entry.kind, code: entry.code, message: entry.message, raw: entry.raw }
      else if (entry.type === 'result' && entry.outcome === 'not_run' && this.isPageCall(backend, entry.callId))
        pageCalls.push(entry.callId)
      else {
        this.history?.push(entry)
        if (entry.type !== 'frame') this.log.record(entry)
        if (entry.type === 'state') this.extras.setState({ state: entry.value })
        if (entry.type === 'ask' && backend.reply && this.log.exchange?.asks[0]?.id === entry.ask.id) this.advance()
      }
    }
    if (!this.extras.getState().offer)
      void backend.offer?.({ sessionId: input.sessionId, agent: input.agent }).then(
        (offer) => this.extras.setState({ offer }),
        () => {},
      )
    if (pageCalls.length > 0 && (end.kind === 'done' || end.kind === 'waiting')) {
      await this.runPageCalls(pageCalls, signal)
      return { kind: 'waiting' }
    }
    if (end.kind === 'done') await this.reconcile(backend, signal)
    return end
  }

  /** The backend's stored history may correct what it streamed. If it cannot be read, the stream stands. */
  private async reconcile(backend: Backend, signal: AbortSignal): Promise<void> {
    const { exchange } = this.log
    const events = await withTimeout(
      RECONCILE_MS,
      exchange && backend.reconcile?.(this.data.sessionId ?? '', exchange, signal),
    )
    if (!signal.aborted) for (const event of events ?? []) this.log.record(event)
  }

  private isPageCall({ protocol }: Backend, callId: string): boolean {
    const { exchange } = this.log
    const name = exchange && findCall(exchange, callId)?.call.name
    const isDeclared = toolNamed(this.options.tools, name ?? '') !== undefined
    return isDeclared && TAKES_CLIENT_TOOLS.includes(protocol) && this.data.toolTurns.length < MOST_TOOL_TURNS
  }

  /** The calls run one at a time, in the model's order, since a later one may depend on an earlier one's effect. */
  private async runPageCalls(callIds: readonly string[], signal: AbortSignal): Promise<void> {
    const calls: ClientCall[] = []
    let text = ''
    for (const id of callIds) {
      const place = this.log.exchange && findCall(this.log.exchange, id)
      const tool = place && toolNamed(this.options.tools, place.call.name)
      if (!place || !tool) continue
      const { name, args } = place.call
      this.record({ type: 'execute', callId: id })
      const result = await runTool(tool, args, signal)
      signal.throwIfAborted()
      this.record({ type: 'result', callId: id, byClient: true, ...result })
      calls.push({ id, name, args, output: result.output })
      text = place.turn.text
    }
    this.data.toolTurns = [...this.data.toolTurns, { text, calls }]
  }
}

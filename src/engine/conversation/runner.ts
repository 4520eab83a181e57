import type { Backend, Entry, RunInput } from '../../backends/backend'
import { lastBookmark } from '../../backends/history'
import { withTimeout } from '../../backends/with-timeout'
import { judge } from '../../transcript/answer'
import { askForPerson } from '../../transcript/decisions'
import type { AgentEvent, Ask, Decider, End, Reply } from '../../transcript/events'
import { itemAt, lastItem } from '../../transcript/list'
import { isSaid } from '../../transcript/merge-deltas'
import type { Exchange } from '../../transcript/model'
import { reduce } from '../../transcript/reduce'
import { problemOf } from '../api/api-error'
import { takeTitle } from './agent-title'
import { Approver } from './approver'
import { withData } from './attachments'
import { catchUp } from './catch-up'
import type { ConversationLog } from './conversation-log'
import { deferred } from './deferred'
import { HookEvents, PERMISSION_EVENTS } from './hook-events'
import { PostRunSteps } from './post-run-steps'
import { checkPrompt } from './prompt-hooks'
import { STEERS_KEPT, STEERS_RETURNED } from './recovery'
import { lostRequestIn, Rejoiner } from './rejoining'
import { Replies } from './replies'
import { RequestInputs } from './request-inputs'
import { Run } from './run'
import type { Services } from './services'
import type { Effect, Prompt, Report } from './state'
import { Traces } from './traces'
import type { Vault } from './vault'

const CATCH_UP_MS = 5000
const LAST_REPLY_MS = 1000
const CANCEL_MS = 2000

export type RunnerHost = {
  /** Gives the state machine its next input. */
  report(report: Report): void
  /** Ends the run, as the Stop button does. */
  stop(end: End): void
  /** Keeps the conversation in memory, and its log locked, until the work is done. */
  track(work: Promise<unknown>): void
  /** Rejects unless the conversation's backend can be sent a prompt. */
  connect(isNewRun?: boolean): Promise<Backend>
}

/** Carries out the effects of one conversation's state machine, and reports what comes of them. It decides nothing itself. */
export class Runner {
  readonly replies: Replies
  readonly approver: Approver
  readonly postRun: PostRunSteps
  /** Settles once the latest prompt is in the log, or has been dropped. */
  accepted = deferred()
  private readonly log: ConversationLog
  private readonly vault: Vault
  private readonly services: Services
  private readonly host: RunnerHost
  private readonly hookEvents: HookEvents
  private readonly traces: Traces
  private readonly inputs: RequestInputs
  private readonly rejoiner: Rejoiner
  /** The request under way, and the one that `prepare` has made ready. */
  private live?: Run
  private ready?: { run: Run; files: RunInput['files'] }
  private prompt?: Prompt
  /** The index of the exchange that the prompt began. Another client's follow-up can add more. */
  private firstIndex = Number.POSITIVE_INFINITY
  private beforeAbort?: Promise<unknown>
  /** The latest request's bookmark, and the backend that can cancel its run. */
  private bookmark?: string
  private requested?: Backend

  constructor(log: ConversationLog, vault: Vault, services: Services, host: RunnerHost) {
    this.log = log
    this.vault = vault
    this.services = services
    this.host = host
    this.hookEvents = new HookEvents(log, services, host)
    this.traces = new Traces(log, services)
    this.inputs = new RequestInputs(log, vault, services, this.hookEvents.firer)
    this.rejoiner = new Rejoiner(log, () => services.now())
    this.postRun = new PostRunSteps(log, services, {
      hookEvents: this.hookEvents,
      traces: this.traces,
      report: (report) => host.report(report),
    })
    this.approver = new Approver(log, services, this.hookEvents, () => this.resumeIfAnswered())
    this.replies = new Replies(log, this.approver, {
      now: services.now,
      record: (event) => this.recordOwn(event),
      deliverer: () => this.live?.deliver,
      rejectAndStop: (ask, { reply, by }) => this.rejectAndStop(ask, reply, by),
      onWaiting: (ask) => {
        host.track(log.sync())
        this.hookEvents.notify(log.exchange as Exchange, ask)
      },
    })
  }

  /** The backend of the request under way. */
  get backend(): Backend | undefined {
    return this.live?.backend
  }

  get canRejoin(): boolean {
    return this.bookmark !== undefined
  }

  /** `run` is the machine's count of prompts. Only a steer gives something to wait for. */
  perform(effect: Effect, run: number): Promise<void> | void {
    switch (effect.type) {
      case 'prepare':
        this.accepted = deferred()
        return void this.prepare(run, effect.prompt)
      case 'logPrompt':
        return this.logPrompt(effect.prompt)
      case 'dropPrompt':
        if (effect.isOwn) this.log.warn(`The next prompt could not be sent. ${problemOf(effect.error).message}`)
        return this.accepted.reject(effect.error)
      case 'request':
        return void this.request(run, effect.isResume)
      case 'rejoin':
        return void this.rejoin(run)
      case 'leave':
        return this.leave()
      case 'wait':
        return this.wait()
      case 'finish':
        return this.finish(effect, run)
      case 'steer':
        return this.steer(effect)
      case 'rememberKey':
        return this.log.record({ type: 'key', key: effect.key })
      case 'markUnsent':
        return this.postRun.markUnsent(effect.blocks, effect.why)
      case 'markUnread':
        return this.postRun.markUnread()
    }
  }

  private newRun(backend: Backend, onRejoined?: () => void): Run {
    return new Run(this.log, backend, {
      secrets: [this.services.credentials, this.vault.secrets],
      recordEntry: (entry) => {
        if (entry.type === 'connection') onRejoined?.()
        this.recordEntry(entry)
      },
      onFirstFrame: () => this.services.connections.markProven(backend),
      onReconciled: (events) => this.hookEvents.onReconciled(events),
    })
  }

  private async prepare(run: number, prompt: Prompt): Promise<void> {
    const { log, host, accepted } = this
    try {
      const backend = await host.connect(prompt.from === 'user')
      await this.approver.prepare(backend)
      const catchingUp = log.exchange && !prompt.hasStarted ? catchUp(log, backend, this.vault.secrets) : undefined
      await withTimeout(CATCH_UP_MS, catchingUp)
      this.reportStoredSteers()
      const next = this.newRun(backend)
      const files = await withData(log, prompt.files)
      if (accepted.isSettled) return
      next.history = await this.inputs.loadHistory(backend)
      if (accepted.isSettled) return
      this.ready = { run: next, files }
      host.report({ type: 'prepared', run })
    } catch (error) {
      host.report({ type: 'prepareFailed', run, error })
    }
  }

  /** A stopped run may still have stored a steer, which then arrives with the backend's history. */
  private reportStoredSteers(): void {
    const { events, header } = this.log
    if (!header.handedOver?.length) return
    const lastOwnPrompt = events.findLastIndex((event) => event.type === 'prompt' && event.cwd !== undefined)
    const endOfOwn = events.findIndex(({ type }, index) => index > lastOwnPrompt && type === 'end')
    for (const event of events.slice(endOfOwn))
      if (event.type === 'prompt') this.host.report({ type: 'steerTaken', text: event.text })
  }

  private logPrompt(prompt: Prompt): void {
    const { log, services, ready } = this
    const { text, from, agent, key, settings, files } = prompt
    const { header } = log
    const at = services.now()
    this.prompt = prompt
    this.firstIndex = log.transcript.size
    ready?.run.history?.begin({ text, files: ready.files })
    log.update({
      updatedAt: at,
      unauditedFrom: header.unauditedFrom ?? this.firstIndex,
      ...(agent && { agent }),
      ...(settings && { settings: { ...header.settings, ...settings } }),
      ...(header.unread && { unread: null }),
    })
    log.record({ at, type: 'prompt', text, from, cwd: header.cwd ?? services.host.cwd, key, files })
    this.accepted.resolve()
  }

  /** An exchange that waited may have begun before this engine did. */
  private attachToWaitingExchange(): void {
    const { log } = this
    this.firstIndex = Math.min(this.firstIndex, log.transcript.size - 1)
    log.update({ waitsOn: null, unauditedFrom: log.header.unauditedFrom ?? this.firstIndex })
  }

  /** Makes the next request ready, for a reply that may be the last one that it waits for. */
  async prepareResume(): Promise<void> {
    const backend = await this.host.connect()
    await this.approver.prepare(backend)
    this.ready ??= { run: this.newRun(backend), files: undefined }
  }

  private async request(run: number, isResume: boolean): Promise<void> {
    const { run: live, files } = this.ready as NonNullable<Runner['ready']>
    ;[this.live, this.ready] = [live, undefined]
    ;[this.requested, this.bookmark] = [live.backend, undefined]
    this.rejoiner.reset()
    if (isResume) this.attachToWaitingExchange()
    const buildInput = (): Promise<RunInput> =>
      isResume ? this.inputs.forReplies(live) : this.inputs.forPrompt(live, this.prompt as Prompt, files)
    const end = await this.traces.within(() => live.stream(buildInput))
    if (this.live === live) this.reportEnd(run, end)
  }

  private reportEnd(run: number, end: End): void {
    if (end.kind === 'disconnected' && this.canRejoin) return this.host.report({ type: 'streamLost', run, end })
    const ended = lastItem(reduce(this.log.transcript, { ...end, at: 0, type: 'end' }))
    const isFailure = ended !== undefined && judge(ended).ending?.event === 'StopFailure'
    this.host.report({ type: 'streamEnded', run, end, isFailure })
  }

  /** Tries until the stream is back. If it is lost once more, the machine asks for this again. */
  private async rejoin(run: number): Promise<void> {
    const { log, services } = this
    this.live?.detach()
    this.live = undefined
    this.bookmark ??= lastBookmark(log.events)
    this.attachToWaitingExchange()
    if (!log.exchange?.isReconnecting) this.recordOwn({ at: services.now(), type: 'connection', isLost: true })
    await this.rejoiner.retry({
      attempt: (signal) => this.attemptRejoin(run, signal),
      onStreamEnded: (end) => this.reportEnd(run, end),
      onGiveUp: () => this.host.report({ type: 'rejoinFailed', run }),
    })
  }

  private async attemptRejoin(run: number, signal: AbortSignal): Promise<End> {
    const { log, host } = this
    signal.throwIfAborted()
    const backend = (this.requested = await host.connect())
    await this.approver.prepare(backend)
    await log.flush()
    signal.throwIfAborted()
    const lost = lostRequestIn(log.events)
    if (!lost || !backend.rejoin) return { kind: 'failed' }
    const live = (this.live = this.newRun(backend, () => host.report({ type: 'rejoined', run })))
    return live.stream(() => this.inputs.forRejoin(live, lost))
  }

  private leave(): void {
    const { log, live } = this
    this.rejoiner.abort()
    this.live = undefined
    live?.detach()
    live?.abort()
    void log.flush()
    log.files.endSegment()
  }

  private recordEntry(given: Entry): void {
    const { log, replies } = this
    // These are nearly all of a stream, and only the log needs them.
    if (given.type === 'frame' || (isSaid(given) && !log.mayHaveAsks)) return log.record(given)
    const entry = this.services.mask(given)
    const before = log.exchange?.asks[0]
    replies.logReplyIfAcknowledged(entry)
    if (entry.type === 'bookmark') this.bookmark = entry.value
    if (entry.type === 'title') takeTitle(log, entry.text)
    log.record(entry)
    if (entry.type === 'prompt') this.host.report({ type: 'steerTaken', text: entry.text })
    if (entry.type === 'result') this.hookEvents.onResult(entry.callId)
    const end = (entry.type === 'result' || entry.type === 'output') && this.approver.endIfDeniedCallRan(entry)
    if (end) return this.host.stop(end)
    replies.applyRules()
    if (log.exchange?.asks[0] !== before) this.services.changes.notify()
  }

  private recordOwn(event: AgentEvent): void {
    this.live?.history?.push(event)
    this.log.record(event)
    this.services.changes.notify()
  }

  /** Logs the end of the request under way, if there is one, and with it the adapter's history. */
  private logEnd({ kind, code, message, raw }: End): void {
    const { log, live } = this
    this.replies.logSending()
    live?.detach()
    this.recordOwn({ at: this.services.now(), type: 'end', kind, code, message, raw })
    live?.history?.save()
    this.vault.clearForms()
    const protocol = live?.backend.protocol
    if (protocol && protocol !== log.header.protocol) log.update({ protocol })
    void log.flush()
    log.files.endSegment()
    ;[this.live, this.ready] = [undefined, undefined]
  }

  private wait(): void {
    const { log } = this
    const backend = this.live?.backend
    this.logEnd({ kind: 'waiting' })
    this.replies.logLateResults()
    if (backend) this.ready = { run: this.newRun(backend), files: undefined }
    this.host.track(log.sync())
    this.resumeIfAnswered()
  }

  /** Between two requests, one request carries all the replies, so it waits for the last. */
  resumeIfAnswered(): void {
    const { log } = this
    this.replies.applyRules(true)
    const ask = askForPerson(log.exchange)
    if (this.live || log.exchange?.end) return
    if (ask && ask.id !== log.header.waitsOn) log.update({ waitsOn: ask.id })
    if (!log.exchange?.asks.length) this.host.report({ type: 'allAnswered' })
  }

  /** The backend hears the rejection before the abort, so that its model knows of it at the next prompt. */
  rejectAndStop(ask: Ask, reply: Reply, by?: Decider): void {
    this.replies.logReply(ask, reply, by)
    this.beforeAbort = withTimeout(LAST_REPLY_MS, this.live?.deliver?.(ask, reply))
    this.host.stop({ kind: 'rejected' })
  }

  private finish({ end, hasReturnedSteers, hasKeptSteers }: Effect & { type: 'finish' }, run: number): void {
    const { log, live, beforeAbort } = this
    if (log.header.waitsOn) this.attachToWaitingExchange()
    this.replies.logLateResults()
    this.logEnd(end)
    const events = ['UserPromptSubmit', ...PERMISSION_EVENTS] as const
    this.services.hooks.skip(log.header.id, { events }, 'The run ended while the hook ran.')
    if (hasReturnedSteers) log.warn(STEERS_RETURNED)
    if (hasKeptSteers) log.warn(STEERS_KEPT)
    this.beforeAbort = undefined
    if (beforeAbort) this.host.track(beforeAbort.then(() => live?.abort()))
    else live?.abort()
    this.rejoiner.abort()
    const { requested, bookmark } = this
    const wasStopped = end.kind === 'cancelled' || end.kind === 'rejected'
    if (wasStopped) this.host.track(withTimeout(CANCEL_MS, requested?.cancel?.(log.header.sessionId, bookmark)))
    ;[this.requested, this.bookmark] = [undefined, undefined]
    const exchanges = Array.from(
      { length: log.transcript.size - this.firstIndex },
      (_, at) => itemAt(log.transcript, this.firstIndex + at) as Exchange,
    )
    this.firstIndex = Number.POSITIVE_INFINITY
    this.host.track(this.postRun.run(exchanges, run, wasStopped))
  }

  private async steer({ message, isQueued }: Effect & { type: 'steer' }): Promise<void> {
    const { log, backend, live } = this
    try {
      await checkPrompt(log, this.hookEvents.firer, message.text)
      await log.flush()
      // If the run has ended meanwhile, the message is back in the queue.
      if (this.live !== live) return
      await backend?.steer?.(log.header.sessionId, message.text, () =>
        this.host.report({ type: 'steerHandedOver', text: message.text }),
      )
      log.record({ type: 'key', key: message.key })
    } catch (error) {
      this.host.report({ type: 'steerFailed', message, isQueued })
      throw error
    }
  }
}

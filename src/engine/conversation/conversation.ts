import type { Backend } from '../../backends/backend'
import { askForPerson } from '../../transcript/decisions'
import type { Decider, Reply } from '../../transcript/events'
import { ApiError } from '../api/api-error'
import type { NewPrompt, RuleOffer, RuleReach, RunStatus } from '../api/contract'
import { isDeleted } from '../storage/header'
import type { Header, Meta } from '../storage/log-format'
import type { LogReader } from '../storage/read-log'
import { prepareUploads } from './attachments'
import { ConversationLog } from './conversation-log'
import { isWorking, step } from './machine'
import { CLOSED_MIDWAY, canRejoinAfterCrash, closeAfterCrash, completeAudit, needsRecovery } from './recovery'
import { Runner } from './runner'
import type { Services } from './services'
import type { Command, Refusal, Report, State, Step } from './state'
import { Vault } from './vault'

const REFUSALS: Record<Refusal, [code: string, message: string]> = {
  busy: ['busy', 'The agent is still working. Wait for it, or press Stop.'],
  closed: ['busy', 'Upshot is closing, or this conversation has been deleted.'],
  not_queued: ['not_queued', 'This message is no longer in the queue.'],
}

export type ConversationHost = {
  onHeaderChange(header: Header): void
  /** Rejects unless the conversation's backend can be sent a prompt. */
  connect(conversation: Conversation, isNewRun?: boolean): Promise<Backend>
}

function stateOf({ header, keys, isAwaitingReplies }: ConversationLog, run: number): State {
  const { queue = [], paused = false, steering = [], handedOver = [] } = header
  return {
    phase: { name: isAwaitingReplies ? 'awaitingReplies' : 'idle' },
    run,
    queue,
    isPaused: paused,
    steering,
    handedOver: handedOver.map((text) => ({ text, run })),
    keys: new Set([...keys, ...queue.map(({ key }) => key)]),
    closedBy: isDeleted(header) ? 'delete' : undefined,
  }
}

/** What a step has changed of the fields that the header mirrors. */
function changesIn(before: State, after: State): Meta['set'] {
  const [wasSending, sending] = [before, after].map(({ phase }) =>
    phase.name === 'preparing' ? phase.queued : undefined,
  )
  return {
    ...(JSON.stringify(after.queue) !== JSON.stringify(before.queue) && { queue: [...after.queue] }),
    ...(after.isPaused !== before.isPaused && { paused: after.isPaused }),
    ...(after.steering.length !== before.steering.length && { steering: [...after.steering] }),
    ...(JSON.stringify(after.handedOver) !== JSON.stringify(before.handedOver) && {
      handedOver: after.handedOver.map(({ text }) => text),
    }),
    ...(sending !== wasSending && { sending: sending ?? null }),
  }
}

/** One open conversation. It feeds commands and reports to the state machine one at a time, and stores what they change. */
export class Conversation {
  readonly log: ConversationLog
  readonly vault: Vault
  /** A copy of the engine's, which `borrow` changes for a while. */
  readonly services: Services
  /** Another engine holds the log, with work of its own unfinished. */
  isInOtherTab = false
  private state: State
  private readonly runner: Runner
  /** What goes on after a command has returned, such as the audit and the hooks. */
  private readonly tasks = new Set<Promise<unknown>>()
  private holdsLock = false
  private retainers = 0
  private isBorrowed = false
  private recovering?: Promise<void>

  /** `reader` is the one that reads the stored log. Without one it is a new conversation. */
  constructor(shared: Services, host: ConversationHost, header: Header, reader?: LogReader) {
    const services = { ...shared }
    this.services = services
    const listeners = {
      onWritten: () => services.changes.notify(header.id),
      onHeaderChange: (changed: Header) => host.onHeaderChange(changed),
      onSavedAgain: () => void (this.runner.postRun.missesAudit && this.recover().catch(() => {})),
    }
    this.log = new ConversationLog(services, listeners, header, reader)
    this.vault = new Vault(this.log)
    this.state = stateOf(this.log, 0)
    this.runner = new Runner(this.log, this.vault, services, {
      report: (report) => void this.dispatch(report),
      stop: (end) => void this.dispatch({ type: 'stop', end }),
      track: (work) => this.track(work),
      connect: (isNewRun) => host.connect(this, isNewRun),
    })
  }

  get header(): Header {
    return this.log.header
  }

  /** It has a run or that run's hooks under way. Waiting between two requests is not work. */
  get isBusy(): boolean {
    const { name } = this.state.phase
    return (name !== 'idle' && name !== 'awaitingReplies') || this.tasks.size > 0
  }

  /** Undefined unless a prompt is being prepared or a request is under way. */
  get status(): RunStatus | undefined {
    const { name } = this.state.phase
    // Between two requests, a permission hook may still be checking an ask.
    if (name === 'awaitingReplies' && !this.header.waitsOn) return 'working'
    if (name !== 'preparing' && name !== 'streaming' && name !== 'reconnecting')
      return this.isInOtherTab ? 'other-tab' : undefined
    return name === 'streaming' && askForPerson(this.log.exchange) ? 'waiting' : 'working'
  }

  /** Its run would go on at the backend if this engine closed now, and the next engine would rejoin it. */
  get outlivesShutdown(): boolean {
    const { name } = this.state.phase
    // A script waits for its run's end, and the next engine may not know its backend.
    return (name === 'streaming' || name === 'reconnecting') && this.runner.canRejoin && !this.isBorrowed
  }

  get canBeEvicted(): boolean {
    return !this.isBusy && this.retainers === 0 && !this.recovering && !this.log.files.isLocked && this.log.isFlushed
  }

  /** Keeps the conversation in memory until the returned function is called. */
  retain(): () => void {
    let isRetained = true
    this.retainers++
    return () => {
      if (isRetained) this.retainers--
      isRetained = false
    }
  }

  /** Runs this conversation on a script's own backend, hooks and rules, until the returned function is called. */
  borrow(services: Services): () => void {
    const own = { ...this.services }
    const release = this.retain()
    Object.assign(this.services, services)
    this.isBorrowed = true
    return () => {
      this.isBorrowed = false
      Object.assign(this.services, own)
      release()
    }
  }

  private dispatch(input: Command | Report): Step & { done: Promise<unknown> } {
    const before = this.state
    const next = step(before, input)
    this.state = next.state
    const changes = changesIn(before, next.state)
    if (Object.keys(changes).length > 0) this.log.update(changes)
    const done = Promise.all(next.effects.map((effect) => this.runner.perform(effect, next.state.run) as unknown))
    this.onActivityChange()
    return { ...next, done }
  }

  private track(work: Promise<unknown>): void {
    const task: Promise<unknown> = work
      .catch(() => {})
      .then(() => {
        this.tasks.delete(task)
        this.onActivityChange()
      })
    this.tasks.add(task)
    this.onActivityChange()
  }

  /** The log stays locked for as long as the conversation is busy, so that no other engine takes its run for a crashed one. */
  private onActivityChange(): void {
    const { log, isBusy } = this
    if (isBusy && !this.holdsLock) log.files.keepLock()
    if (!isBusy && this.holdsLock) {
      if (typeof log.header.unauditedFrom === 'number' && !this.runner.postRun.missesAudit)
        log.update({ unauditedFrom: null })
      void log.flush().then(() => log.files.release())
    }
    this.holdsLock = isBusy
    this.services.changes.notify()
  }

  /** Runs `work` as the log's only writer. It resolves once what `work` has changed is written. */
  edit<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.log.withLock(async () => {
      if (this.services.store.sharing && !this.isBusy) await this.takeOtherTabsChanges()
      return work()
    })
  }

  private async takeOtherTabsChanges(): Promise<void> {
    await this.vault.load()
    if (!this.isBusy)
      this.state = {
        ...stateOf(this.log, this.state.run),
        ...(this.state.closedBy === 'shutdown' && { closedBy: 'shutdown' }),
      }
  }

  /** `onTaken` is called in the same step, unless the command is refused or repeats a key. */
  command(command: Command, onTaken?: () => void): Promise<void> {
    return this.edit(async () => {
      const canRejoin = this.outlivesShutdown
      const { refusal, isRepeat, done } = this.dispatch(command.type === 'close' ? { ...command, canRejoin } : command)
      if (refusal) throw new ApiError(409, ...REFUSALS[refusal])
      if (!isRepeat) onTaken?.()
      await done
      const { phase } = this.state
      const isOnItsWay =
        command.type === 'prompt' && phase.name === 'preparing' && phase.prompt.key === command.prompt.key
      if (isOnItsWay) await this.runner.accepted.promise
    })
  }

  /** Resolves once the prompt is in the log. The run goes on by itself. */
  send({ text, key, agent, settings, files: uploads }: NewPrompt): Promise<void> {
    const { files, save } = prepareUploads(this.log, uploads, this.services.newId)
    return this.command({ type: 'prompt', prompt: { text, from: 'user', key, agent, settings, files } }, save)
  }

  enqueue({ text, settings, key = this.services.newId(), files: uploads }: NewPrompt): Promise<void> {
    const { files, save } = prepareUploads(this.log, uploads, this.services.newId)
    return this.command({ type: 'enqueue', message: { key, text, settings, files } }, save)
  }

  /** With no text, the message is the queued one of that key. With no request under way, it waits in the queue. */
  async steer(key: string, text?: string): Promise<void> {
    const message =
      text === undefined ? (this.state.queue.find((it) => it.key === key) ?? { key, text: '' }) : { key, text }
    if ('files' in message && message.files)
      throw new ApiError(409, 'cannot_steer', 'A message with files cannot steer. It waits for its turn.')
    if (this.runner.backend && !this.runner.backend.steer)
      throw new ApiError(409, 'cannot_steer', 'This backend cannot be steered. Queue the message.')
    await this.command({ type: 'steer', message, isQueued: text === undefined })
  }

  /** Ending an exchange between two requests sends nothing, so it works also when the backend is away. */
  async reply(
    askId: string,
    reply: Reply,
    { by, remember }: { by?: Decider; remember?: RuleReach } = {},
  ): Promise<void> {
    const { runner, log } = this
    const stops = reply.decision === 'reject' && reply.stop
    if (!stops && log.isAwaitingReplies) await runner.prepareResume()
    const offer = remember && reply.decision === 'approve' ? await this.ruleOfferFor(askId) : undefined
    if (remember && offer?.rules[remember].length === 0)
      throw new ApiError(409, 'no_rule', 'No rule can allow this call. Approve it once instead.')
    await this.edit(async () => {
      if (!isWorking(this.state))
        throw new ApiError(409, 'answered', 'The run has ended, so this request no longer waits.')
      const ask = runner.replies.find(askId)
      if (stops) return runner.rejectAndStop(ask, reply, by)
      if (reply.decision === 'approve' && reply.content) this.vault.addReply(ask, reply.content, !runner.backend?.reply)
      try {
        await runner.replies.answer(ask, reply, by)
        if (remember && offer) await runner.approver.remember(offer, remember)
      } finally {
        runner.resumeIfAnswered()
      }
    })
  }

  async ruleOfferFor(askId: string): Promise<RuleOffer> {
    // After a restart, the rules have not been loaded yet.
    if (this.log.isAwaitingReplies) await this.runner.approver.prepare()
    return this.runner.approver.offerFor(this.runner.replies.find(askId))
  }

  /** A new standing approval may answer the asks that are open. */
  async applyRules(): Promise<void> {
    if (this.log.isAwaitingReplies) await this.runner.prepareResume()
    await this.edit(
      () => isWorking(this.state) && this.state.phase.name !== 'preparing' && this.runner.resumeIfAnswered(),
    )
  }

  /** Finishes what an engine that has gone left undone. Getting the lock proves that the last writer has exited. */
  async recover(damaged: readonly number[] = []): Promise<void> {
    const { log, services } = this
    log.areCursorsInvalid ||= damaged.length > 0
    if (!this.isBusy && !log.files.isLocked)
      this.state = { ...stateOf(log, this.state.run), closedBy: this.state.closedBy ?? stateOf(log, 0).closedBy }
    if (this.isBusy || log.files.isLocked || !needsRecovery(log, damaged)) return
    const setInOtherTab = (isInOtherTab: boolean): void => {
      this.isInOtherTab = isInOtherTab && services.store.sharing !== undefined
      services.changes.notify()
    }
    const repair = async (): Promise<void> => {
      setInOtherTab(false)
      if (this.isBusy) return
      closeAfterCrash(log, damaged)
      this.state = stateOf(log, this.state.run)
      if (canRejoinAfterCrash(log))
        this.dispatch({ type: 'streamLost', end: { kind: 'disconnected', message: CLOSED_MIDWAY } })
      const audited = completeAudit(log, services).then(
        (isComplete) => void (this.runner.postRun.missesAudit = !isComplete),
      )
      this.track(audited)
      await audited
    }
    if (!this.recovering) setInOtherTab(true)
    this.recovering ??= log.withLock(repair, null).finally(() => {
      this.recovering = undefined
      setInOtherTab(false)
    })
    await this.recovering
  }

  /** Resolves once the audit and the hooks of its last run are done. */
  async settled(): Promise<void> {
    while (this.tasks.size > 0) await Promise.all(this.tasks)
    await this.log.flush()
    await this.log.files.settled()
  }
}

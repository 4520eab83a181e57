import { judge } from '../transcript/answer'
import { troubleWith } from '../transcript/endings'
import { itemAt } from '../transcript/list'
import type { Exchange } from '../transcript/model'
import { audit } from './audit-exchange'
import type { NewPrompt } from './contract'
import type { Conversation } from './conversation'
import type { HookRuns } from './hooks/hook-runs'
import { problemOf } from './refusal'
import type { Prompt, Run } from './run'
import type { Services } from './services'

export type NextPrompt = Omit<NewPrompt, 'files'> & Partial<Pick<Prompt, 'from'>>

type LiveRuns = {
  isLive(id: string): boolean
  isClosing(): boolean
  start(conversation: Conversation, prompt: NextPrompt, files?: Prompt['files']): Promise<void>
}

/** What follows each run, in this order: the audit, the hooks, then the queue. */
export class Aftermath {
  /** For each conversation, its runs that have not yet been seen through to their last hook. */
  private readonly unsettled = new Map<string, Set<Promise<void>>>()
  private readonly services: Services
  private readonly hooks: HookRuns
  private readonly runs: LiveRuns

  constructor(services: Services, hooks: HookRuns, runs: LiveRuns) {
    this.services = services
    this.hooks = hooks
    this.runs = runs
  }

  get size(): number {
    return this.unsettled.size
  }

  has(id: string): boolean {
    return this.unsettled.has(id)
  }

  async settled(): Promise<void> {
    await Promise.all([...this.unsettled.values()].flatMap((all) => [...all]))
  }

  /** `over` gives the index of the run's last exchange. `release` is called when all is done. */
  follow(run: Run, over: Promise<number>, release: () => Promise<void>): void {
    const { conversation } = run
    const settling = over.then((last) => this.settle(conversation, run, last))
    const { id } = conversation.header
    const all = this.unsettled.get(id) ?? new Set()
    const done: Promise<void> = settling.then(async () => {
      if (all.size === 1 && !conversation.missesAudit) conversation.update({ unauditedFrom: null })
      all.delete(done)
      if (all.size === 0) this.unsettled.delete(id)
      this.services.changes.notify()
      await release()
    })
    this.unsettled.set(id, all.add(done))
  }

  private async settle(conversation: Conversation, run: Run, last: number): Promise<void> {
    const exchanges = Array.from(
      { length: last - run.first + 1 },
      (_, at) => itemAt(conversation.transcript, run.first + at) as Exchange,
    ).filter(({ end }) => end)
    const wasStopped = run.ending?.kind === 'cancelled' || run.ending?.kind === 'rejected'
    const failed = !wasStopped && exchanges.some((it) => it.index === last && judge(it).ending?.event === 'StopFailure')
    // Before the hooks: they can be slow, and the person may send or resume meanwhile.
    if ((wasStopped || failed) && conversation.header.queue?.length) conversation.update({ paused: true })
    await conversation.flush()
    for (const exchange of exchanges) await audit(conversation, exchange, this.services.audit)
    const resume = (text: string): Promise<void> => this.runs.start(conversation, { text, from: 'hook' })
    await Promise.all(
      exchanges.map((exchange) => this.hooks.ended(conversation, exchange, wasStopped ? undefined : resume)),
    )
    const { exchange, header } = conversation
    if (exchange?.index !== last || !exchange.end || this.runs.isLive(header.id)) return
    await this.sendQueued(conversation)
    if (this.runs.isLive(header.id) || wasStopped) return
    const label = troubleWith(exchange, judge(exchange))
    conversation.update({ unread: { kind: label ? 'failed' : 'done', key: `${last}:${exchange.end.at}`, label } })
  }

  async advance(conversation: Conversation): Promise<void> {
    const { id } = conversation.header
    const underWay = this.unsettled.get(id)
    // What is under way may already have looked at the queue, so it is looked at again afterwards.
    if (underWay)
      void Promise.all(underWay)
        .then(() => this.advance(conversation))
        .catch(() => {})
    else if (!conversation.isBetweenRuns && !this.runs.isClosing()) await this.sendQueued(conversation)
  }

  private async sendQueued(conversation: Conversation): Promise<void> {
    const { id, queue: [next] = [], paused } = conversation.header
    if (!next || paused) return
    await this.runs.start(conversation, next, next.files).catch((error: unknown) => {
      if (this.runs.isLive(id)) return undefined
      const text = `The queue is paused. ${problemOf(error).message}`
      return conversation.edit(() => {
        conversation.update({ paused: true })
        if (!this.runs.isClosing())
          conversation.record({ at: this.services.now(), type: 'notice', level: 'warning', text })
      })
    })
  }
}

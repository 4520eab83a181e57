import { judge } from '../../transcript/answer'
import { troubleWith } from '../../transcript/endings'
import type { HookReport } from '../../transcript/events'
import type { Exchange } from '../../transcript/model'
import { auditExchange } from './audit-exchange'
import type { ConversationLog } from './conversation-log'
import type { HookEvents } from './hook-events'
import type { Services } from './services'
import type { Report } from './state'
import type { Traces } from './traces'

export type PostRunHost = { hookEvents: HookEvents; traces: Traces; report(report: Report): void }

/** What follows each run of one conversation, in this order: the sync to disk, the audit, the hooks and the unread mark. */
export class PostRunSteps {
  /** An exchange could not be audited, and is left for the next recovery. */
  missesAudit = false
  private readonly log: ConversationLog
  private readonly services: Services
  private readonly host: PostRunHost
  /** Keeps the audit in order when a run ends before the previous one has been audited. */
  private auditing: Promise<unknown> = Promise.resolve()
  /** The index of the exchange whose hooks were the last to finish. */
  private checkedIndex = 0

  constructor(log: ConversationLog, services: Services, host: PostRunHost) {
    this.log = log
    this.services = services
    this.host = host
  }

  /** `run` is the state machine's count of prompts. */
  async run(exchanges: readonly Exchange[], run: number, wasStopped: boolean): Promise<void> {
    const { log, services, host } = this
    const snapshot = services.tracker?.end(log.header.id, exchanges)
    this.auditing = this.auditing.then(async () => {
      await log.sync()
      for (const exchange of exchanges)
        if (!(await auditExchange(log, exchange, services, !this.missesAudit))) this.missesAudit = true
    })
    await this.auditing
    // What a hook changes in the folder is not the agent's work.
    await snapshot
    host.report({ type: 'audited', run })
    const blocks = (await Promise.all(exchanges.map((exchange) => host.hookEvents.onEnded(exchange)))).flat()
    for (const { index } of exchanges) host.traces.end(index)
    this.checkedIndex = exchanges.at(-1)?.index ?? 0
    host.report({ type: 'hooksDone', run, wasStopped, blocks })
  }

  /** Records why the reasons of these blocking hooks were not sent to the agent. */
  markUnsent(blocks: readonly HookReport[], why: HookReport['unsent']): void {
    this.host.hookEvents.markUnsent(this.checkedIndex, blocks, why)
  }

  markUnread(): void {
    const { exchange } = this.log
    if (!exchange?.end) return
    const label = troubleWith(exchange, judge(exchange))
    this.log.update({ unread: { kind: label ? 'failed' : 'done', key: `${exchange.index}:${exchange.end.at}`, label } })
  }
}

import { findCall } from '../../transcript/edit'
import type { AgentEvent, HookReport } from '../../transcript/events'
import { type HookPayload, notificationPayload, subagentPayload } from '../../transcript/hook-payloads'
import { itemAt } from '../../transcript/list'
import type { Exchange, Transcript } from '../../transcript/model'
import { stopPayload } from '../../transcript/stop-payload'
import { exchangeId } from '../audit/record'
import type { Verdict } from '../hooks/hook-runner'
import { contextOf } from './audit-exchange'
import type { ConversationLog } from './conversation-log'
import type { Services } from './services'

/** How often this hook has sent the agent back since the person's last prompt. */
function blocksBefore(transcript: Transcript, index: number, name: string): number {
  let count = 0
  for (let at = index; itemAt(transcript, at)?.prompt?.from === 'hook'; at--) {
    const reports = itemAt(transcript, at - 1)?.hooks ?? []
    count += Number(reports.some((report) => report.name === name && report.status === 'blocked' && !report.unsent))
  }
  return count
}

/** Fires the hooks for what happens in one conversation, and logs their reports. */
export class HookEvents {
  private readonly log: ConversationLog
  private readonly services: Services
  /** Keeps the conversation in memory, and its log locked, until the work is done. */
  private readonly track: (work: Promise<unknown>) => void

  constructor(log: ConversationLog, services: Services, track: (work: Promise<unknown>) => void) {
    this.log = log
    this.services = services
    this.track = track
  }

  onEvent(event: AgentEvent): void {
    const { exchange } = this.log
    if (!exchange || this.services.hooks.isEmpty) return
    if (event.type === 'ask')
      this.track(this.fire(exchange, notificationPayload(exchange, event.ask, contextOf(this.log))))
    if (event.type === 'result') this.onChildrenEnded(exchange, event.callId)
  }

  /** The backend's history brings the children that were never streamed, whole. */
  onReconciled(events: readonly AgentEvent[]): void {
    const calls = new Set(events.flatMap((event) => (event.type === 'session' ? (event.parentCallId ?? []) : [])))
    for (const callId of calls) if (this.log.exchange) this.onChildrenEnded(this.log.exchange, callId)
  }

  private onChildrenEnded(exchange: Exchange, callId: string): void {
    const call = findCall(exchange, callId)?.call
    for (const id of call?.children ?? []) {
      const child = exchange.sessions.get(id)
      if (call && child) this.track(this.fire(exchange, subagentPayload(exchange, child, call, contextOf(this.log))))
    }
  }

  /** Runs the Stop or StopFailure hooks. It gives the blocks whose reasons may go to the agent. */
  async onEnded(exchange: Exchange): Promise<HookReport[]> {
    const { log, services } = this
    const payload = stopPayload(exchange, contextOf(log))
    const blocks = (payload ? await this.fire(exchange, payload) : []).filter(
      ({ report }) => report.status === 'blocked',
    )
    if (blocks.length === 0) return []
    // The log has the block too, so a failure here loses only a count in Insights.
    await services.audit.blocked.add(exchangeId(log.header, exchange)).catch(() => {})
    const reportsOf = (verdicts: Verdict[]): HookReport[] => verdicts.map(({ report }) => report)
    if (log.transcript.size > exchange.index + 1) {
      this.markUnsent(exchange.index, reportsOf(blocks), 'overtaken')
      return []
    }
    const spent = blocks.filter(({ hook }) => blocksBefore(log.transcript, exchange.index, hook.name) >= hook.maxBlocks)
    this.markUnsent(exchange.index, reportsOf(spent), 'limit')
    return reportsOf(blocks.filter((block) => !spent.includes(block)))
  }

  markUnsent(index: number, blocks: readonly HookReport[], unsent: HookReport['unsent']): void {
    for (const report of blocks) this.record(index, { ...report, unsent })
  }

  private record(index: number, report: HookReport): void {
    this.log.record({ at: this.services.now(), type: 'hook', ago: this.log.transcript.size - 1 - index, report })
  }

  private fire({ index }: Exchange, payload: HookPayload): Promise<Verdict[]> {
    const { log, services } = this
    return services.hooks.fire({
      conversationId: log.header.id,
      exchange: index + 1,
      earlierReports: itemAt(log.transcript, index)?.hooks.length ?? 0,
      payload: services.mask(payload),
      cwd: log.header.cwd,
      log: (report) => {
        this.record(index, report)
        return log.flush()
      },
    })
  }
}

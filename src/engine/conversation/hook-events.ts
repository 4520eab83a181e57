import { type Action, actionOf } from '../../transcript/action'
import { callOfAsk } from '../../transcript/decisions'
import { findCall } from '../../transcript/edit'
import type { AgentEvent, Ask, End, HookReport } from '../../transcript/events'
import { notificationPayload, subagentPayload, type ToolPayload } from '../../transcript/hook-payloads'
import { itemAt } from '../../transcript/list'
import type { Call, Exchange, Transcript } from '../../transcript/model'
import { stopPayload } from '../../transcript/stop-payload'
import { exchangeId } from '../audit/record'
import { asClaudeTools } from '../hooks/claude-format'
import type { Verdict } from '../hooks/hook-runner'
import { contextOf } from './audit-exchange'
import type { ConversationLog } from './conversation-log'
import { HookFirer } from './hook-firer'
import type { Services } from './services'

export const PERMISSION_EVENTS = ['PreToolUse', 'PermissionRequest'] as const

export type HookHost = {
  /** Keeps the conversation in memory, and its log locked, until the work is done. */
  track(work: Promise<unknown>): void
  stop(end: End): void
}

/** How often this hook has sent the agent back since the person's last prompt. */
function blocksBefore(transcript: Transcript, index: number, name: string): number {
  let count = 0
  for (let at = index; itemAt(transcript, at)?.prompt?.from === 'hook'; at--) {
    const reports = itemAt(transcript, at - 1)?.hooks ?? []
    count += Number(reports.some((report) => report.name === name && report.status === 'blocked' && !report.unsent))
  }
  return count
}

const reportsOf = (verdicts: readonly Verdict[]): HookReport[] => verdicts.map(({ report }) => report)

/** Decides which hooks fire for what happens in one conversation. */
export class HookEvents {
  readonly firer: HookFirer
  private readonly log: ConversationLog
  private readonly services: Services
  private readonly host: HookHost
  /** The `PostToolUse` hooks of each exchange that has not been through `onEnded`, by its index. */
  private readonly afterCalls = new Map<number, Promise<Verdict[]>[]>()

  constructor(log: ConversationLog, services: Services, host: HookHost) {
    this.log = log
    this.services = services
    this.host = host
    this.firer = new HookFirer(log, services)
  }

  private toolPayloads(
    event: ToolPayload['hook_event_name'],
    exchange: Exchange,
    action: Action,
    callId?: string,
  ): ToolPayload[] {
    const { sessionId, cwd } = contextOf(this.log)
    return asClaudeTools(action, cwd).map((tool) => ({
      hook_event_name: event,
      session_id: exchange.rootId ?? sessionId,
      cwd: exchange.cwd ?? cwd,
      ...tool,
      tool_use_id: callId,
      agent_tool_name: action.tool,
      tool_kind: action.family,
    }))
  }

  /** Starts the permission hooks for an ask. Their first reports are in the log when this returns. */
  checkAsk(exchange: Exchange, ask: Ask, action: Action, onVerdict: () => void): void {
    const callId = callOfAsk(exchange, ask)?.call.id ?? ask.id
    for (const event of PERMISSION_EVENTS.filter((it) => this.firer.has(it)))
      for (const payload of this.toolPayloads(event, exchange, action, callId))
        this.host.track(this.firer.fire(exchange.index, payload, { askId: ask.id, onVerdict }))
  }

  /** For an ask that has begun to wait for the person. */
  notify(exchange: Exchange, ask: Ask): void {
    if (this.firer.has('Notification'))
      this.host.track(this.firer.fire(exchange.index, notificationPayload(exchange, ask, contextOf(this.log))))
  }

  onResult(callId: string): void {
    const { exchange } = this.log
    const call = exchange && findCall(exchange, callId)?.call
    if (!exchange || !call) return
    this.onChildrenEnded(exchange, call)
    if (!this.firer.has('PostToolUse') || call.result?.outcome !== 'ok' || call.decision?.isApproved === false) return
    const response = { stdout: call.result.output, stderr: '', exit_code: call.result.exitCode, success: true } as const
    for (const payload of this.toolPayloads('PostToolUse', exchange, actionOf(call), call.id)) {
      const verdicts = this.firer.fire(exchange.index, { ...payload, tool_response: response })
      this.afterCalls.set(exchange.index, [...(this.afterCalls.get(exchange.index) ?? []), verdicts])
      this.host.track(verdicts.then((given) => this.stopIfTold(exchange.index, reportsOf(given))))
    }
  }

  private stopIfTold(index: number, reports: readonly HookReport[]): void {
    const name = reports.find(({ status }) => status === 'stopped')?.name
    if (name !== undefined && this.log.exchange?.index === index)
      this.host.stop({ kind: 'cancelled', message: `The hook ${name} stopped the run.` })
  }

  /** The backend's history brings the children that were never streamed, whole. */
  onReconciled(events: readonly AgentEvent[]): void {
    const { exchange } = this.log
    const calls = new Set(events.flatMap((event) => (event.type === 'session' ? (event.parentCallId ?? []) : [])))
    for (const callId of calls) {
      const call = exchange && findCall(exchange, callId)?.call
      if (exchange && call) this.onChildrenEnded(exchange, call)
    }
  }

  private onChildrenEnded(exchange: Exchange, call: Call): void {
    for (const id of this.firer.has('SubagentStop') ? call.children : []) {
      const child = exchange.sessions.get(id)
      if (child)
        this.host.track(this.firer.fire(exchange.index, subagentPayload(exchange, child, call, contextOf(this.log))))
    }
  }

  /** Runs the Stop or StopFailure hooks, after the hooks of the calls. It gives the blocks whose reasons may go to the agent. */
  async onEnded(exchange: Exchange): Promise<HookReport[]> {
    const { log, services } = this
    const { index } = exchange
    const earlier = this.afterCalls.has(index) ? (await Promise.all(this.afterCalls.get(index) ?? [])).flat() : []
    this.afterCalls.delete(index)
    const payload = stopPayload(exchange, contextOf(log))
    const verdicts = [...earlier, ...(payload ? await this.firer.fire(index, payload) : [])]
    const blocks = verdicts.filter(({ report }) => report.status === 'blocked')
    if (blocks.length === 0) return []
    // The log has the block too, so a failure here loses only a count in Insights.
    await services.audit.blocked.add(exchangeId(log.header, exchange)).catch(() => {})
    const isStopped = verdicts.some(({ report }) => report.status === 'stopped')
    const isOvertaken = log.transcript.size > index + 1
    if (isOvertaken || isStopped || payload?.hook_event_name !== 'Stop') {
      this.markUnsent(index, reportsOf(blocks), isOvertaken ? 'overtaken' : 'failed')
      return []
    }
    const spent = blocks.filter(({ hook }) => blocksBefore(log.transcript, index, hook.name) >= hook.maxBlocks)
    this.markUnsent(index, reportsOf(spent), 'limit')
    return reportsOf(blocks.filter((block) => !spent.includes(block)))
  }

  markUnsent(index: number, blocks: readonly HookReport[], unsent: HookReport['unsent']): void {
    for (const report of blocks) this.firer.record(index, { ...report, unsent })
  }
}

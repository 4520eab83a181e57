import { causeOf } from '../../backends/backend'
import { findCall } from '../../transcript/edit'
import type { AgentEvent, HookOutcome, HookReport } from '../../transcript/events'
import { type HookPayload, notificationPayload, subagentPayload } from '../../transcript/hook-payloads'
import { itemAt } from '../../transcript/list'
import type { Exchange } from '../../transcript/model'
import { stopPayload } from '../../transcript/stop-payload'
import { exchangeId } from '../audit/record'
import { contextOf } from '../audit-exchange'
import type { Conversation } from '../conversation'
import type { Services } from '../services'
import { type Hook, subjectOf } from './hook'

const NO_REASON = 'A Stop hook did not accept this answer, and gave no reason. Check your work and go on.'
const SKIPPED = 'It was skipped.'

/** One run of a Stop hook: the number of its exchange, from 1, and the id of its report. */
export type Check = { exchange?: number; hook?: string }
type Verdict = { hook: Hook; report: HookReport }
type Running = Required<Check> & { id: string; checks: boolean; aborter: AbortController; done: Promise<unknown> }

/** How often this hook has sent the agent back since the person's last prompt. */
function blocksBefore({ transcript }: Conversation, { index }: Exchange, { name }: Hook): number {
  let count = 0
  for (let at = index; itemAt(transcript, at)?.prompt?.from === 'hook'; at--) {
    const reports = itemAt(transcript, at - 1)?.hooks ?? []
    count += Number(reports.some((report) => report.name === name && report.status === 'blocked' && !report.unsent))
  }
  return count
}

/** Runs hooks, and logs what becomes of each. A hook that fails changes nothing but its own report. */
export class HookRuns {
  private readonly services: Services
  private readonly running = new Set<Running>()
  private closed = false

  constructor(services: Services) {
    this.services = services
  }

  /** The conversations that await a Stop hook's verdict. */
  checking(): string[] {
    return [...this.running].filter(({ checks }) => checks).map(({ id }) => id)
  }

  /** Ends the Stop hooks that fit. What the others decide still counts. */
  skip(id: string, { exchange, hook }: Check): void {
    for (const it of this.checksOf(id))
      if (it.exchange === (exchange ?? it.exchange) && it.hook === (hook ?? it.hook)) it.aborter.abort(SKIPPED)
  }

  /** Ends every Stop hook of a conversation, and no block goes to the agent. */
  abandon(id: string): void {
    for (const { aborter } of this.checksOf(id)) aborter.abort('The conversation was deleted while it ran.')
  }

  private checksOf(id: string): Running[] {
    return [...this.running].filter((it) => it.id === id && it.checks)
  }

  close(): void {
    this.closed = true
    for (const { aborter } of this.running) aborter.abort('Upshot was closed while it ran.')
  }

  async idle(): Promise<void> {
    await Promise.all([...this.running].map(({ done }) => done))
  }

  saw(conversation: Conversation, event: AgentEvent): void {
    const { exchange } = conversation
    if (!exchange || !this.services.hooks?.length) return
    if (event.type === 'ask') {
      void this.fire(conversation, exchange, notificationPayload(exchange, event.ask, contextOf(conversation)))
    }
    if (event.type === 'result') this.childrenEnded(conversation, exchange, event.callId)
  }

  /** History brings the children that were never streamed, whole. */
  reconciled(conversation: Conversation, events: readonly AgentEvent[]): void {
    const calls = new Set(events.flatMap((event) => (event.type === 'session' ? (event.parentCallId ?? []) : [])))
    for (const callId of calls)
      if (conversation.exchange) this.childrenEnded(conversation, conversation.exchange, callId)
  }

  private childrenEnded(conversation: Conversation, exchange: Exchange, callId: string): void {
    const call = findCall(exchange, callId)?.call
    for (const id of call?.children ?? []) {
      const child = exchange.sessions.get(id)
      if (call && child)
        void this.fire(conversation, exchange, subagentPayload(exchange, child, call, contextOf(conversation)))
    }
  }

  /** `resume` sends a block's reason to the agent. It is absent when the person ended the run, whose word stands. */
  async ended(conversation: Conversation, exchange: Exchange, resume?: (text: string) => Promise<void>): Promise<void> {
    const payload = stopPayload(exchange, contextOf(conversation))
    const verdicts = payload ? await this.fire(conversation, exchange, payload) : []
    const blocks = verdicts.filter(({ report }) => report.status === 'blocked')
    // The log has the block too, so a failure here loses only a count in Insights.
    if (blocks.length > 0)
      await this.services.audit.blocked.add(exchangeId(conversation.header, exchange)).catch(() => {})
    const abandoned = verdicts.some(({ report }) => report.status === 'interrupted' && report.text !== SKIPPED)
    const overtaken = conversation.transcript.size > exchange.index + 1
    const spent = ({ hook }: Verdict): boolean => blocksBefore(conversation, exchange, hook) >= hook.maxBlocks
    const hold = (held: readonly Verdict[], unsent: HookReport['unsent']): void => {
      for (const { report } of held) this.log(conversation, exchange, { ...report, unsent })
    }
    if (overtaken || abandoned || !resume) return hold(blocks, overtaken ? 'overtaken' : 'stopped')
    hold(blocks.filter(spent), 'limit')
    const sent = blocks.filter((block) => !spent(block))
    if (sent.length > 0)
      await resume(sent.map(({ report }) => report.text).join('\n\n')).catch(() =>
        hold(sent, this.closed ? 'stopped' : 'overtaken'),
      )
  }

  private log(conversation: Conversation, { index }: Exchange, report: HookReport): void {
    conversation.record({
      at: this.services.now(),
      type: 'hook',
      ago: conversation.transcript.size - 1 - index,
      report,
    })
  }

  private fire(conversation: Conversation, exchange: Exchange, payload: HookPayload): Promise<Verdict[]> {
    const event = payload.hook_event_name
    const matching =
      this.services.hooks?.filter((hook) => hook.event === event && hook.matcher?.test(subjectOf(payload)) !== false) ??
      []
    const hooks = matching.filter(
      (hook) => hook.key === undefined || hook === matching.find(({ key }) => key === hook.key),
    )
    const number = (itemAt(conversation.transcript, exchange.index)?.hooks.length ?? 0) + 1
    return Promise.all(
      hooks.map((hook, at) => this.run(conversation, exchange, hook, payload, `${event}-${number + at}`)),
    )
  }

  private run(
    conversation: Conversation,
    exchange: Exchange,
    hook: Hook,
    payload: HookPayload,
    id: string,
  ): Promise<Verdict> {
    const { event, name } = hook
    const aborter = new AbortController()
    if (this.closed) aborter.abort('Upshot was closed before it ran.')
    this.log(conversation, exchange, { id, event, name, status: 'running' })

    async function attempt(): Promise<HookOutcome> {
      // Written first, so that a crash cannot leave a hook that ran without a trace.
      await conversation.flush()
      aborter.signal.throwIfAborted()
      const outcome = await hook.run({
        payload: conversation.mask(payload),
        id: `${exchangeId(conversation.header, exchange)}:${id}`,
        cwd: conversation.header.cwd,
        signal: aborter.signal,
      })
      if (outcome.status !== 'blocked') return outcome
      if (event !== 'Stop')
        return { ...outcome, status: 'failed', text: `Only a Stop hook can block. ${outcome.text ?? ''}`.trim() }
      return { ...outcome, text: outcome.text?.trim() || NO_REASON }
    }

    const done = attempt()
      .catch((error: unknown): HookOutcome => ({ status: 'failed', text: `It could not be run (${causeOf(error)}).` }))
      .then((outcome) => {
        const { aborted, reason } = aborter.signal
        const report: HookReport = {
          id,
          event,
          name,
          ...outcome,
          ...(aborted && { status: 'interrupted', text: String(reason) }),
        }
        this.log(conversation, exchange, report)
        this.running.delete(running)
        this.services.changes.notify()
        return { hook, report }
      })
    const running = {
      id: conversation.header.id,
      exchange: exchange.index + 1,
      hook: id,
      checks: event === 'Stop',
      aborter,
      done,
    }
    this.running.add(running)
    void done.finally(conversation.pin())
    this.services.changes.notify()
    return done
  }
}

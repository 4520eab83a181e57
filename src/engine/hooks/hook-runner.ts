import { causeOf } from '../../backends/backend'
import type { HookOutcome, HookReport } from '../../transcript/events'
import type { HookPayload } from '../../transcript/hook-payloads'
import { type Hook, subjectOf } from './hook'

const NO_REASON = 'A Stop hook did not accept this answer, and gave no reason. Check your work and go on.'

/** One event, for all the hooks that match it. */
export type Firing = {
  conversationId: string
  /** The exchange's number, from 1, and how many reports it already has. */
  exchange: number
  earlierReports: number
  payload: HookPayload
  cwd?: string
  /** Logs a report. A hook starts only once its first report is stored, so that a crash cannot hide that it ran. */
  log(report: HookReport): Promise<void>
}

/** Picks running Stop hooks by the number of their exchange and the id of their report. */
export type CheckFilter = { exchange?: number; hook?: string }
export type Verdict = { hook: Hook; report: HookReport }
type Running = { firing: Firing; id: string; aborter: AbortController }

/** Runs hooks. A hook that fails changes nothing but its own report. */
export class HookRunner {
  private readonly hooks: readonly Hook[]
  private readonly onChange: () => void
  private readonly running = new Set<Running>()
  private isClosed = false

  constructor(hooks: readonly Hook[], onChange: () => void) {
    this.hooks = hooks
    this.onChange = onChange
  }

  get isEmpty(): boolean {
    return this.hooks.length === 0
  }

  private checks(): Running[] {
    return [...this.running].filter(({ firing }) => firing.payload.hook_event_name === 'Stop')
  }

  /** The conversations that await a Stop hook's verdict. */
  checking(): string[] {
    return this.checks().map(({ firing }) => firing.conversationId)
  }

  /** Ends the Stop hooks that fit. What the others decide still counts. */
  skip(conversationId: string, { exchange, hook }: CheckFilter, reason = 'It was skipped.'): void {
    for (const { firing, id, aborter } of this.checks()) {
      const fits = firing.exchange === (exchange ?? firing.exchange) && id === (hook ?? id)
      if (firing.conversationId === conversationId && fits) aborter.abort(reason)
    }
  }

  close(): void {
    this.isClosed = true
    for (const { aborter } of this.running) aborter.abort('Upshot was closed while it ran.')
  }

  fire(firing: Firing): Promise<Verdict[]> {
    const { payload, earlierReports } = firing
    const event = payload.hook_event_name
    const matching = this.hooks.filter(
      (hook) => hook.event === event && hook.matcher?.test(subjectOf(payload)) !== false,
    )
    const distinct = matching.filter(
      (hook) => hook.key === undefined || hook === matching.find(({ key }) => key === hook.key),
    )
    return Promise.all(distinct.map((hook, at) => this.run(hook, firing, `${event}-${earlierReports + at + 1}`)))
  }

  private async run(hook: Hook, firing: Firing, id: string): Promise<Verdict> {
    const { event, name } = hook
    const running = { firing, id, aborter: new AbortController() }
    const { signal } = running.aborter
    if (this.isClosed) running.aborter.abort('Upshot was closed before it ran.')
    this.running.add(running)
    this.onChange()

    async function attempt(): Promise<HookOutcome> {
      await firing.log({ id, event, name, status: 'running' })
      signal.throwIfAborted()
      const { payload, cwd, conversationId, exchange } = firing
      const outcome = await hook.run({ payload, cwd, id: `${conversationId}:${exchange}:${id}`, signal })
      if (outcome.status !== 'blocked') return outcome
      if (event !== 'Stop')
        return { ...outcome, status: 'failed', text: `Only a Stop hook can block. ${outcome.text ?? ''}`.trim() }
      return { ...outcome, text: outcome.text?.trim() || NO_REASON }
    }

    const outcome = await attempt().catch(
      (error: unknown): HookOutcome => ({ status: 'failed', text: `It could not be run (${causeOf(error)}).` }),
    )
    const report: HookReport = {
      id,
      event,
      name,
      ...outcome,
      ...(signal.aborted && { status: 'interrupted', text: String(signal.reason) }),
    }
    void firing.log(report)
    this.running.delete(running)
    this.onChange()
    return { hook, report }
  }
}

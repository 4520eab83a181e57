import { causeOf } from '../../backends/backend'
import type { HookEvent, HookOutcome, HookReport } from '../../transcript/events'
import type { HookPayload } from '../../transcript/hook-payloads'
import { type Hook, subjectsOf } from './hook'

const NO_DENIAL_REASON = 'A hook denied this call, and gave no reason.'
/** The events whose hooks can block, each with the reason for a block that gives none. */
const NO_REASON: Partial<Record<HookEvent, string>> = {
  Stop: 'A Stop hook did not accept this answer, and gave no reason. Check your work and go on.',
  PostToolUse: 'A hook did not accept the result of a call, and gave no reason. Check your work and go on.',
  PreToolUse: NO_DENIAL_REASON,
  PermissionRequest: NO_DENIAL_REASON,
  UserPromptSubmit: 'It gave no reason.',
}

/** One event, for all the hooks that match it. */
export type Firing = {
  conversationId: string
  /** The exchange's number, from 1, and how many reports it already has. */
  exchange: number
  earlierReports: number
  payload: HookPayload
  cwd?: string
  /** The ask that the hooks rule on. */
  askId?: string
  /** Writes the transcript for commands to read, and gives its path. */
  writeTranscript(): string | undefined
  /** Logs a report. A hook starts only once its first report is stored, so that a crash cannot hide that it ran. */
  log(report: HookReport): Promise<void>
}

/** Picks running hooks by the number of their exchange, the id of their report and their event. */
export type CheckFilter = { exchange?: number; hook?: string; events?: readonly HookEvent[] }
export type Verdict = { hook: Hook; report: HookReport }
type Running = { firing: Firing; id: string; aborter: AbortController }

/** Runs hooks. A hook that fails changes nothing but its own report. */
export class HookRunner {
  private readonly hooks: readonly Hook[]
  private readonly onChange: () => void
  private readonly shared: { running: Set<Running>; isClosed: boolean }

  constructor(hooks: readonly Hook[], onChange: () => void, shared = { running: new Set<Running>(), isClosed: false }) {
    this.shared = shared
    this.hooks = hooks
    this.onChange = onChange
  }

  /** For a run with hooks of its own. Either runner can list and end the hooks that the other has started. */
  with(hooks: readonly Hook[]): HookRunner {
    return new HookRunner(hooks, this.onChange, this.shared)
  }

  has(event: HookEvent): boolean {
    return this.hooks.some((hook) => hook.event === event)
  }

  /** The conversations that await a Stop hook's verdict. */
  checking(): string[] {
    return [...this.shared.running].flatMap(({ firing }) =>
      firing.payload.hook_event_name === 'Stop' ? firing.conversationId : [],
    )
  }

  /** Ends the hooks that fit, which by default are Stop hooks. What the others decide still counts. */
  skip(conversationId: string, { exchange, hook, events = ['Stop'] }: CheckFilter, reason = 'It was skipped.'): void {
    for (const { firing, id, aborter } of this.shared.running) {
      const isNamed = hook === undefined ? events.includes(firing.payload.hook_event_name) : id === hook
      const fits = isNamed && firing.exchange === (exchange ?? firing.exchange)
      if (firing.conversationId === conversationId && fits) aborter.abort(reason)
    }
  }

  close(): void {
    this.shared.isClosed = true
    for (const { aborter } of this.shared.running) aborter.abort('Upshot was closed while it ran.')
  }

  fire(firing: Firing): Promise<Verdict[]> {
    const { payload, earlierReports } = firing
    const event = payload.hook_event_name
    const matching = this.hooks.filter(
      (hook) => hook.event === event && subjectsOf(payload).some((subject) => hook.matcher?.test(subject) !== false),
    )
    const distinct = matching.filter(
      (hook) => hook.key === undefined || hook === matching.find(({ key }) => key === hook.key),
    )
    const path = distinct.some(({ runsHere }) => runsHere) ? firing.writeTranscript() : undefined
    return Promise.all(distinct.map((hook, at) => this.run(hook, firing, `${event}-${earlierReports + at + 1}`, path)))
  }

  private async run(hook: Hook, firing: Firing, id: string, transcriptPath?: string): Promise<Verdict> {
    const { event, name } = hook
    const about = { id, event, name, ...(firing.askId !== undefined && { askId: firing.askId }) }
    const running = { firing, id, aborter: new AbortController() }
    const { signal } = running.aborter
    if (this.shared.isClosed) running.aborter.abort('Upshot was closed before it ran.')
    this.shared.running.add(running)
    this.onChange()

    async function attempt(): Promise<HookOutcome> {
      await firing.log({ ...about, status: 'running' })
      signal.throwIfAborted()
      const { cwd, conversationId, exchange } = firing
      const payload = hook.runsHere ? { ...firing.payload, transcript_path: transcriptPath } : firing.payload
      const outcome = await hook.run({ payload, cwd, id: `${conversationId}:${exchange}:${id}`, signal })
      if (outcome.status !== 'blocked' && outcome.status !== 'stopped') return outcome
      const noReason = NO_REASON[event]
      if (!noReason)
        return { ...outcome, status: 'failed', text: `A ${event} hook cannot block. ${outcome.text ?? ''}`.trim() }
      return { ...outcome, text: outcome.text?.trim() || (outcome.status === 'blocked' ? noReason : undefined) }
    }

    const outcome = await attempt().catch(
      (error: unknown): HookOutcome => ({ status: 'failed', text: `It could not be run (${causeOf(error)}).` }),
    )
    const report: HookReport = {
      ...about,
      ...outcome,
      ...(signal.aborted && { status: 'interrupted', text: String(signal.reason) }),
    }
    this.shared.running.delete(running)
    void firing.log(report)
    this.onChange()
    return { hook, report }
  }
}

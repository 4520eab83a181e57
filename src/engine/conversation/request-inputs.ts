import type { Backend, RejoinInput, Resume, RunInput, Settings } from '../../backends/backend'
import { lastBookmark, resumeOf } from '../../backends/history'
import { sentText } from '../../transcript/sent-text'
import { linksIn } from '../projects/mentions'
import type { ConversationLog } from './conversation-log'
import type { HookFirer } from './hook-firer'
import { checkPrompt, contextForPrompt } from './prompt-hooks'
import type { LostRequest } from './rejoining'
import type { Run } from './run'
import type { Services } from './services'
import type { Prompt } from './state'
import { StoredHistory } from './stored-history'
import type { Vault } from './vault'

/** Builds what an adapter is given for one conversation's requests: a prompt, the replies to asks, or a rejoin. */
export class RequestInputs {
  private readonly log: ConversationLog
  private readonly vault: Vault
  private readonly services: Services
  private readonly firer: HookFirer

  constructor(log: ConversationLog, vault: Vault, services: Services, firer: HookFirer) {
    this.log = log
    this.vault = vault
    this.services = services
    this.firer = firer
  }

  /** `until` is a position in the log. The history then leaves out the events from there on. */
  loadHistory(backend: Backend, until?: number): Promise<StoredHistory | undefined> {
    return StoredHistory.load(this.log, backend, [this.services.credentials, this.vault.secrets], until)
  }

  /** Runs the `UserPromptSubmit` hooks first, and throws if one blocks the prompt. The run can be stopped meanwhile. */
  async forPrompt(run: Run, prompt: Prompt, files: RunInput['files']): Promise<RunInput> {
    const { log } = this
    const { from, hasStarted, settings } = prompt
    if (!hasStarted && from === 'user') await checkPrompt(log, this.firer, prompt.text)
    const context = hasStarted || run.isDetached ? '' : contextForPrompt(log)
    if (context) log.record({ at: this.services.now(), type: 'augment', text: context })
    // The prompt is stored before the backend can act on it.
    await log.flush()
    // The log has the prompt with its credentials masked, and the agent gets it as it was typed.
    const text = sentText({ ...prompt, context })
    run.history?.setPromptText(text)
    const links = hasStarted || run.isDetached ? undefined : await this.prepareFolder(run, prompt)
    return { ...this.sessionFields(settings), text, files, links, past: run.history?.past(), hasStarted }
  }

  /** For an agent in a folder of this machine, takes the first snapshot and finds the files that the prompt mentions. */
  private async prepareFolder(run: Run, { from, text }: Prompt): Promise<RunInput['links']> {
    const { tracker, connections } = this.services
    const { id, backend, cwd } = this.log.header
    if (!tracker || !cwd || !connections.isLocal(backend, run.backend)) return undefined
    await tracker.begin(id, this.log.transcript.size, cwd)
    return from === 'user' ? linksIn(text, cwd, tracker.workspace) : undefined
  }

  async forReplies(run: Run): Promise<RunInput> {
    const { log } = this
    // The replies are stored before the backend can act on them.
    await log.flush()
    run.history = await this.loadHistory(run.backend)
    const text = sentText(log.exchange?.prompt)
    return { ...this.sessionFields(), text, past: run.history?.past(), resume: this.resume() }
  }

  async forRejoin(run: Run, { position, isResume, bookmark, seen }: LostRequest): Promise<RejoinInput> {
    run.rewoundHistory = await this.loadHistory(run.backend, position)
    const resume = isResume ? this.resume() : undefined
    return { ...this.sessionFields(), text: sentText(this.log.exchange?.prompt), resume, bookmark, seen }
  }

  private sessionFields(changed: Settings = {}): Omit<RunInput, 'text'> {
    const { header, events } = this.log
    const { sessionId, agent, cwd, settings: all = {} } = header
    return {
      sessionId,
      agent,
      cwd,
      settings: { all, changed },
      bookmark: lastBookmark(events),
      hasPast: events.some(({ type }) => type === 'session'),
      willRejoin: true,
    }
  }

  private resume(): Resume {
    const { events } = this.log
    return resumeOf(events.slice(events.findLastIndex(({ type }) => type === 'prompt')), this.vault.forms)
  }
}

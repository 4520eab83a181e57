import type { HookEvent, HookReport } from '../../transcript/events'
import type { HookPayload } from '../../transcript/hook-payloads'
import { itemAt } from '../../transcript/list'
import { claudeTranscript } from '../hooks/claude-format'
import type { Verdict } from '../hooks/hook-runner'
import { hookTranscriptPath } from '../storage/paths'
import type { ConversationLog } from './conversation-log'
import type { Services } from './services'

type Options = {
  askId?: string
  /** Called in the same step in which a verdict is logged, so that what follows from it goes into the same write. */
  onVerdict?: () => void
}

/** Fires hooks for one conversation, and logs their reports. */
export class HookFirer {
  private readonly log: ConversationLog
  private readonly services: Services

  constructor(log: ConversationLog, services: Services) {
    this.log = log
    this.services = services
  }

  has(event: HookEvent): boolean {
    return this.services.hooks.has(event)
  }

  record(index: number, report: HookReport): void {
    this.log.record({ at: this.services.now(), type: 'hook', ago: this.log.transcript.size - 1 - index, report })
  }

  private writeTranscript(): string | undefined {
    const { files, header, transcript } = this.log
    const path = hookTranscriptPath(header.id)
    const located = this.services.store.locate?.(path)
    if (located) files.write(path, claudeTranscript(transcript, header.sessionId))
    return located
  }

  /** `index` is that of the exchange which gets the reports. */
  fire(index: number, payload: HookPayload, { askId, onVerdict }: Options = {}): Promise<Verdict[]> {
    const { log, services } = this
    const { id, cwd, title, approvesAll } = log.header
    const common = {
      session_title: title,
      client_type: 'upshot',
      permission_mode: approvesAll ? 'bypassPermissions' : 'default',
    }
    return services.hooks.fire({
      conversationId: id,
      exchange: index + 1,
      earlierReports: itemAt(log.transcript, index)?.hooks.length ?? 0,
      payload: services.mask({ ...payload, ...common }),
      cwd,
      askId,
      writeTranscript: () => this.writeTranscript(),
      log: (report) => {
        this.record(index, report)
        if (report.status !== 'running') onVerdict?.()
        return log.flush()
      },
    })
  }
}

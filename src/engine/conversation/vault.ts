import type { Ask } from '../../transcript/events'
import { Secrets } from '../redaction/secrets'
import { typedSecrets } from '../redaction/typed-secrets'
import { secretsPath } from '../storage/paths'
import type { ConversationLog } from './conversation-log'

type Forms = Record<string, Record<string, unknown>>
type Stored = { masked: string[]; forms: Forms }

/** What the person has typed into one conversation's forms. It is never exported, and is erased with the conversation. */
export class Vault {
  /** The values of masked fields, which are masked wherever the backend repeats them. */
  readonly secrets = new Secrets()
  private stored: Stored = { masked: [], forms: {} }
  private readonly log: ConversationLog

  constructor(log: ConversationLog) {
    this.log = log
  }

  /** The replies that wait for the request that will carry them, by the id of their ask. */
  get forms(): Forms {
    return this.stored.forms
  }

  async load(): Promise<void> {
    const bytes = await this.log.files.read(secretsPath(this.log.header.id))
    try {
      if (bytes) this.stored = JSON.parse(new TextDecoder().decode(bytes)) as Stored
      this.secrets.add(this.stored.masked)
    } catch {
      // A damaged file holds nothing that could be used.
      this.stored = { masked: [], forms: {} }
    }
  }

  /** `isPending` if the reply is sent only with the next request. */
  addReply(ask: Ask, content: Record<string, unknown>, isPending: boolean): void {
    const typed = typedSecrets(ask, content)
    if (typed.length === 0 && !isPending) return
    this.secrets.add(typed)
    const { masked, forms } = this.stored
    this.save({
      masked: [...new Set([...masked, ...typed])],
      forms: isPending ? { ...forms, [ask.id]: content } : forms,
    })
  }

  clearForms(): void {
    if (Object.keys(this.forms).length > 0) this.save({ ...this.stored, forms: {} })
  }

  /** A fork's backend has the same history, and so can repeat the same secrets. */
  forFork(): string | undefined {
    const { masked } = this.stored
    return masked.length > 0 ? JSON.stringify({ masked, forms: {} } satisfies Stored) : undefined
  }

  private save(stored: Stored): void {
    this.stored = stored
    this.log.files.write(secretsPath(this.log.header.id), JSON.stringify(stored))
  }
}

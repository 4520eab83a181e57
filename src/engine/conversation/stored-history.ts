import type { Backend, Entry, PastExchange } from '../../backends/backend'
import { History } from '../../backends/history'
import type { Secrets } from '../redaction/secrets'
import { type HistoryRecord, parseRecord, toLines } from '../storage/log-format'
import { historyPath } from '../storage/paths'
import { linesIn } from '../storage/store'
import { withData, withoutLeftOutFiles } from './attachments'
import type { ConversationLog } from './conversation-log'
import { type PlacedEntry, readEntries } from './entries'

const startsExchange = (entry: Entry): boolean => entry.type === 'prompt' && entry.from !== 'steer'

/** The latest record of each exchange, up to the first that is missing or that the log does not reach. */
export async function readHistoryRecords(log: ConversationLog): Promise<HistoryRecord[]> {
  const records: HistoryRecord[] = []
  for (const line of linesIn(await log.files.readText(historyPath(log.header.id)))) {
    try {
      const record = parseRecord(line)
      if (record?.type === 'history' && record.index <= records.length && record.upTo <= log.position)
        records[record.index] = record
    } catch {
      // What a damaged line held is built again from the log.
    }
  }
  return records
}

/**
 * The adapter's history of one conversation, during one request. On disk each secret in it is a placeholder, which is
 * filled in again when the history is loaded.
 */
export class StoredHistory {
  private readonly log: ConversationLog
  private readonly secrets: readonly Secrets[]
  private readonly history: History
  /** The position of the last exchange's prompt. */
  private from: number

  private constructor(log: ConversationLog, secrets: readonly Secrets[], history: History, from: number) {
    this.log = log
    this.secrets = secrets
    this.history = history
    this.from = from
  }

  /** Nothing for a backend that keeps its own history. With `until`, the entries from that position on are left out. */
  static async load(
    log: ConversationLog,
    backend: Backend,
    secrets: readonly Secrets[],
    until?: number,
  ): Promise<StoredHistory | undefined> {
    if (!backend.buildHistory) return undefined
    const records = await readHistoryRecords(log)
    const exchanges: PastExchange[] = []
    for (const record of records) {
      const { prompt, ...rest } = secrets.reduce((next, set) => set.unseal(next), record.exchange)
      exchanges.push({ ...rest, prompt: { ...prompt, files: await withData(log, prompt.files) } })
    }
    const { from = 0, upTo = 0 } = records.at(-1) ?? {}
    const stored = new StoredHistory(log, secrets, new History(backend, log.header.sessionId, exchanges), from)
    await log.flush()
    if (log.events.slice(upTo, until).some(({ type }) => type !== 'hook' && type !== 'notice'))
      await stored.catchUp(upTo, until)
    return stored
  }

  /** Takes in what was logged with no request under way: replies to asks, a run that a crash cut off, or a log of format 1. */
  private async catchUp(upTo: number, until?: number): Promise<void> {
    let exchange: PlacedEntry[] = []
    for await (const batch of readEntries(this.log, upTo)) {
      for (const placed of batch) {
        if (until !== undefined && placed.position >= until) break
        if (startsExchange(placed.entry)) {
          await this.replay(exchange, placed.position)
          exchange = []
        }
        exchange.push(placed)
      }
    }
    await this.replay(exchange, until ?? this.log.events.length, until !== undefined)
  }

  private async replay(exchange: readonly PlacedEntry[], upTo: number, expectsFrames = false): Promise<void> {
    const isTrusted = (exchange[0]?.position ?? 0) >= (this.log.header.untrustedUpTo ?? 0)
    const hasFrames = isTrusted && (expectsFrames || exchange.some(({ entry }) => entry.type === 'frame'))
    for (const { position, entry } of exchange) {
      if (entry.type !== 'prompt' || !startsExchange(entry)) this.history.push(entry)
      else {
        this.from = position
        this.history.begin({ text: entry.text, files: await withData(this.log, entry.files) }, hasFrames)
      }
    }
    if (exchange.length > 0) this.save(upTo)
  }

  /** Call it just before the prompt is logged. Its files must have their data. */
  begin(prompt: PastExchange['prompt']): void {
    this.from = this.log.position
    this.history.begin(prompt)
  }

  /** For a prompt that hooks have added to since `begin`. */
  setPromptText(text: string): void {
    const current = this.history.exchanges.at(-1)
    if (current) current.prompt = { ...current.prompt, text }
  }

  /** Takes the entries as the backend sent them, with nothing masked. */
  push(entry: Entry): void {
    this.history.push(entry)
  }

  past(): PastExchange[] {
    return this.history.past().map((exchange) => withoutLeftOutFiles(this.log, exchange))
  }

  /** Call it once the log has all that has been pushed. */
  save(upTo = this.log.position): void {
    const { log, history, from } = this
    history.save()
    const last = history.exchanges.at(-1)
    if (!last) return
    const prompt = { text: last.prompt.text, files: last.prompt.files?.map(({ data: _, ...file }) => file) }
    const exchange = this.secrets.reduce((next, set) => set.seal(next), { ...last, prompt })
    const record: HistoryRecord = { type: 'history', index: history.exchanges.length - 1, from, upTo, exchange }
    log.files.append(historyPath(log.header.id), `\n${toLines([record])}`)
  }
}

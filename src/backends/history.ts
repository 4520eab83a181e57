import type { Backend, Entry, HistoryBuilder, PastExchange } from './backend'

/** What the model reads for a call that has no result, since providers refuse a history with such a call. */
export const NO_RESULT = 'This call did not finish, so it has no result.'

/** The history of a conversation whose protocol has the client send it with each request. */
export class History {
  readonly exchanges: PastExchange[]
  private readonly backend: Backend
  private readonly sessionId: string
  private builder?: HistoryBuilder

  constructor(backend: Backend, sessionId: string, exchanges: PastExchange[] = []) {
    this.backend = backend
    this.sessionId = sessionId
    this.exchanges = exchanges
  }

  /** Takes every frame and event of the conversation, in order. A prompt's files must have their data. */
  push(entry: Entry): void {
    if (entry.type === 'prompt' && entry.from !== 'steer') {
      this.save()
      this.builder = undefined
      this.exchanges.push({ prompt: { text: entry.text, files: entry.files } })
      return
    }
    const current = this.exchanges.at(-1)
    if (!current) return
    if (entry.type === 'text' || entry.type === 'call' || entry.type === 'ask') current.hasWork = true
    if (entry.type === 'end') current.hasFailed = entry.kind === 'failed' || entry.kind === 'disconnected'
    this.builder ??= this.backend.buildHistory?.(this.visible(), this.sessionId)
    this.builder?.push(entry)
  }

  /** Brings the last exchange's `reply` up to date. */
  save(): void {
    const current = this.exchanges.at(-1)
    if (current && this.builder) current.reply = this.builder.save() ?? current.reply
  }

  /** The exchanges for the next request. The current one is the last. */
  past(): PastExchange[] {
    this.save()
    return this.visible()
  }

  /** A prompt that failed before the agent did anything is left out. Otherwise one that is too long would spoil every later run. */
  private visible(): PastExchange[] {
    return this.exchanges.filter((it, index) => it.hasWork || !it.hasFailed || index === this.exchanges.length - 1)
  }
}

/** An exchange's reply as this protocol's builder saved it. A conversation may have begun on another protocol. */
export function savedReply<Data>({ reply }: PastExchange, protocol: string): Data | undefined {
  return reply?.protocol === protocol ? (structuredClone(reply.data) as Data) : undefined
}

/** The names of the calls that were open when an exchange last began to wait, by id. */
export function openCallsIn(exchange: readonly Entry[]): Map<string, string> {
  const paused = exchange.findLastIndex((entry) => entry.type === 'end' && entry.kind === 'waiting')
  const open = new Map<string, string>()
  for (const entry of exchange.slice(0, paused + 1)) {
    if (entry.type === 'call' && entry.name) open.set(entry.id, entry.name)
    if (entry.type === 'result') open.delete(entry.callId)
  }
  return open
}

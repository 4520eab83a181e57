import type { Ask } from '../transcript/events'
import { EMPTY_LIST, toArray } from '../transcript/list'
import { EMPTY_TRANSCRIPT, rootOf } from '../transcript/model'
import { reduce } from '../transcript/reduce'
import type { Backend, Entry, HistoryBuilder, PastExchange, Resume } from './backend'

/** What the model reads for a call that has no result, since providers refuse a history with such a call. */
export const NO_RESULT = 'This call did not finish, so it has no result.'

/** Keeps the root's texts, without its reasoning. Every adapter can send a reply of this kind. */
export function buildTextHistory(protocol: string, before?: string): HistoryBuilder {
  let transcript = EMPTY_TRANSCRIPT
  return {
    push(entry) {
      if (entry.type !== 'frame') transcript = reduce(transcript, entry)
    },
    save() {
      const steps = toArray(transcript).flatMap((exchange) => toArray(rootOf(exchange)?.steps ?? EMPTY_LIST))
      const texts = steps.map((step) => (step.kind === 'turn' ? step.text.trim() : ''))
      return { protocol, data: [before, ...texts].filter(Boolean).join('\n\n') }
    },
  }
}

export function savedText({ reply }: PastExchange): string | undefined {
  return typeof reply?.data === 'string' ? reply.data : undefined
}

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

  /** A prompt's files must have their data. Without frames, as in an imported log, only the reply's text can be kept. */
  begin(prompt: PastExchange['prompt'], hasFrames = true): void {
    this.save()
    this.exchanges.push({ prompt })
    this.builder = hasFrames ? undefined : buildTextHistory('')
  }

  /** Takes the frames and events that follow the prompt, in order. */
  push(entry: Entry): void {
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

  /**
   * A prompt that failed before the agent did anything is left out. Otherwise an oversized prompt would fail every
   * later run.
   */
  private visible(): PastExchange[] {
    return this.exchanges.filter((it, index) => it.hasWork || !it.hasFailed || index === this.exchanges.length - 1)
  }
}

/** An exchange's reply as this protocol's builder saved it. A conversation may have begun on another protocol. */
export function savedReply<Data>({ reply }: PastExchange, protocol: string): Data | undefined {
  return reply?.protocol === protocol ? (structuredClone(reply.data) as Data) : undefined
}

const isPause = (entry: Entry): boolean => entry.type === 'end' && entry.kind === 'waiting'

/** The names of the calls that were open when an exchange last began to wait, by id. */
function openCallsIn(exchange: readonly Entry[]): Map<string, string> {
  const paused = exchange.findLastIndex(isPause)
  const open = new Map<string, string>()
  for (const entry of exchange.slice(0, paused + 1)) {
    if (entry.type === 'call' && entry.name) open.set(entry.id, entry.name)
    if (entry.type === 'result') open.delete(entry.callId)
  }
  return open
}

/** What the request after an exchange's last wait has to carry. `forms` holds what was typed, which no event does. */
export function resumeOf(exchange: readonly Entry[], forms: Resume['forms']): Resume {
  // A rule or a standing approval replies at once, so its reply is logged before the `end` of the request that asked.
  const previousPause = exchange.slice(0, exchange.findLastIndex(isPause)).findLastIndex(isPause)
  const asks = new Map<string, Ask>()
  const answers: Resume['answers'][number][] = []
  for (const entry of exchange.slice(previousPause + 1)) {
    if (entry.type === 'ask') asks.set(entry.ask.id, entry.ask)
    if (entry.type !== 'reply') continue
    const { askId, reply } = entry
    const ask = asks.get(askId)
    if (ask) answers.push({ ask, reply: reply.decision === 'approve' ? { ...reply, content: forms[askId] } : reply })
  }
  return { forms, openCalls: openCallsIn(exchange), answers }
}

export function lastBookmark(entries: readonly Entry[]): string | undefined {
  return entries.findLast((entry) => entry.type === 'bookmark')?.value
}

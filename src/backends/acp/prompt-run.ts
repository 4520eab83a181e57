import * as v from 'valibot'
import type { EventBody, Reply } from '../../transcript/events'
import { BackendError, causeOf, type Entry, type RunInput, withFrame } from '../backend'
import { recordOf } from '../fields'
import { partsOf } from '../prompt-parts'
import type { Link, Listener } from './link'
import { PromptDecoder } from './prompt-decoder'
import type { Session } from './session'
import type { Routed } from './traffic'

/** What the person typed into a form may be a secret, so the log has only their decision. */
function withoutTyped({ from, id, result }: Routed, data: string): string {
  const { content, answers, ...decision } = recordOf(result)
  return from === 'client' && (content || answers) ? JSON.stringify({ jsonrpc: '2.0', id, result: decision }) : data
}

/** One `session/prompt`. It lasts until the agent responds, which after a cancel is later than its reader leaves. */
export class PromptRun {
  readonly over: Promise<void>
  readonly link: Link
  private readonly sessionId: string
  private readonly decoder: PromptDecoder
  private readonly now: () => number
  private readonly queue: Entry[] = []
  private wake?: () => void
  private outcome?: { error?: unknown }
  private cancelled = false

  constructor(
    { link, id: sessionId, cost }: Session,
    input: Pick<RunInput, 'text' | 'files' | 'links'>,
    now: () => number,
  ) {
    this.link = link
    this.sessionId = sessionId
    this.now = now
    this.decoder = new PromptDecoder({ sessionId, greeting: link.greeting, costBefore: cost })
    const listener: Listener = (message, data) => this.hear(message, data)
    link.listeners.add(listener)
    const settle = (outcome: { error?: unknown }): void => {
      link.listeners.delete(listener)
      for (const { id } of this.decoder.requests) link.answer(id)
      this.outcome = outcome
      this.wake?.()
    }
    const { words, media } = partsOf(input)
    const prompt = [
      { type: 'text' as const, text: words },
      ...(input.links ?? []).map((file) => ({ type: 'resource_link' as const, ...file })),
      ...media.map(({ data, mediaType }) => ({ type: 'image' as const, data, mimeType: mediaType })),
    ]
    this.over = link.request('session/prompt', { sessionId, prompt }, v.unknown()).then(
      () => settle({}),
      (error: unknown) => settle({ error }),
    )
  }

  private decode(message: Routed, at: number): EventBody[] {
    try {
      return this.decoder.push(message, at)
    } catch (error) {
      const what = `The agent sent a message that cannot be read (${causeOf(error)}).`
      if (message.method === 'session/prompt')
        return [{ type: 'end', kind: 'failed', code: 'bad_response', message: what }]
      return [
        { type: 'notice', level: 'warning', text: `${what} Upshot skipped it, so something may be missing here.` },
      ]
    }
  }

  private hear(message: Routed, data: string): void {
    const isOurs = message.sessionId === this.sessionId
    if (this.cancelled || !(isOurs || message.method === '$/cancel_request')) return
    const at = this.now()
    const { requests } = this.decoder
    // The engine logs a reply itself.
    const events = this.decode(message, at).filter(({ type }) => type !== 'reply')
    for (const event of events) {
      if (event.type === 'ask') this.link.hold(message.id)
      if (event.type === 'withdraw') this.link.answer(requests.find(({ askId }) => askId === event.askId)?.id)
    }
    if (!isOurs && events.length === 0) return
    this.queue.push(
      ...withFrame(
        { data: withoutTyped(message, data) },
        at,
        events.map((event) => ({ at, ...event })),
      ),
    )
    this.wake?.()
  }

  reply(askId: string, reply: Reply): void {
    const request = this.decoder.requests.find((open) => open.askId === askId)
    if (!request) throw new BackendError('reply_lost', 'The agent no longer waits for this reply.')
    this.link.answer(request.id, request.responseFor(reply))
  }

  private cancel(): void {
    if (this.outcome || this.cancelled) return
    this.cancelled = true
    this.link.cancel(this.sessionId)
    for (const { id } of this.decoder.requests) this.link.answer(id)
    this.wake?.()
  }

  async *entries(signal: AbortSignal): AsyncGenerator<Entry> {
    const cancel = (): void => this.cancel()
    signal.addEventListener('abort', cancel)
    try {
      while (this.queue.length > 0 || !this.outcome) {
        signal.throwIfAborted()
        if (this.queue.length === 0) {
          await new Promise<void>((resolve) => {
            this.wake = resolve
          })
        }
        for (const entry of this.queue.splice(0)) {
          // The next prompt may follow at once, and must find this one over.
          if (entry.type === 'end') await this.over
          yield entry
          if (entry.type === 'end') return
        }
      }
      if (this.outcome.error) throw this.outcome.error
    } finally {
      signal.removeEventListener('abort', cancel)
      cancel()
    }
  }
}

import type { AgentEvent, EventBody } from '../transcript/events'
import { itemAt, lastItem } from '../transcript/list'
import { EMPTY_TRANSCRIPT } from '../transcript/model'
import { reduceAll } from '../transcript/reduce'
import type { PayloadContext } from '../transcript/stop-payload'
import { type Exchange, publicExchange } from './exchange'
import { readRun } from './read-run'
import { openSource, type Source } from './source'

export type { AnswerState, StopReason } from '../transcript/answer'
export type { StopPayload } from '../transcript/stop-payload'
export type { Status } from '../transcript/view'
export type { Ask, Call, Exchange, Outcome, Turn } from './exchange'
export { type Fault, ReadError } from './read-error'
export type { Source } from './source'

/** With `stop`, a rejection also ends the exchange. */
export type Reply = { decision: 'approve' } | { decision: 'reject'; reason?: string; stop?: boolean }

export type Conversation = {
  /** Every exchange so far. The list, and each exchange, is the same object until it changes. */
  readonly exchanges: readonly Exchange[]
  /**
   * Reads one run, or a file of any number, as it is iterated. It yields an exchange each time that it has changed.
   * `prompt` is what was sent, since most protocols do not repeat it. Leave it out for a run that resumes after an ask.
   */
  read(source: Source, options?: { prompt?: string }): AsyncGenerator<Exchange, void>
  /** Notes what the caller has told the backend, which a stream may not show. It sends nothing. */
  reply(askId: string, reply: Reply): Exchange
}

const untimed = (...events: EventBody[]): AgentEvent[] => events.map((event) => ({ at: 0, ...event }))

/** `cwd` is for the payload, where the source names no working directory. */
export function createConversation({ cwd = '' }: { cwd?: string } = {}): Conversation {
  let transcript = EMPTY_TRANSCRIPT
  let context: PayloadContext = { cwd }
  const exchanges: Exchange[] = []
  let snapshot: readonly Exchange[] | undefined
  /** How often a rejection has ended an exchange. What its run still sends belongs to none. */
  let stops = 0

  /** Gives the exchanges that have changed. One that has ended never does again, so its payload comes once. */
  function apply(events: readonly AgentEvent[]): Exchange[] {
    const before = transcript
    transcript = reduceAll(transcript, events)
    const changed: Exchange[] = []
    for (let index = Math.max(0, before.size - 1); index < transcript.size; index++) {
      const [exchange, earlier] = [itemAt(transcript, index), itemAt(before, index)]
      if (!exchange || exchange === earlier || earlier?.end) continue
      changed.push((exchanges[index] = publicExchange(exchange, context)))
      snapshot = undefined
    }
    return changed
  }

  async function* read(source: Source, { prompt }: { prompt?: string } = {}): AsyncGenerator<Exchange, void> {
    const opened = openSource(source)
    const stopsBefore = stops
    try {
      if (prompt !== undefined) yield* apply(untimed({ type: 'prompt', text: prompt, from: 'user' }))
      for await (const batch of readRun(opened, cwd, prompt !== undefined)) {
        if (stops !== stopsBefore) return
        context = batch.context
        yield* apply(batch.events)
        if (stops !== stopsBefore) return
        if (!batch.problem) continue
        // A source with no stream in it, such as an error page, would leave the prompt working for ever.
        if (exchanges.at(-1)?.status === 'working') yield* apply(untimed({ type: 'end', ...batch.problem.end }))
        throw batch.problem.error
      }
    } finally {
      opened.close()
    }
  }

  function reply(askId: string, given: Reply): Exchange {
    const ask = lastItem(transcript)?.asks.find(({ id }) => id === askId)
    if (!ask) throw new Error(`No ask with the id "${askId}" is waiting.`)
    const events: EventBody[] = [{ type: 'reply', askId, reply: given }]
    if (given.decision === 'reject' && ask.kind === 'approval' && ask.callId !== undefined)
      events.push({ type: 'result', callId: ask.callId, output: given.reason ?? '', outcome: 'rejected' })
    if (given.decision === 'reject' && given.stop) {
      events.push({ type: 'end', kind: 'rejected' })
      stops++
    }
    return apply(untimed(...events))[0] as Exchange
  }

  return {
    get exchanges() {
      return (snapshot ??= [...exchanges])
    },
    read,
    reply,
  }
}

import { readFile } from '../engine/files/read-file'
import type { AgentEvent } from '../transcript/events'
import { itemAt, lastItem } from '../transcript/list'
import { EMPTY_TRANSCRIPT } from '../transcript/model'
import { reduce } from '../transcript/reduce'
import type { PayloadContext } from '../transcript/stop-payload'
import { chunksOf, type Source } from './chunks'
import { type Exchange, publicExchange } from './exchange'

export type { Ask } from '../transcript/events'
export type { StopPayload } from '../transcript/stop-payload'
export type { Source } from './chunks'
export type { Call, Exchange, Turn } from './exchange'

export type Fault = { line: number; message: string }

/** Thrown at the end of a source, once all of it that can be read has been. */
export class ReadError extends Error {
  override readonly name = 'ReadError'
  readonly faults: readonly Fault[]

  constructor(faults: readonly [Fault, ...Fault[]]) {
    const [{ line, message }, ...others] = faults
    super(`Line ${line}: ${message}${others.length > 0 ? ` (and ${others.length} more)` : ''}`)
    this.faults = faults
  }
}

export type Conversation = {
  /** Every exchange so far. One that has not changed is the same object as before. */
  readonly exchanges: readonly Exchange[]
  /**
   * Reads one run, or a file of any number, and yields an exchange each time that it has changed.
   * `prompt` is what was sent, since most protocols do not repeat it. Leave it out for a run that resumes after an ask.
   */
  read(source: Source, options?: { prompt?: string }): AsyncGenerator<Exchange, void>
}

/** `cwd` is for the payload, where the source names no working directory. */
export function createConversation({ cwd = '' }: { cwd?: string } = {}): Conversation {
  let transcript = EMPTY_TRANSCRIPT
  const exchanges: Exchange[] = []

  /** Gives the exchanges that these events have changed. */
  function apply(events: readonly AgentEvent[], context: PayloadContext): Exchange[] {
    const before = transcript
    transcript = events.reduce(reduce, transcript)
    const changed: Exchange[] = []
    for (let index = Math.max(0, before.size - 1); index < transcript.size; index++) {
      const exchange = itemAt(transcript, index)
      if (exchange && exchange !== itemAt(before, index))
        changed.push((exchanges[index] = publicExchange(exchange, context)))
    }
    return changed
  }

  async function* read(source: Source, { prompt }: { prompt?: string } = {}): AsyncGenerator<Exchange, void> {
    const { chunks, failure } = chunksOf(source)
    const faults: Fault[] = []
    let context: PayloadContext = { cwd }
    let echo = prompt
    if (prompt !== undefined) yield* apply([{ at: 0, type: 'prompt', text: prompt, from: 'user' }], context)
    for await (const items of readFile(chunks)) {
      const events: AgentEvent[] = []
      for (const item of items) {
        if (item.type === 'fault') faults.push({ line: item.line, message: item.message })
        else if (item.type === 'context') context = { cwd: item.cwd ?? cwd, sessionId: item.sessionId }
        else if (item.type === 'prompt' && item.text.trim() === echo?.trim()) echo = undefined
        else if (item.type !== 'frame') events.push(item)
      }
      yield* apply(events, context)
    }
    const [fault, ...others] = faults
    const last = lastItem(transcript)
    // A source with no stream in it, such as an error page, would leave the prompt working for ever.
    if (fault && last && !last.end && last.asks.length === 0)
      yield* apply(
        [{ at: 0, type: 'end', kind: failure.length > 0 ? 'disconnected' : 'failed', message: fault.message }],
        context,
      )
    if (failure.length > 0) throw failure[0]
    if (fault) throw new ReadError([fault, ...others])
  }

  return {
    get exchanges() {
      return [...exchanges]
    },
    read,
  }
}

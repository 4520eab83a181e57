import type { AgentEvent, Ask, End, EventBody } from '../transcript/events'
import { readable } from './error-text'
import { Turns } from './turns'

export type StreamDecoder = {
  /** Throws on a malformed frame, and can go on afterwards. Without `at`, the frame's own time is used. */
  push(data: string, at?: number): AgentEvent[]
  /** The body has ended. The last event is the `end`. */
  end(at?: number): AgentEvent[]
  /** The protocol's last frame has come. */
  readonly over?: boolean
  /** Whether this frame still counts after the last one. */
  takesLate?(data: string): boolean
}

/** Hears of each way in which a stream departs from its protocol, as a sentence. */
export type OnProtocolViolation = (what: string) => void

/** A recording has no `rootId`, and may hold several runs. `waiting` names the calls that the last run left open, by id. */
export type DecoderOptions = { rootId?: string; onViolation?: OnProtocolViolation; waiting?: Map<string, string> }

/** What the protocols share whose runs are one request each, with their asks between two of them. */
export abstract class Decoder implements StreamDecoder {
  over = false
  protected rootId: string
  protected readonly onViolation: OnProtocolViolation
  protected readonly turns: Turns
  /** How the run has ended, once a frame has said so. */
  protected ending?: End
  /** They wait for the end, since none can be answered before it. */
  protected asks: Ask[] = []
  private readonly events: AgentEvent[] = []
  private now = 0

  constructor({ rootId = '', onViolation = () => {}, waiting }: DecoderOptions) {
    this.turns = new Turns((event) => this.emit(event), waiting)
    this.rootId = rootId
    this.onViolation = onViolation
  }

  protected abstract read(data: string): void

  /** The last chance to emit something of this run. */
  protected abstract settle(): void

  protected emit(event: EventBody): void {
    this.events.push({ at: this.now, ...event })
  }

  protected endRun(): void {
    this.turns.flush()
    this.settle()
    const waits = this.ending?.kind === 'done' && this.asks.length > 0
    if (waits) for (const ask of this.asks) this.emit({ type: 'ask', ask })
    this.emit({ type: 'end', ...(waits ? { kind: 'waiting' } : readable(this.ending ?? { kind: 'disconnected' })) })
    this.turns.reset(waits)
    this.ending = undefined
    this.asks = []
    this.over = false
  }

  push(data: string, at = 0): AgentEvent[] {
    this.now = at
    this.read(data)
    return this.events.splice(0)
  }

  end(at = 0): AgentEvent[] {
    this.now = at
    this.endRun()
    return this.events.splice(0)
  }
}

import type { AgentEvent, Ask, End, EventBody } from '../transcript/events'
import { Turns } from './turns'

export type StreamDecoder = {
  /** Throws on a malformed frame, and can go on afterwards. Without `at`, the frame's own time is used. */
  push(data: string, at?: number): AgentEvent[]
  /** The body has ended. The last event is the `end`. */
  end(at?: number): AgentEvent[]
  /** The protocol's last frame has come. */
  readonly over?: boolean
}

/** Hears of each way in which a stream departs from its protocol, as a sentence. */
export type Depart = (what: string) => void

/** A recording has no `rootId`, and may hold several runs. */
export type DecoderOptions = { rootId?: string; depart?: Depart }

/** What the protocols share whose runs are one request each, with their asks between two of them. */
export abstract class Decoder implements StreamDecoder {
  over = false
  protected rootId: string
  protected readonly depart: Depart
  protected readonly turns = new Turns((event) => this.emit(event))
  /** How the run has ended, once a frame has said so. */
  protected ending?: End
  /** They wait for the end, since none can be answered before it. */
  protected asks: Ask[] = []
  private readonly events: AgentEvent[] = []
  private now = 0

  constructor({ rootId = '', depart = () => {} }: DecoderOptions) {
    this.rootId = rootId
    this.depart = depart
  }

  protected abstract read(data: string): void

  /** The last chance to emit something of this run. */
  protected abstract settle(): void

  protected emit(event: EventBody): void {
    this.events.push({ at: this.now, ...event })
  }

  protected endRun(): void {
    this.settle()
    const waits = this.ending?.kind === 'done' && this.asks.length > 0
    if (waits) for (const ask of this.asks) this.emit({ type: 'ask', ask })
    this.emit({ type: 'end', ...(waits ? { kind: 'waiting' } : (this.ending ?? { kind: 'disconnected' })) })
    this.turns.reset()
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

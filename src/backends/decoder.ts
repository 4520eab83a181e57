import type { AgentEvent, Ask, End, EventBody } from '../transcript/events'
import type { WireFrame } from './backend'
import { readable } from './error-text'
import { finishReasonOf } from './finish-reasons'
import { Turns } from './turns'

/** How a body ended. An `unterminated` one lacks the line break after its last frame, which may still be whole. */
export type Closing = 'complete' | 'unterminated' | 'broken'

export type StreamDecoder = {
  /** Throws on a malformed frame, and can go on afterwards. Without `at`, the frame's own time is used. */
  push(frame: WireFrame, at?: number): AgentEvent[]
  /** The body has ended. The last event is the `end`. */
  end(at?: number, closing?: Closing): AgentEvent[]
  /** The protocol's last frame has come. */
  readonly over?: boolean
  /** It wants the frames that hold only white space, too. */
  readonly readsBlank?: boolean
  /** The stream has turned out to be another protocol's. Gives the events that undo what this decoder made of it. */
  takeBack?(): AgentEvent[]
  /** Whether this frame still counts after the last one. */
  takesLate?(data: string): boolean
}

/** Hears of each way in which a stream departs from its protocol, as a sentence. */
export type OnProtocolViolation = (what: string) => void

/** A recording has no `rootId`, and may hold several runs. `waiting` names the calls that the last run left open, by id. */
export type DecoderOptions = {
  rootId?: string
  onViolation?: OnProtocolViolation
  waiting?: Map<string, string>
  /** For a person's own endpoint: how to read it, and the lines of its configuration that are known. */
  own?: { textPath?: string; endMarker?: string; configuration?: string }
}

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
  /** The run ends without an ask, and the next request continues it. */
  protected isPaused = false
  /** For a protocol with no end frame. While frames still arrive, the run before them was complete. */
  protected closing: Closing = 'complete'
  private hasBadLastFrame = false
  private readonly events: AgentEvent[] = []
  private now = 0

  constructor({ rootId = '', onViolation = () => {}, waiting }: DecoderOptions) {
    this.turns = new Turns((event) => this.emit(event), waiting)
    this.rootId = rootId
    this.onViolation = onViolation
  }

  protected abstract read(data: string, frame: WireFrame): void

  /** The last chance to emit something of this run. */
  protected abstract settle(): void

  protected emit(event: EventBody): void {
    this.events.push({ at: this.now, ...event })
  }

  protected endRun(): void {
    this.turns.flush()
    this.settle()
    const waits = this.ending?.kind === 'done' && (this.asks.length > 0 || this.isPaused)
    if (waits) for (const ask of this.asks) this.emit({ type: 'ask', ask })
    this.emit({ type: 'end', ...(waits ? { kind: 'waiting' } : readable(this.ending ?? { kind: 'disconnected' })) })
    this.turns.reset(waits)
    this.ending = undefined
    this.asks = []
    this.isPaused = false
    this.over = false
  }

  /** For a run that has ended well. Calls that nobody waits on are closed, and so is the root's turn. */
  protected conclude(reason: string, signal?: string): void {
    const { turns, rootId } = this
    this.ending = { kind: 'done' }
    if (this.asks.length > 0 || this.isPaused) return turns.finish(rootId)
    for (const call of turns.unanswered()) turns.answer(call.id, turns.isInOpenTurn(call) ? 'not_run' : 'unreported')
    const family = finishReasonOf(reason)
    // The last turn's own calls say whether it ended on a call.
    const isPlain = family === '' || family === 'tool_calls'
    turns.conclude(rootId, isPlain ? 'stop' : family, { signal: signal ?? (reason === family ? undefined : reason) })
  }

  /** Takes up a turn whose text has already been logged. */
  protected reopenTurn(text: string, messageId: string): void {
    const { length } = this.events
    this.turns.append('text', this.rootId, text, messageId)
    this.turns.flush()
    this.events.length = length
  }

  push(frame: WireFrame, at = 0): AgentEvent[] {
    this.now = at
    this.hasBadLastFrame = true
    this.read(frame.data, frame)
    this.hasBadLastFrame = false
    return this.events.splice(0)
  }

  end(at = 0, closing: Closing = 'complete'): AgentEvent[] {
    this.closing = this.hasBadLastFrame ? 'broken' : closing
    this.now = at
    this.endRun()
    return this.events.splice(0)
  }
}

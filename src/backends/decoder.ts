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
  /** The decoder also needs the frames that hold only white space. */
  readonly readsBlank?: boolean
  /** The stream has turned out to be another protocol's. Returns the events that undo this decoder's output. */
  undoOutput?(): AgentEvent[]
  /** Whether this frame is still read when it comes after the protocol's end frame. */
  acceptsLateFrame?(data: string): boolean
}

/** Called with a one-sentence description of each protocol violation in a stream. */
export type OnProtocolViolation = (what: string) => void

/** A recording has no `rootId`, and may hold several runs. `waiting` names the calls that the last run left open, by id. */
export type DecoderOptions = {
  rootId?: string
  onViolation?: OnProtocolViolation
  waiting?: Map<string, string>
  /** For a custom endpoint: how to read its frames, and the configuration to suggest if that fails. */
  own?: { textPath?: string; endMarker?: string; configuration?: string }
}

/** The base class for protocols in which an ask ends the request, and the next request carries the reply. */
export abstract class Decoder implements StreamDecoder {
  over = false
  protected rootId: string
  protected readonly onViolation: OnProtocolViolation
  protected readonly turns: Turns
  /** How the run has ended, once a frame has said so. */
  protected ending?: End
  /** Asks are buffered until the run ends, because they cannot be answered before that. */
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

  /** Called as a run ends, to emit its last events and reset the subclass's state. */
  protected abstract onRunEnd(): void

  protected emit(event: EventBody): void {
    this.events.push({ at: this.now, ...event })
  }

  protected endRun(): void {
    this.turns.flush()
    this.onRunEnd()
    const waits = this.ending?.kind === 'done' && (this.asks.length > 0 || this.isPaused)
    if (waits) for (const ask of this.asks) this.emit({ type: 'ask', ask })
    this.emit({ type: 'end', ...(waits ? { kind: 'waiting' } : readable(this.ending ?? { kind: 'disconnected' })) })
    this.turns.reset(waits)
    this.ending = undefined
    this.asks = []
    this.isPaused = false
    this.over = false
  }

  /** Marks the run as successful. It closes the root's turn, and any open call unless an ask is pending. */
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

  /** Restores a turn whose text is already in the log, without emitting that text again. */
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

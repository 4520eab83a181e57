import type { Entry, Frame } from '../../backends/backend'
import type { Secrets } from './secrets'

const HIDDEN_FRAME = '{"type":"hidden"}'
/** A stream that has gone quiet must not hold the others back for ever. */
const MOST_HELD = 400
/** This much of a secret's start gives nothing away, and many a word ends like it. */
const HARMLESS_LENGTH = 3
/** These can come between two pieces of one text. */
const PASSING = new Set(['frame', 'usage', 'plan', 'notice', 'source', 'data', 'state', 'phase'])

type Piece = { stream: string; sessionId?: string; field: 'delta' | 'argsDelta'; text: string }

function pieceOf(entry: Entry): Piece | undefined {
  if (entry.type === 'output') return { stream: `output ${entry.callId}`, field: 'delta', text: entry.delta }
  if (entry.type === 'call')
    return { stream: `call ${entry.id}`, sessionId: entry.sessionId, field: 'argsDelta', text: entry.argsDelta }
  if (!('delta' in entry)) return undefined
  return { stream: `${entry.type} ${entry.sessionId}`, sessionId: entry.sessionId, field: 'delta', text: entry.delta }
}

/** A model writes a secret in pieces, so what could be the start of one is held back until that is known. */
export class StreamRedactor {
  private readonly sets: readonly Secrets[]
  private readonly held: Entry[] = []
  /** For each stream whose text so far ends with the start of a secret, that start. */
  private readonly open = new Map<string, string>()
  /** Such starts that were let through during a silence. What completes one is still masked. */
  private shown = new Map<string, string>()

  constructor(sets: readonly Secrets[]) {
    this.sets = sets
  }

  /** Returns the entries that can now be logged. */
  redact(entry: Entry): Entry[] {
    if (this.sets.every(({ isEmpty }) => isEmpty)) return [entry]
    this.held.push(entry)
    const piece = pieceOf(entry)
    if (piece) this.join(piece)
    else if (!PASSING.has(entry.type)) return this.release()
    const awaitsEvents = entry.type === 'frame' && entry.events !== undefined
    return awaitsEvents || (this.open.size > 0 && this.held.length < MOST_HELD) ? [] : this.release()
  }

  private join({ stream, sessionId, field }: Piece): void {
    const { held, open } = this
    const places = held.flatMap((it, at) => (pieceOf(it)?.stream === stream ? at : []))
    const before = this.shown.get(stream) ?? ''
    const whole = before + places.map((at) => pieceOf(held[at] as Entry)?.text).join('')
    const hidden = this.hide(whole)
    for (const at of hidden === whole || (places.length === 1 && !before) ? [] : places) {
      const rest = hidden.startsWith(before) ? hidden.slice(before.length) : hidden
      held[at] = { ...(held[at] as Entry), [field]: at === places[0] ? rest : '' }
      this.shown.delete(stream)
      const from = held.findLastIndex((it, index) => index < at && it.type === 'frame')
      if (from >= 0) held[from] = { ...(held[from] as Frame), data: HIDDEN_FRAME }
    }
    // A session that goes on to something else has finished its text.
    for (const type of ['text', 'reasoning']) open.delete(`${type} ${sessionId}`)
    const length = Math.max(...this.sets.map((set) => set.startAtEndOf(hidden)))
    if (length > 0) open.set(stream, hidden.slice(-length))
    else for (const starts of [open, this.shown]) starts.delete(stream)
  }

  get isHolding(): boolean {
    return this.open.size > 0
  }

  /** For a stream that has gone silent, whose last word must not stay out of sight because of how it ends. */
  releaseHarmless(): Entry[] {
    if ([...this.open.values()].some(({ length }) => length > HARMLESS_LENGTH)) return []
    this.shown = new Map([...this.shown, ...this.open])
    return this.release()
  }

  release(): Entry[] {
    this.open.clear()
    return this.held.splice(0).map((entry) => this.hide(entry))
  }

  hide<Value>(value: Value): Value {
    return this.sets.reduce((next, set) => set.hide(next), value)
  }
}

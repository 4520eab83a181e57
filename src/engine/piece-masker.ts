import type { Entry, Frame } from '../backends/backend'
import type { Secrets } from './secrets'

const HIDDEN_FRAME = '{"type":"hidden"}'
/** A stream that has gone quiet must not hold the others back for ever. */
const MOST_HELD = 400
/** These can come between two pieces of one text. */
const PASSING = new Set(['frame', 'usage', 'plan', 'notice', 'source'])

type Piece = { stream: string; sessionId?: string; field: 'delta' | 'argsDelta'; text: string }

function pieceOf(entry: Entry): Piece | undefined {
  if (entry.type === 'output') return { stream: `output ${entry.callId}`, field: 'delta', text: entry.delta }
  if (entry.type === 'call')
    return { stream: `call ${entry.id}`, sessionId: entry.sessionId, field: 'argsDelta', text: entry.argsDelta }
  if (!('delta' in entry)) return undefined
  return { stream: `${entry.type} ${entry.sessionId}`, sessionId: entry.sessionId, field: 'delta', text: entry.delta }
}

/** A model writes a secret in pieces, so what could be the start of one is held back until that is known. */
export class PieceMasker {
  private readonly sets: readonly Secrets[]
  private readonly held: Entry[] = []
  /** The streams whose text so far ends with the start of a secret. */
  private readonly open = new Set<string>()

  constructor(sets: readonly Secrets[]) {
    this.sets = sets
  }

  /** Returns the entries that can now be logged. */
  pass(entry: Entry): Entry[] {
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
    const whole = places.map((at) => pieceOf(held[at] as Entry)?.text).join('')
    const hidden = this.hide(whole)
    for (const at of hidden === whole || places.length === 1 ? [] : places) {
      held[at] = { ...(held[at] as Entry), [field]: at === places[0] ? hidden : '' }
      const from = held.findLastIndex((it, index) => index < at && it.type === 'frame')
      if (from >= 0) held[from] = { ...(held[from] as Frame), data: HIDDEN_FRAME }
    }
    // A session that goes on to something else has finished its text.
    for (const type of ['text', 'reasoning']) open.delete(`${type} ${sessionId}`)
    if (this.sets.some((set) => set.mayContinue(hidden))) open.add(stream)
    else open.delete(stream)
  }

  release(): Entry[] {
    this.open.clear()
    return this.held.splice(0).map((entry) => this.hide(entry))
  }

  hide<Value>(value: Value): Value {
    return this.sets.reduce((next, set) => set.hide(next), value)
  }
}

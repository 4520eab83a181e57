import type { Entry, Frame } from '../backends/backend'
import { recordOf } from '../backends/fields'
import { hider } from '../backends/secrets'
import type { Ask } from '../transcript/events'
import { isSecret } from '../transcript/secret-field'

/** A shorter one could be any word. */
const LEAST_LENGTH = 4
const WORDS = new Set(['data', 'output', 'delta', 'argsDelta', 'args', 'text', 'message', 'summary'])

const HIDDEN_FRAME = '{"type":"hidden"}'

type Piece = { stream: string; field: 'delta' | 'argsDelta'; text: string }

function pieceOf(entry: Entry): Piece | undefined {
  if (entry.type === 'call') return { stream: `call ${entry.id}`, field: 'argsDelta', text: entry.argsDelta }
  if (entry.type === 'output') return { stream: `output ${entry.callId}`, field: 'delta', text: entry.delta }
  return 'delta' in entry
    ? { stream: `${entry.type} ${entry.sessionId}`, field: 'delta', text: entry.delta }
    : undefined
}

/** What was typed into a conversation's masked fields. A tool repeats it in its result, and it must not reach the log. */
export class TypedSecrets {
  private readonly values: string[] = []
  private readonly held: Entry[] = []
  private hideIn?: (text: string) => string

  /** For a fork, whose backend has the same history and so can repeat them. */
  copy(): TypedSecrets {
    const copy = new TypedSecrets()
    copy.values.push(...this.values)
    if (this.hideIn) copy.hideIn = hider(copy.values, LEAST_LENGTH)
    return copy
  }

  learn(ask: Ask, content: Record<string, unknown> = {}): void {
    if (ask.kind !== 'form') return
    const { properties } = recordOf(ask.schema)
    for (const [key, value] of Object.entries(content)) {
      if (typeof value !== 'string' || !isSecret(key, recordOf(properties ? recordOf(properties)[key] : ask.schema)))
        continue
      // A frame holds the result as JSON, which in turn holds the value as JSON, and Go escapes HTML there.
      const quoted = JSON.stringify(value).slice(1, -1)
      this.values.push(
        value,
        quoted,
        quoted.replace(/[<>&]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`),
      )
      this.hideIn = hider(this.values, LEAST_LENGTH)
    }
  }

  /** A model writes a secret in pieces, so what could be the start of one is held back until that is known. */
  pass(entry: Entry): Entry[] {
    const { held, hideIn } = this
    if (!hideIn) return [entry]
    held.push(entry)
    if (entry.type === 'frame') return entry.events || held.length > 1 ? [] : this.release()
    const piece = pieceOf(entry)
    if (!piece) return this.release()
    const places = held.flatMap((it, at) => (pieceOf(it)?.stream === piece.stream ? at : []))
    const whole = places.map((at) => pieceOf(held[at] as Entry)?.text).join('')
    const hidden = hideIn(whole)
    for (const at of hidden === whole || places.length === 1 ? [] : places) {
      held[at] = { ...(held[at] as Entry), [piece.field]: at === places[0] ? hidden : '' }
      const from = held.findLastIndex((it, index) => index < at && it.type === 'frame')
      if (from >= 0) held[from] = { ...(held[from] as Frame), data: HIDDEN_FRAME }
    }
    const begins = (secret: string): boolean =>
      Array.from(secret).some((_, end) => end > 0 && hidden.endsWith(secret.slice(0, end)))
    return this.values.some(begins) ? [] : this.release()
  }

  release(): Entry[] {
    return this.held.splice(0).map((entry) => this.hide(entry))
  }

  hide<Item extends Entry | Ask>(item: Item): Item {
    const { hideIn } = this
    if (!hideIn) return item
    const fields = Object.entries(item).map(([key, value]: [string, unknown]) => {
      if (key === 'ask') return [key, this.hide(value as Ask)]
      return [key, typeof value === 'string' && WORDS.has(key) ? hideIn(value) : value]
    })
    return Object.fromEntries(fields) as Item
  }
}

import { hider, secretsIn } from '../backends/secrets'

/** A shorter one could be any word. */
const LEAST_LENGTH = 4
/** These fields hold Upshot's own words, or bytes in base64, and a change would make the record unreadable. */
const FIXED = new Set(['type', 'kind', 'status', 'level', 'outcome', 'decision', 'event', 'from', 'images'])

/** A set of values to mask. */
export class Secrets {
  private values: string[] = []
  private hideIn?: (text: string) => string

  constructor(values: readonly string[] = []) {
    this.add(values)
  }

  copy(): Secrets {
    return new Secrets(this.values)
  }

  get isEmpty(): boolean {
    return this.values.length === 0
  }

  add(values: readonly string[]): void {
    // A frame holds a result as JSON, which in turn holds the value as JSON, and Go escapes HTML there.
    const quoted = values.map((value) => JSON.stringify(value).slice(1, -1))
    const byGo = quoted.map((text) => text.replace(/[<>&]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`))
    this.values = [...new Set(secretsIn([...this.values, ...values, ...quoted, ...byGo], LEAST_LENGTH))]
    if (!this.isEmpty) this.hideIn = hider(this.values, LEAST_LENGTH)
  }

  /** Masks every text in `value`, at any depth. What holds no secret is returned as the same object. */
  hide<Value>(value: Value): Value {
    if (!this.hideIn) return value
    if (typeof value === 'string') return this.hideIn(value) as Value
    if (typeof value !== 'object' || value === null) return value
    let copy: Record<string, unknown> | undefined
    for (const [key, field] of Object.entries(value as Record<string, unknown>)) {
      const hidden = FIXED.has(key) ? field : this.hide(field)
      if (hidden === field) continue
      copy ??= (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>
      copy[key] = hidden
    }
    return (copy ?? value) as Value
  }

  /** How many characters at the end of this text could be the start of a secret. */
  startAtEndOf(text: string): number {
    const lengths = this.values.map((secret) => {
      const first = secret.charAt(0)
      let at = text.indexOf(first, text.length - secret.length + 1)
      while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1)
      return at < 0 ? 0 : text.length - at
    })
    return Math.max(0, ...lengths)
  }
}

import { HIDDEN, hider, secretsIn } from '../../backends/secrets'
import { hashOf } from '../storage/paths'

/** A shorter one could be any word. */
const LEAST_LENGTH = 4
/** These fields hold Upshot's own words, or bytes in base64, and a change would make the record unreadable. */
const FIXED = new Set(['type', 'kind', 'status', 'level', 'outcome', 'decision', 'event', 'from', 'images'])

/** A word that may as well be the name of a database or a user. */
const PLAIN_WORD = /^[a-z]{1,12}$/i
const BEFORE_A_SECRET = /((pass|pwd|secret|token|key|pin)\w*\W{1,8}|\w:| -p)$/i
const SEALED = /\[hidden:\w+\]/g

/** Changes every text in `value`, at any depth. What has no changed text in it is returned as the same object. */
function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value
  if (typeof value !== 'object' || value === null) return value
  let copy: Record<string, unknown> | undefined
  for (const key of Object.keys(value)) {
    const field = (value as Record<string, unknown>)[key]
    const changed = FIXED.has(key) ? field : mapTexts(field, change)
    if (changed === field) continue
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>
    copy[key] = changed
  }
  return (copy ?? value) as Value
}

/** A few characters of a hash, which tell the secrets apart. */
function placeholderFor(secret: string): string {
  return `[hidden:${hashOf(secret).slice(-4)}]`
}

/** For what leaves the data folder, where nothing can fill the placeholders in. */
export function withPlainPlaceholders<Value>(value: Value): Value {
  return mapTexts(value, (text) => text.replace(SEALED, HIDDEN))
}

/** A set of values to mask. */
export class Secrets {
  private values: string[] = []
  private hideIn?: (text: string) => string

  constructor(values: readonly string[] = []) {
    this.add(values)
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
    const { hideIn } = this
    if (!hideIn) return value
    const isAsk = (value as { type?: unknown } | undefined)?.type === 'ask'
    return mapTexts(value, isAsk ? (text) => this.hideInAsk(text) : hideIn)
  }

  /** The person must be able to read what they approve, so a plain word is masked only where it stands as a secret. */
  private hideInAsk(text: string): string {
    const hidden = hider(
      this.values.filter((value) => !PLAIN_WORD.test(value)),
      LEAST_LENGTH,
    )(text)
    const hideAt = (word: string, at: number, whole: string): string =>
      BEFORE_A_SECRET.test(whole.slice(Math.max(0, at - 40), at)) ? HIDDEN : word
    return this.values
      .filter((value) => PLAIN_WORD.test(value))
      .reduce((next, word) => next.replaceAll(word, hideAt), hidden)
  }

  /** As `hide`, but `unseal` can put the secrets back for as long as they are in this set. */
  seal<Value>(value: Value): Value {
    if (this.isEmpty) return value
    const pattern = new RegExp(`${SEALED.source}|${this.values.map((it) => it.replace(/\W/g, '\\$&')).join('|')}`, 'g')
    return mapTexts(value, (text) =>
      text.replace(pattern, (found) => (this.values.includes(found) ? placeholderFor(found) : found)),
    )
  }

  unseal<Value>(value: Value): Value {
    if (this.isEmpty) return value
    const secrets = new Map(this.values.map((secret) => [placeholderFor(secret), secret]))
    return mapTexts(value, (text) => text.replace(SEALED, (found) => secrets.get(found) ?? found))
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

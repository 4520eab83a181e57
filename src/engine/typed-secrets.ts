import type { Entry } from '../backends/backend'
import { recordOf } from '../backends/fields'
import { hider } from '../backends/secrets'
import type { Ask } from '../transcript/events'
import { isSecret } from '../transcript/secret-field'

/** A shorter one could be any word. */
const LEAST_LENGTH = 4
const WORDS = new Set(['data', 'output', 'delta', 'argsDelta', 'args', 'text', 'message', 'summary'])

/** What was typed into a conversation's masked fields. A tool repeats it in its result, and it must not reach the log. */
export class TypedSecrets {
  private readonly values: string[] = []
  private hideIn?: (text: string) => string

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

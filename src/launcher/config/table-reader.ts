import { meantBy } from '../meant-by'
import { isTable, type Place, type Reading, type Table } from './reading'

/** Reads the values of one table in a list, with `${NAME}` taken from the environment. */
export class TableReader {
  /** What came from the environment. */
  readonly secrets: string[] = []
  /** The first variable that was wanted and is not set. */
  unset?: { key: string; problem: string }
  private readonly reading: Reading
  private readonly table: Table
  private readonly place: Place

  constructor(reading: Reading, table: Table, place: Place) {
    this.reading = reading
    this.table = table
    this.place = place
  }

  readonly fail = (key: string | undefined, problem: string): never =>
    this.reading.fail({ ...this.place, key }, problem)

  readonly text = (key: string): string | undefined => {
    const value = this.table[key]
    return value === undefined || typeof value === 'string' ? value : this.fail(key, `"${key}" must be text in quotes.`)
  }

  allowOnly(keys: readonly string[]): void {
    for (const key of Object.keys(this.table).filter((it) => !keys.includes(it))) {
      const meant = meantBy(key, keys)
      this.fail(
        key,
        `there is no key "${key}". ${meant ? `Did you mean "${meant}"?` : `The keys are ${keys.join(', ')}.`}`,
      )
    }
  }

  expand(key: string, text: string): string {
    return text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
      const value = this.reading.env[name]
      if (value) this.secrets.push(value)
      else this.unset ??= { key, problem: `the environment variable ${name} is not set.` }
      return value ?? ''
    })
  }

  /** `label` names it in an error, which never quotes it. */
  headerValue(key: string, value: unknown, label: string): string {
    if (typeof value === 'string' && /\$[A-Z_]{2}/.test(value))
      this.reading.warn({ ...this.place, key }, 'a variable is read only with braces, as in ${TOKEN}.')
    const text = typeof value === 'string' ? this.expand(key, value).trim() : '\n'
    return /[^\t -~]/.test(text) ? this.fail(key, `${label} must be ASCII text on one line.`) : text
  }

  headers(): Record<string, string> {
    const { headers = {} } = this.table
    if (!isTable(headers))
      return this.fail('headers', '"headers" must be a table, such as { Authorization = "Bearer ${TOKEN}" }.')
    const pairs = Object.entries(headers).map(([name, value]) => {
      const text = this.headerValue('headers', /^[\w-]+$/.test(name) && value, `the header "${name}"`)
      return [name.toLowerCase(), text] as const
    })
    return Object.fromEntries(pairs)
  }
}

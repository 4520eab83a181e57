import { type Environment, type Expanded, expandVariables, SECRET_VARIABLE } from '../credentials'
import { meantBy } from '../meant-by'
import { isTable, type Place, type Reading, type Table } from './reading'

/** Reads the values of one table in a list, with `${NAME}` taken from the environment. */
export class TableReader {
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

  expand(key: string, template: string): Expanded {
    const expanded = expandVariables(template, this.reading.credentials.env)
    if (expanded.unset) this.unset ??= { key, problem: `the environment variable ${expanded.unset} is not set.` }
    return expanded
  }

  /** The value of the header `name`, which is written under `key`. An error never quotes it. */
  headerValue(key: string, name: string, value: unknown): string {
    if (typeof value === 'string' && /\$[A-Z_]{2}/.test(value))
      this.reading.warn({ ...this.place, key }, 'a variable is read only with braces, as in ${TOKEN}.')
    const { text, variables } = this.expand(key, typeof value === 'string' ? value : '\0')
    if (/[^\t -~]/.test(text.trim()) || !/^[\w-]+$/.test(name))
      this.fail(key, `${key === 'key' ? '"key"' : `the header "${name}"`} must be ASCII text on one line.`)
    this.reading.credentials.addHeader(name, text, variables)
    return text.trim()
  }

  headers(): Record<string, string> {
    const { headers = {} } = this.table
    if (!isTable(headers))
      return this.fail('headers', '"headers" must be a table, such as { Authorization = "Bearer ${TOKEN}" }.')
    return Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name.toLowerCase(), this.headerValue('headers', name, value)]),
    )
  }

  /** The variables that a program asks for: a list of names, or a table of values. One that is not set is left out. */
  environment(): Environment {
    const { env = [] } = this.table
    const pairs = Array.isArray(env)
      ? env.map((name) => [name, typeof name === 'string' && `\${${name}}`])
      : isTable(env) && Object.entries(env)
    if (!pairs || pairs.some(([name, value]) => !/^[a-z_]\w*$/i.test(String(name)) || typeof value !== 'string'))
      return this.fail(
        'env',
        '"env" must be a list of the names of variables, such as ["API_KEY"], or a table of their values.',
      )
    const { credentials } = this.reading
    const own: Environment = {}
    for (const [name, template] of pairs as [string, string][]) {
      const { text, variables, unset } = expandVariables(template, credentials.env)
      if (unset) this.reading.warn({ ...this.place, key: 'env' }, `the environment variable ${unset} is not set.`)
      else own[name] = text
      for (const variable of variables) credentials.addIfNamedAsSecret(variable)
      if (!unset && SECRET_VARIABLE.test(name)) credentials.addValue(text)
    }
    return own
  }
}

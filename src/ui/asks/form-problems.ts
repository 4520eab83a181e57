import { type OutputUnit, type Schema, Validator } from '@cfworker/json-schema'
import { isRecord } from '../tools/arguments'
import { type Field, valueOf } from './form-fields'

const FORMATS: Record<string, string> = {
  email: 'an email address',
  uri: 'a whole address, such as https://example.com',
  date: 'a date, such as 2030-01-31',
  'date-time': 'a date and time, such as 2030-01-31T09:00:00Z',
  time: 'a time, such as 09:00:00Z',
}

const ADVICE: Record<string, (limit: string) => string> = {
  minimum: (limit) => `It must be ${limit} or more.`,
  maximum: (limit) => `It must be ${limit} or less.`,
  exclusiveMinimum: (limit) => `It must be more than ${limit}.`,
  exclusiveMaximum: (limit) => `It must be less than ${limit}.`,
  multipleOf: (limit) => `It must be a multiple of ${limit}.`,
  minLength: (limit) => `It must have at least ${limit} characters.`,
  maxLength: (limit) => `It must have at most ${limit} characters.`,
  minItems: (limit) => `Choose at least ${limit}.`,
  maxItems: (limit) => `Choose at most ${limit}.`,
  pattern: (pattern) => `It must match ${pattern}`,
  format: (format) => `It must be ${FORMATS[format] ?? `in the format ${format}`}.`,
  type: (type) => `It must be ${type === 'integer' ? 'a whole number' : `of the type ${type}`}.`,
}

function errorsIn(value: unknown, { schema }: Field, form: unknown): OutputUnit[] {
  const { $defs, definitions } = isRecord(form) ? form : {}
  try {
    // The validator marks the schema that it is given, so it gets a copy.
    const copy = JSON.parse(JSON.stringify({ $defs, definitions, ...schema })) as Schema
    return new Validator(copy, '2020-12').validate(value).errors
  } catch {
    // A schema that cannot be compiled must not keep the person from answering. The agent then judges the value.
    return []
  }
}

/** What is wrong with the values `typed` into a field of this form, if anything is. */
export function problemIn(field: Field, typed: readonly string[], form: unknown): string | undefined {
  let value: unknown
  try {
    value = valueOf(field, typed)
  } catch {
    return 'This is not valid JSON yet.'
  }
  if (value === undefined)
    return !field.required ? undefined : field.options.length > 0 ? 'Choose an answer.' : 'Fill this in.'
  const errors = errorsIn(value, field, form)
  const own = errors.find(({ keyword, keywordLocation }) => keywordLocation === `#/${keyword}` && keyword in ADVICE)
  return own ? ADVICE[own.keyword]?.(String(field.schema[own.keyword])) : errors.at(-1)?.error
}

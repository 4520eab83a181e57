import { fieldSchema } from '../../transcript/field-schema'
import { isRecord } from '../tools/arguments'

type Option = { label: string; value: unknown; help?: string }
type Schema = Record<string, unknown>

export type Field = {
  key: string
  label: string
  help?: string
  required: boolean
  /** `json` is the fallback for any schema that has no better control. */
  kind: 'text' | 'number' | 'flag' | 'choice' | 'choices' | 'json'
  options: Option[]
  schema: Schema
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined)
const labelOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))

function optionsOf(schema: unknown): Option[] {
  if (!isRecord(schema)) return []
  const names: unknown[] = Array.isArray(schema.enumNames) ? schema.enumNames : []
  if (Array.isArray(schema.enum))
    return schema.enum.map((value: unknown, index) => ({ value, label: textOf(names[index]) ?? labelOf(value) }))
  const branches = schema.oneOf ?? schema.anyOf
  if (!Array.isArray(branches) || !branches.every((branch) => isRecord(branch) && 'const' in branch)) return []
  return (branches as Schema[]).map((branch) => ({
    value: branch.const,
    label: textOf(branch.title) ?? labelOf(branch.const),
    help: textOf(branch.description),
  }))
}

/** A field that takes several types is typed as text if it takes text, and as JSON if it does not. */
function typeOf(schema: Schema): unknown {
  const branches = schema.oneOf ?? schema.anyOf
  if (schema.type !== undefined || !Array.isArray(branches)) return [schema.type].flat().find((name) => name !== 'null')
  return branches.some((branch) => isRecord(branch) && branch.type === 'string') ? 'string' : 'object'
}

function fieldOf(key: string, schema: Schema, required: boolean): Field {
  const type = typeOf(schema)
  const options = optionsOf(type === 'array' ? schema.items : schema)
  const kinds: Record<string, Field['kind']> = {
    undefined: 'text',
    string: 'text',
    number: 'number',
    integer: 'number',
    boolean: 'flag',
  }
  const plain = Object.hasOwn(kinds, String(type)) ? (kinds[String(type)] as Field['kind']) : 'json'
  const kind = options.length === 0 ? plain : type === 'array' ? 'choices' : 'choice'
  return { key, label: textOf(schema.title) ?? key, help: textOf(schema.description), required, kind, options, schema }
}

/** A reply must be an object, so a bare value goes under its title or `value`, and free text under `response`. */
export function fieldsOf(schema: unknown): Field[] {
  if (!isRecord(schema) || Object.keys(schema).length === 0)
    return [fieldOf('response', { title: 'Your answer' }, true)]
  if (schema.type !== 'object' && !isRecord(schema.properties))
    return [fieldOf(textOf(schema.title) ?? 'value', fieldSchema(schema, schema), true)]
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : []
  return Object.entries(isRecord(schema.properties) ? schema.properties : {}).map(([key, value]) =>
    fieldOf(key, fieldSchema(value, schema), required.includes(key)),
  )
}

/** A dropdown would hide the options' descriptions, so a choice that has any is a list too. */
export function isListed({ kind, options }: Field): boolean {
  return kind === 'choices' || (kind === 'choice' && options.some(({ help }) => help))
}

/** Agents put a box for an answer in the person's own words after each question's options. */
export function isOwnAnswer({ kind, required, label }: Field, previous: Field | undefined): boolean {
  return kind === 'text' && !required && /^(an)?other\b/i.test(label) && previous !== undefined && isListed(previous)
}

/** Throws if the value of a JSON field cannot be parsed. */
export function valueOf({ kind, options }: Field, typed: readonly string[]): unknown {
  const [first = ''] = typed
  if (kind === 'flag') return typed.length > 0
  if (first === '') return undefined
  if (kind === 'choices') return typed.map((index) => options[Number(index)]?.value)
  if (kind === 'choice') return options[Number(first)]?.value
  if (kind === 'number') return Number(first)
  return kind === 'text' ? first : JSON.parse(first)
}

/** Controls are named by their field's position, and options by theirs. Throws if nothing is answered. */
export function contentOf(fields: readonly Field[], data: FormData): Record<string, unknown> {
  const entries = fields.map(
    (field, index) => [field.key, valueOf(field, data.getAll(String(index)) as string[])] as const,
  )
  const given = entries.filter(([, value]) => value !== undefined)
  // Agents mark no question as required, since either an option or the person's own words will do.
  if (given.length === 0 && fields.some(({ options }) => options.length > 0))
    throw new Error('Nothing is filled in yet. Give an answer, or press Decline.')
  return Object.fromEntries(given)
}

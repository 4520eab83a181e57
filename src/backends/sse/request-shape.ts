import { placesPrompt } from '../extras'
import { HttpError } from '../http'

/** How to send a prompt. The values are templates, as in the `body` of `[[backends]]`. */
export type RequestShape = { method: string; body?: Record<string, unknown>; query?: Record<string, unknown> }

/** A field that a server names. `type` is its JSON Schema type, if that is known. */
export type Field = { name: string; place: 'body' | 'query'; type?: string; isRequired: boolean }

/** The usual names of the prompt's field. A server that does not describe its request is sent all of them. */
export const USUAL_FIELDS = { message: '{{prompt}}', prompt: '{{prompt}}', query: '{{prompt}}', question: '{{prompt}}' }
export const GUESSED: RequestShape = { method: 'POST', body: { ...USUAL_FIELDS, messages: '{{messages}}' } }

/** These patterns match a field's name after it is lower-cased and its underscores are removed. */
const PROMPT = /^(user|chat|input|new)?(message|prompt|query|question|input|text|content|msg|q|request|task)(text)?$/
const PLACEHOLDERS: readonly (readonly [RegExp, string])[] = [
  [/^messages$/, '{{messages}}'],
  [/history$/, '{{history}}'],
  [/^(session|thread|conversation|chat)(id)?$/, '{{session}}'],
  [/^(system(prompt|message)?|instructions)$/, '{{system}}'],
]

const plain = (name: string): string => name.toLowerCase().replace(/[_-]/g, '')

/** Adds the fields with well-known names. If no name suggests the prompt, the only required string field gets it. */
export function withFields(shape: RequestShape, fields: readonly Field[]): RequestShape {
  const next = { method: shape.method, body: { ...shape.body }, query: { ...shape.query } }
  const others: Field[] = []
  for (const field of fields) {
    const { name, place, isRequired } = field
    const placeholder = PLACEHOLDERS.find(([pattern]) => pattern.test(plain(name)))?.[1]
    if (placeholder) next[place][name] ??= placeholder
    else if (isRequired && /^user(id)?$/.test(plain(name))) next[place][name] ??= 'user'
    else if (plain(name) === 'stream') next[place][name] ??= true
    else if ((field.type ?? 'string') === 'string') others.push(field)
  }
  const required = others.filter(({ name, isRequired }) => isRequired && !/id$|^model$|key$|token$/.test(plain(name)))
  const prompt =
    [...required, ...others].find(({ name }) => PROMPT.test(plain(name))) ??
    (required.length === 1 && !placesPrompt(next) ? required[0] : undefined)
  if (prompt) next[prompt.place][prompt.name] ??= '{{prompt}}'
  return next
}

/** Matches the "missing field" errors of Pydantic 2 and 1. The body may be truncated, so it is not parsed as JSON. */
const MISSING =
  /"missing",\s*"loc":\s*\[\s*"(body|query)",\s*"([^"]+)"\s*\]|"loc":\s*\[\s*"(body|query)",\s*"([^"]+)"\s*\],\s*"msg":\s*"field required"/gi
const MISSING_IN_WORDS =
  /\W*(\w+)\W* (?:field )?is (?:required|missing)|missing (?:required )?(?:field|parameter)\W*(\w+)/i

/** The request to retry with, if the error names what was missing. A rejected request ran nothing, so this is safe. */
export function shapeFromError(error: unknown, tried: RequestShape): RequestShape | undefined {
  if (!(error instanceof HttpError)) return undefined
  if (error.status === 405 && tried.method === 'POST' && /GET/.test(error.allow))
    return { method: 'GET', query: { q: '{{prompt}}', ...USUAL_FIELDS } }
  if (error.status !== 400 && error.status !== 422) return undefined
  const fields = [...(error.raw ?? '').matchAll(MISSING)].map(
    ([, place, name, oldPlace, oldName]) =>
      ({ place: place ?? oldPlace, name: name ?? oldName, isRequired: true }) as Field,
  )
  const [, before, after] = MISSING_IN_WORDS.exec(error.detail) ?? []
  const named = before ?? after
  if (named && PROMPT.test(plain(named)))
    fields.push({ name: named, place: tried.method === 'GET' ? 'query' : 'body', isRequired: true })
  const next = withFields(tried, fields)
  const isNew = fields.some(({ place, name }) => next[place]?.[name] !== tried[place]?.[name])
  return isNew && placesPrompt(next) && !fields.some(({ name }) => name === 'messages' && !tried.body)
    ? next
    : undefined
}

/** The entry for `[[backends]]` that sends this request. If the fields were guessed, it lists only the first. */
export function configurationFor(url: string, shape: RequestShape): string {
  const fields = shape === GUESSED ? { message: '{{prompt}}' } : { ...shape.body, ...shape.query }
  const toml = (value: unknown): string =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? `{ ${Object.entries(value)
          .map(([key, item]) => `${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)} = ${toml(item)}`)
          .join(', ')} }`
      : JSON.stringify(value)
  const lines = { name: 'mine', url, protocol: 'sse', method: shape.method, body: fields }
  return ['[[backends]]', ...Object.entries(lines).map(([key, value]) => `${key} = ${toml(value)}`)].join('\n')
}

function* textsIn(value: unknown, path: string[]): Generator<{ path: string; length: number }> {
  if (typeof value === 'string') yield { path: path.join('.'), length: value.length }
  if (typeof value !== 'object' || value === null || path.length > 8) return
  for (const [key, item] of Object.entries(value))
    if (!/^(type|event|kind|role|model|.*id)$/i.test(key)) yield* textsIn(item, [...path, key])
}

/** The path of a frame's longest string, which is most likely its text. */
export function suggestedPath(json: unknown): string {
  return [...textsIn(json, [])].sort((a, b) => b.length - a.length)[0]?.path || 'path.to.text'
}

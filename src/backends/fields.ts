import * as v from 'valibot'
import type { Usage } from '../transcript/events'
import { parseJson } from '../transcript/limits'
import { validate } from './validate'

/* Servers write a missing value as `null`, or leave it out. */
export const text = v.nullish(v.string(), '')
export const count = v.nullish(v.number())
export const flag = v.nullish(v.boolean(), false)
export const anything = v.optional(v.unknown())
export const list = <Item extends v.GenericSchema>(item: Item): v.GenericSchema<unknown, v.InferOutput<Item>[]> =>
  v.nullish(v.array(item), [])

export type Tagged<Schemas extends Record<string, v.GenericSchema>> = {
  [Type in keyof Schemas]: { type: Type } & v.InferOutput<Schemas[Type]>
}[keyof Schemas]

const Typed = v.object({ type: v.string() })

/** `frame` is absent for a type that has no schema here. Throws on a malformed frame. */
export function parseTagged<Schemas extends Record<string, v.GenericSchema>>(
  schemas: Schemas,
  data: string,
): { type: string; json: Record<string, unknown>; frame?: Tagged<Schemas> } {
  const json = parseJson(data) as Record<string, unknown>
  const { type } = typeof json?.type === 'string' ? (json as { type: string }) : validate(Typed, json)
  if (!Object.hasOwn(schemas, type)) return { type, json }
  const fields = validate(schemas[type] as v.GenericSchema<unknown, object>, json)
  // In Node 20, a spread that is followed by a new field gives each object a shape of its own, which slows every reader.
  return { type, json, frame: Object.assign(fields, { type }) as Tagged<Schemas> }
}

export function recordOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {}
}

export function recordsIn(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(recordOf) : []
}

/** The first of these values that is a non-empty string. */
export function stringIn(...values: unknown[]): string {
  return values.find((it): it is string => typeof it === 'string' && it !== '') ?? ''
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Formats a tool's value for display. */
export function printed(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '')
}

/** Reads token counts under any of their usual names. Undefined if there are none. */
export function usageIn(value: unknown): Usage | undefined {
  const fields = recordOf(value)
  const pick = (...names: string[]): number | undefined =>
    names.map((name) => fields[name]).find((it) => typeof it === 'number')
  const inputTokens = pick('inputTokens', 'promptTokens', 'input_tokens', 'prompt_tokens')
  const outputTokens = pick('outputTokens', 'completionTokens', 'output_tokens', 'completion_tokens')
  return (inputTokens ?? outputTokens) === undefined ? undefined : { inputTokens, outputTokens, cost: pick('cost') }
}

/** FastAPI's list of what is wrong with a request, as one line. */
function validationErrorsIn(detail: unknown): string | undefined {
  const issues = Array.isArray(detail) ? detail.map(recordOf) : []
  const lines = issues.flatMap(({ loc, msg }) =>
    Array.isArray(loc) && typeof msg === 'string' ? `${msg}: "${loc.slice(loc.length > 1 ? 1 : 0).join('.')}"` : [],
  )
  return lines.join('; ') || undefined
}

/** The message in an error body, under any of the usual field names. */
export function messageIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value
  if (Array.isArray(value)) return messageIn(value[0])
  const { error, message, detail, details, metadata } = recordOf(value)
  // OpenRouter's own message only says that its provider failed.
  const words = [
    recordOf(metadata).raw,
    message,
    error ? messageIn(error) : undefined,
    detail,
    details,
    validationErrorsIn(detail),
  ]
  return words.find((it): it is string => typeof it === 'string' && it !== '')
}

/** Gateways report a failure in a frame of their own, whatever protocol they carry. */
export function gatewayFailureIn(data: string): string | undefined {
  const { error, type } = recordOf(jsonIn(data))
  return error && type === undefined ? (messageIn(error) ?? data) : undefined
}

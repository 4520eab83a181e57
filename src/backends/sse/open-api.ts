import { placesPrompt } from '../extras'
import { recordOf, recordsIn, stringIn } from '../fields'
import type { Match } from '../protocol-module'
import { type Field, type RequestShape, withFields } from './request-shape'

/* Reads a route's request from an OpenAPI description: https://spec.openapis.org/oas/v3.1.0 */

type Json = Record<string, unknown>

/** Follows a reference, and takes the first alternative of an optional value. */
function resolve(description: Json, given: unknown, depth = 0): Json {
  const schema = recordOf(given)
  const path = stringIn(schema.$ref).split('/').slice(1)
  const target = path.length > 0 ? path.reduce<unknown>((value, key) => recordOf(value)[key], description) : undefined
  const next = target ?? recordsIn(schema.anyOf ?? schema.allOf).find(({ type }) => type !== 'null')
  return next && depth < 8 ? resolve(description, next, depth + 1) : schema
}

function fieldsOf(description: Json, operation: Json): Field[] {
  const typeOf = (schema: unknown): string | undefined => stringIn(resolve(description, schema).type) || undefined
  const content = recordOf(recordOf(operation.requestBody).content)
  const { properties, required } = resolve(description, recordOf(content['application/json']).schema)
  return [
    ...Object.entries(recordOf(properties)).map(([name, schema]): Field => {
      const isRequired = Array.isArray(required) && required.includes(name)
      return { name, place: 'body', type: typeOf(schema), isRequired }
    }),
    ...recordsIn(operation.parameters)
      .filter((it) => it.in === 'query')
      .map(
        (it): Field => ({
          name: stringIn(it.name),
          place: 'query',
          type: typeOf(it.schema),
          isRequired: it.required === true,
        }),
      ),
  ]
}

/** Undefined unless the description shows which field of this route takes the prompt. */
export function describedShape(description: Json, url: string): RequestShape | undefined {
  const paths = recordOf(description.paths)
  const { pathname } = new URL(url)
  const route = recordOf(paths[pathname] ?? paths[`${pathname}/`])
  return ['post', 'get']
    .map((method) => withFields({ method: method.toUpperCase() }, fieldsOf(description, recordOf(route[method]))))
    .find(placesPrompt)
}

/** A route that takes `messages` may belong to another protocol, so it is identified only by its response. */
export function findRoute(description: Json, url: string): Match | undefined {
  function isOwn(address: string): boolean {
    const shape = describedShape(description, address)
    return shape !== undefined && !shape.body?.messages
  }
  if (isOwn(url)) return { url, confidence: 'sure' }
  const { origin, pathname } = new URL(url)
  const paths = pathname === '/' ? Object.keys(recordOf(description.paths)) : []
  const chats = paths.filter((path) => /^\/[^{]*(chat|stream|ask|agent)[^{]*$/.test(path) && isOwn(origin + path))
  return chats.length === 1 ? { url: origin + chats[0]?.replace(/\/$/, ''), confidence: 'unlikely' } : undefined
}

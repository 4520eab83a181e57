import type { Context } from 'hono'
import { HTTPException } from 'hono/http-exception'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import * as v from 'valibot'

export function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message })
}

/** Reads a JSON body, and refuses a bad one in the words of Go's decoder, which clients match on. */
export async function readBody<Schema extends v.GenericSchema>(
  context: Context,
  schema: Schema,
  goType: string,
): Promise<v.InferOutput<Schema>> {
  const json = parse(await context.req.text())
  const kind = Array.isArray(json) ? 'array' : typeof json
  const result = v.safeParse(schema, json)
  if (result.success && kind === schema.type) return result.output
  const culprit = kind === schema.type ? 'a field' : kind
  return refuse(400, `invalid request body: json: cannot unmarshal ${culprit} into Go value of type ${goType}`)
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text || '{}')
  } catch {
    return refuse(400, 'invalid request body: unexpected EOF')
  }
}

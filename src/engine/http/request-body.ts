import type { Context } from 'hono'
import type { GenericSchema } from 'valibot'
import { causeOf } from '../../backends/backend'
import { validate } from '../../backends/validate'
import { LIMITS, MB, parseJson, TOO_LARGE } from '../../transcript/limits'
import { ApiError } from '../api/api-error'

/** Hono's own limit rebuilds the request, which fails under its Node server unless that may replace the globals. */
async function textOf(request: Request): Promise<string> {
  // HTTP holds a body to its declared length, and Hono's Node server reads such a body without making a stream.
  if (Number(request.headers.get('content-length') ?? Number.NaN) <= LIMITS.requestMB * MB) return request.text()
  const reader = request.body?.getReader()
  // Firefox gives a request made in the page no stream.
  if (!reader) return request.text()
  const decoder = new TextDecoder()
  let text = ''
  let bytes = 0
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    bytes += next.value.length
    if (bytes > LIMITS.requestMB * MB) {
      throw new ApiError(413, 'too_large', TOO_LARGE)
    }
    text += decoder.decode(next.value, { stream: true })
  }
  return text
}

export async function bodyOf<Output>(context: Context, schema: GenericSchema<unknown, Output>): Promise<Output> {
  const text = await textOf(context.req.raw)
  try {
    return validate(schema, parseJson(text))
  } catch (error) {
    throw new ApiError(400, 'bad_request', `The request's body is wrong: ${causeOf(error)}.`)
  }
}

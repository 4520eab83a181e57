import { type Context, Hono } from 'hono'
import { cors } from 'hono/cors'
import { HTTPException } from 'hono/http-exception'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import * as v from 'valibot'

export function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message })
}

/** An app that any origin may call. `errorBody` gives a refusal the protocol's usual shape. */
export function createApp(token: string | undefined, errorBody: (message: string, status: number) => object): Hono {
  const app = new Hono()
  app.use(cors())
  if (token) {
    app.use(async (c, next) => {
      if (c.req.header('authorization') !== `Bearer ${token}`) refuse(401, 'missing or invalid bearer token')
      await next()
    })
  }
  app.notFound((c) => c.json(errorBody('Not Found', 404), 404))
  app.onError((error, c) => {
    const status = error instanceof HTTPException ? error.status : 500
    return c.json(errorBody(error.message, status), status)
  })
  return app
}

export function onlyPost(context: Context): never {
  context.header('allow', 'POST')
  return refuse(405, 'Method Not Allowed')
}

export async function readBody<Schema extends v.GenericSchema>(
  context: Context,
  schema: Schema,
  status: 400 | 422,
): Promise<v.InferOutput<Schema>> {
  const json = await context.req.json<unknown>().catch(() => refuse(status, 'body: not valid JSON'))
  const result = v.safeParse(schema, json)
  if (result.success) return result.output
  return refuse(status, result.issues.map((issue) => `${v.getDotPath(issue) ?? 'body'}: ${issue.message}`).join('; '))
}

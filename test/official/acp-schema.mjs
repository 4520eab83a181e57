import { readFileSync, writeSync } from 'node:fs'
import { createRequire } from 'node:module'
import { z } from 'zod'

const path = createRequire(import.meta.url).resolve('@agentclientprotocol/sdk/schema/v1/schema.json')
// Zod cannot express `not`, which the schema uses to keep a union's catch-all apart from its other members.
const { $defs } = JSON.parse(readFileSync(path, 'utf8'), (key, value) => (key === 'not' ? undefined : value))

export function refuse(why) {
  writeSync(2, `The client broke the protocol: ${why}\n`)
  process.exit(70)
}

function check({ method, params, result, error }) {
  if (error) refuse(`it answered with the error ${error.message}`)
  const name = method
    ? Object.keys($defs).find((key) => $defs[key]['x-method'] === method && !key.endsWith('Response'))
    : `${result.action ? 'CreateElicitation' : 'RequestPermission'}Response`
  if (!name) refuse(`there is no method ${method}`)
  const parsed = z.fromJSONSchema({ $defs, $ref: `#/$defs/${name}` }).safeParse(method ? params : result)
  if (!parsed.success) refuse(`${name}: ${parsed.error.message}`)
}

/** The SDK puts defaults in place of many malformed fields, so each message first meets the published schema. */
export function strictly({ readable, writable }) {
  const checked = new TransformStream({
    transform(message, next) {
      check(message)
      next.enqueue(message)
    },
  })
  return { readable: readable.pipeThrough(checked), writable }
}

import * as v from 'valibot'

/** Throws an error that names the first field that does not fit. */
export function validate<Output>(schema: v.GenericSchema<unknown, Output>, input: unknown): Output {
  const result = v.safeParse(schema, input, { abortEarly: true })
  if (result.success) return result.output
  const [issue] = result.issues
  const path = v.getDotPath(issue)
  if (path && issue.received === 'undefined') throw new Error(`"${path}" is missing`)
  throw new Error(`${path ? `"${path}"` : 'the value'} should be ${issue.expected}, not ${issue.received.slice(0, 40)}`)
}

import { recordOf } from '../../backends/fields'
import type { Ask } from '../../transcript/events'
import { fieldSchema } from '../../transcript/field-schema'
import { isSecret } from '../../transcript/secret-field'

/** What was typed into a form's masked fields. A tool repeats it in its result, and it must not reach the log. */
export function typedSecrets(ask: Ask, content: Record<string, unknown> = {}): string[] {
  if (ask.kind !== 'form') return []
  const { properties } = recordOf(ask.schema)
  return Object.entries(content).flatMap(([key, value]) =>
    typeof value === 'string' &&
    isSecret(key, fieldSchema(properties ? recordOf(properties)[key] : ask.schema, ask.schema))
      ? [value]
      : [],
  )
}

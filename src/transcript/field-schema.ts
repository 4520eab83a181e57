type Schema = Record<string, unknown>

/** A schema can refer to itself. */
const MOST_DEPTH = 8

const schemaOf = (value: unknown): Schema => (typeof value === 'object' && value !== null ? (value as Schema) : {})

/** The definition's title is the name of a class, which several fields may share, so it is left out. */
function definitionOf({ $ref }: Schema, form: unknown): Schema | undefined {
  const [, group, name] = /^#\/(\$defs|definitions)\/([^/]+)$/.exec(String($ref)) ?? []
  if (!group || !name) return undefined
  const { title: _, ...definition } = schemaOf(schemaOf(schemaOf(form)[group])[name])
  return definition
}

/**
 * One field's schema, with its type, options and format at the top. Pydantic and Zod put these behind a `$ref`, or in an
 * `anyOf` beside `null` if the field is optional.
 */
export function fieldSchema(given: unknown, form: unknown, depth = 0): Schema {
  const schema = schemaOf(given)
  if (depth > MOST_DEPTH) return schema
  const inner = (value: unknown): Schema => fieldSchema(value, form, depth + 1)
  const without = (keyword: string): Schema =>
    Object.fromEntries(Object.entries(schema).filter(([key]) => key !== keyword))
  const definition = definitionOf(schema, form)
  if (definition) return inner({ ...definition, ...without('$ref') })
  for (const keyword of ['anyOf', 'oneOf', 'allOf']) {
    const listed = schema[keyword]
    const [only, ...others] = Array.isArray(listed) ? listed.map(schemaOf).filter(({ type }) => type !== 'null') : []
    if (!only) continue
    if (others.length > 0 || 'const' in only) return { ...schema, [keyword]: [only, ...others] }
    return { ...inner(only), ...without(keyword) }
  }
  return schema.type === 'array' && schema.items && !Array.isArray(schema.items)
    ? { ...schema, items: inner(schema.items) }
    : schema
}

import fc from 'fast-check'

const place = fc.noBias(fc.nat(1_000_000))
const odd = fc.oneof(
  fc.constantFrom(null, '', '__proto__', 'constructor', '\ud800', -1, 0, 0.5, 1e308, [], {}, true),
  fc.jsonValue({ maxDepth: 2 }),
)

const KINDS = ['drop', 'repeat', 'move', 'shuffle', 'replace', 'borrow', 'borrow', 'borrow', 'remove']
export const edits = fc.array(fc.record({ kind: fc.constantFrom(...KINDS), a: place, b: place, value: odd }), {
  minLength: 1,
  maxLength: 12,
})

export const byteEdits = fc.array(
  fc.record({ at: place, length: fc.nat(40), bytes: fc.uint8Array({ maxLength: 4 }) }),
  {
    maxLength: 3,
  },
)

const slotsOf = (parent) =>
  Object.entries(parent).flatMap(([key, value]) => [
    { parent, key },
    ...(value && typeof value === 'object' ? slotsOf(value) : []),
  ])

const isId = (key) => /id$/i.test(key)

function editField(list, { kind, a, b, value }) {
  const slots = slotsOf(list)
  const ids = slots.filter(({ key }) => isId(key))
  // A borrowed value still passes the schema, and a borrowed id makes cycles and clashes.
  const targets = kind === 'borrow' && a % 2 && ids.length > 0 ? ids : slots
  const { parent, key } = targets[(a >> 1) % targets.length]
  const alike = slots.filter((slot) => slot.key === key || (isId(key) && isId(slot.key)))
  const source = alike[b % alike.length]
  if (kind === 'remove' && parent !== list) delete parent[key]
  else parent[key] = structuredClone(kind === 'borrow' ? source.parent[source.key] : value)
}

/** A copy of a list of JSON values, with items reordered and fields changed. */
export function mutate(original, changes) {
  const list = structuredClone(original)
  for (const edit of changes) {
    if (list.length === 0) break
    const [from, to] = [edit.a % list.length, edit.b % list.length]
    if (edit.kind === 'drop') list.splice(from, 1)
    else if (edit.kind === 'repeat') list.splice(to, 0, structuredClone(list[from]))
    else if (edit.kind === 'move') list.splice(to, 0, ...list.splice(from, 1))
    else if (edit.kind === 'shuffle') {
      const part = list.splice(from, to)
      const order = fc.shuffledSubarray(part, { minLength: part.length })
      list.splice(from, 0, ...fc.sample(order, { seed: edit.a, numRuns: 1 })[0])
    } else editField(list, edit)
  }
  return list
}

export function damage(text, changes) {
  return changes.reduce((whole, { at, length, bytes }) => {
    const start = at % (whole.length + 1)
    return Buffer.concat([whole.subarray(0, start), bytes, whole.subarray(start + length)])
  }, Buffer.from(text))
}

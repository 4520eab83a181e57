const CHUNK = 64

/**
 * An immutable list in chunks. A change copies one chunk and the short row of chunks, not every item, and the other
 * chunks keep their identity, so React can skip them whole.
 */
export type List<Item> = { readonly chunks: readonly (readonly Item[])[]; readonly size: number }

export const EMPTY_LIST: List<never> = { chunks: [], size: 0 }

export function itemAt<Item>(list: List<Item>, index: number): Item | undefined {
  return list.chunks[Math.floor(index / CHUNK)]?.[index % CHUNK]
}

export function lastItem<Item>(list: List<Item>): Item | undefined {
  return list.chunks.at(-1)?.at(-1)
}

/** Replaces the item at `index`, or appends when `index` is the list's size. */
export function withItem<Item>(list: List<Item>, index: number, item: Item): List<Item> {
  const row = Math.floor(index / CHUNK)
  const chunk = list.chunks[row]?.slice() ?? []
  chunk[index % CHUNK] = item
  const chunks = list.chunks.slice()
  chunks[row] = chunk
  return { chunks, size: Math.max(list.size, index + 1) }
}

/** A list whose first items have not been loaded. Until one is added it has no last item. */
export function startingAt(index: number): List<never> {
  return { chunks: [], size: index }
}

export function* newestFirst<Item>(list: List<Item>): Generator<Item> {
  for (let index = list.size - 1, item = lastItem(list); item !== undefined; item = itemAt(list, --index)) yield item
}

export function toArray<Item>(list: List<Item>): Item[] {
  return list.chunks.flat()
}

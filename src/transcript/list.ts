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

export function listOf<Item>(items: readonly Item[]): List<Item> {
  const rows = Math.ceil(items.length / CHUNK)
  return {
    chunks: Array.from({ length: rows }, (_, row) => items.slice(row * CHUNK, (row + 1) * CHUNK)),
    size: items.length,
  }
}

export function findItem<Item>(list: List<Item>, test: (item: Item) => unknown): Item | undefined {
  for (const chunk of list.chunks) for (const item of chunk) if (test(item)) return item
  return undefined
}

export function findLastItem<Item>(list: List<Item>, test: (item: Item) => unknown): Item | undefined {
  for (const item of newestFirst(list)) if (test(item)) return item
  return undefined
}

export const CHUNK = 16
export const PAGE = 16

/** An immutable list in pages of chunks. A change at its end keeps every other page and chunk identical. */
export type Sequence<T> = readonly (readonly (readonly T[])[])[]

export function push<T>(sequence: Sequence<T>, item: T): Sequence<T> {
  const page = sequence.at(-1)
  const chunk = page?.at(-1)
  if (page && chunk && chunk.length < CHUNK) return sequence.with(-1, page.with(-1, [...chunk, item]))
  if (page && page.length < PAGE) return sequence.with(-1, [...page, [item]])
  return [...sequence, [[item]]]
}

export function pushAll<T>(sequence: Sequence<T>, items: T[]): Sequence<T> {
  return items.reduce(push, sequence)
}

export function updateLast<T>(sequence: Sequence<T>, update: (item: T) => T): Sequence<T> {
  const page = sequence.at(-1)
  const chunk = page?.at(-1)
  const item = chunk?.at(-1)
  if (!page || !chunk || item === undefined) return sequence
  const updated = update(item)
  return updated === item ? sequence : sequence.with(-1, page.with(-1, chunk.with(-1, updated)))
}

export function itemAt<T>(sequence: Sequence<T>, index: number): T | undefined {
  const chunk = Math.floor(index / CHUNK)
  return sequence[Math.floor(chunk / PAGE)]?.[chunk % PAGE]?.[index % CHUNK]
}

export function lengthOf(sequence: Sequence<unknown>): number {
  const page = sequence.at(-1)
  return page ? ((sequence.length - 1) * PAGE + page.length - 1) * CHUNK + (page.at(-1)?.length ?? 0) : 0
}

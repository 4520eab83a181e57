import { EMPTY_LIST, itemAt, type List, withItem } from './list'

/**
 * An immutable map that keeps its insertion order. Unlike a copy of a `Map`, a change does not cost more as it grows.
 * All versions of a table share one index of keys, which only grows, and each version ignores the keys past its size.
 */
export class Table<Value> {
  readonly #positions: Map<string, number>
  readonly #entries: List<readonly [string, Value]>

  private constructor(positions: Map<string, number>, entries: List<readonly [string, Value]>) {
    this.#positions = positions
    this.#entries = entries
  }

  static from<Value>(entries: Iterable<readonly [string, Value]> = []): Table<Value> {
    let table = new Table<Value>(new Map(), EMPTY_LIST)
    for (const [key, value] of entries) table = table.with(key, value)
    return table
  }

  get size(): number {
    return this.#entries.size
  }

  has(key: string): boolean {
    return (this.#positions.get(key) ?? this.size) < this.size
  }

  get(key: string): Value | undefined {
    return itemAt(this.#entries, this.#positions.get(key) ?? this.size)?.[1]
  }

  with(key: string, value: Value): Table<Value> {
    if (!this.#positions.has(key) && this.#positions.size === this.size) this.#positions.set(key, this.size)
    const position = this.#positions.get(key)
    // A later version has put another key in the next position, so this branch needs an index of its own.
    if (position === undefined || position > this.size) return Table.from([...this, [key, value]])
    return new Table(this.#positions, withItem(this.#entries, position, [key, value]))
  }

  *values(): Generator<Value> {
    for (const [, value] of this) yield value
  }

  *[Symbol.iterator](): Generator<readonly [string, Value]> {
    for (const chunk of this.#entries.chunks) yield* chunk
  }
}

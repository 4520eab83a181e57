/** The estimated height of an exchange that has never been drawn. */
const GUESSED_PX = 320
const MARGIN_PX = 1200
/** A conversation of up to this many exchanges is mounted whole, so that the browser's find sees all of it. */
const FEW = 12

/** The measured heights, as a sparse array by exchange index. */
export type Heights = (number | undefined)[]

export function heightOf(heights: Heights, from: number, to: number): number {
  let sum = 0
  for (let index = from; index < to; index++) sum += heights[index] ?? GUESSED_PX
  return sum
}

export function indexAt(heights: Heights, size: number, y: number): number {
  let index = 0
  for (let bottom = 0; index < size - 1; index++) {
    bottom += heights[index] ?? GUESSED_PX
    if (bottom > y) break
  }
  return index
}

export function between(from: number, to: number): number[] {
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, at) => Math.min(from, to) + at)
}

/** The exchanges near the view, and one more on each side, so that Tab or a screen reader can always step into the next. */
export function windowOf(heights: Heights, size: number, top: number, height: number, held: number[]): number[] {
  const first = size > FEW ? indexAt(heights, size, top - MARGIN_PX) - 1 : 0
  const last = size > FEW ? indexAt(heights, size, top + height + MARGIN_PX) + 1 : size
  return [...new Set([...between(first, last), ...held, size - 1])]
    .filter((index) => index >= 0 && index < size)
    .sort((a, b) => a - b)
}

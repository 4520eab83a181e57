import { closest, distance } from 'fastest-levenshtein'

/** The known name that `name` is most likely a slip for. */
export function meantBy(name: string, known: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[_-]/g, '')
  const nearest = closest(plain(name), known.map(plain))
  return distance(plain(name), nearest) <= Math.min(2, name.length / 2)
    ? known.find((it) => plain(it) === nearest)
    : undefined
}

import { foldText } from '../../../transcript/fold-text'

const WORD = /[\p{L}\p{N}\p{M}]+/gu
const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+)/u
/** Anything longer is a hash or an encoding, and is found by its start. */
const LONGEST = 40

/** Scripts without spaces are cut into overlapping pairs. An indexed run also gives its last character alone. */
export function wordsOf(text: string, indexing = false): string[] {
  // A file name from macOS, or a text copied from a PDF, spells an accented letter as two characters.
  const folded = foldText(text.normalize())
  const words = (folded.match(WORD) ?? []) as string[]
  if (!UNSPACED.test(folded)) return words.map((word) => word.slice(0, LONGEST))
  return words.flatMap((word) =>
    word.split(UNSPACED).flatMap((run, at) => {
      if (at % 2 === 0) return run ? [run.slice(0, LONGEST)] : []
      const letters = Array.from(run)
      const pairs = letters.map((letter, index) => letter + (letters[index + 1] ?? ''))
      return indexing || pairs.length === 1 ? pairs : pairs.slice(0, -1)
    }),
  )
}

export function isUnspaced(word: string): boolean {
  return UNSPACED.test(word)
}

/** One or two letters begin too many words to be of use. */
export function matchesStarts(word: string): boolean {
  return word.length > 2 || isUnspaced(word)
}

/** The literal pieces between a pattern's stars. A pattern with no star has one piece. */
export type Wildcard = readonly string[]

/** A star matches any text, and a backslash makes the next character literal. */
export function parseWildcard(pattern: string): Wildcard {
  const pieces = ['']
  for (const [token] of pattern.matchAll(/\\.|./gs)) {
    if (token === '*') pieces.push('')
    else pieces.push(pieces.pop() + token.slice(-1))
  }
  return pieces
}

export function escapeWildcards(text: string): string {
  return text.replace(/[\\*{]/g, '\\$&')
}

/** It takes linear time, where a regular expression with several stars could take minutes on a long command. */
export function matchesWildcard(pieces: Wildcard, text: string): boolean {
  const [first = '', ...middle] = pieces
  const last = middle.pop()
  if (last === undefined) return text === first
  if (!text.startsWith(first)) return false
  let at = first.length
  for (const piece of middle) {
    at = text.indexOf(piece, at)
    if (at < 0) return false
    at += piece.length
  }
  return text.length - last.length >= at && text.endsWith(last)
}

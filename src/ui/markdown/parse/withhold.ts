import { lastLineStart, type Settled } from './settle'

const MARGIN = /^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*/
const UNDECIDED = [
  /^[-+*_=#`~|:>\s]*$/,
  /^\d{1,9}[.)]?$/,
  /^\[(?:[ xX](?:\]\s*)?)?$/,
  /^(?:`{3,}[^`]*$|~{3})/,
  /^\[[^\]]+\](?::\s*\S*(?:\s+(?:["'(].*)?)?)?$/,
]

/** Drops the end of the unsettled text while it could still become either of two kinds of block. */
export function withhold(unsettled: string, within: Settled['within']): string {
  const start = lastLineStart(unsettled)
  const lines = unsettled.slice(0, start)
  const line = unsettled.slice(start)
  if (within === 'fence' && start === 0) return /^[\s>]*(?:`*|~*)\s*$/.test(line) ? '' : line
  const content = line.replace(MARGIN, '')
  const undecided = UNDECIDED.some((pattern) => pattern.test(content)) || (within !== 'table' && content[0] === '|')
  if (!undecided) return unsettled
  // A whole line stays unsettled while it waits for a delimiter row.
  return lines.replace(MARGIN, '')[0] === '|' ? '' : lines
}

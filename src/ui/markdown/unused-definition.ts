const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ')

/**
 * CommonMark hides a link definition. One that no link in `text` uses is shown, since it is often a list of sources.
 * Code is left out of the search, because `argv[1]` is no link.
 */
export function isUnusedDefinition(source: string, text: string): boolean {
  const label = plain(source.slice(0, source.indexOf(']:') + 1))
  const prose = label.includes('`') ? text : text.replace(/(?<!`)(`+)[^`]+\1/g, '')
  const [, ...afterEach] = plain(prose).split(label)
  return afterEach.every((after) => after.startsWith(':'))
}

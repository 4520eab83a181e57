import { diffArrays } from 'diff'

const CONTEXT_LINES = 3
/** After this long, the search for the shortest diff gives up, and the whole file is shown as replaced. */
const TIMEOUT_MS = 1000

/** `line` counts from 1: in the old file for a removed line, and otherwise in the new one. */
export type Row = { sign: '+' | '-' | ' '; text: string; line: number; oldLine?: number }
/** Rows that are shown, or unchanged ones that are folded away. */
export type Stretch = { rows: Row[]; isFolded: boolean }

/** Each line keeps its ending, so that a change of ending alone is a change. */
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

export function stretchesOf(before: string, after: string): Stretch[] {
  const [old, now] = [linesOf(before), linesOf(after)]
  const changes = diffArrays(old, now, { timeout: TIMEOUT_MS }) ?? [
    { value: old, removed: true, added: false },
    { value: now, removed: false, added: true },
  ]
  let [oldLine, newLine] = [0, 0]
  return changes.flatMap(({ value, added, removed }, index): Stretch[] => {
    const rows = value.map((whole): Row => {
      const text = whole.replace(/\r?\n$/, '')
      if (added) return { sign: '+', text, line: ++newLine }
      oldLine++
      return removed ? { sign: '-', text, line: oldLine, oldLine } : { sign: ' ', text, line: ++newLine, oldLine }
    })
    const from = index === 0 ? 0 : CONTEXT_LINES
    const to = rows.length - (index === changes.length - 1 ? 0 : CONTEXT_LINES)
    if (added || removed || to - from < CONTEXT_LINES) return [{ rows, isFolded: false }]
    return [rows.slice(0, from), rows.slice(from, to), rows.slice(to)].map((part, at) => ({
      rows: part,
      isFolded: at === 1,
    }))
  })
}

/** The changes that the rows cannot show. */
export function invisibleChange(before: string, after: string): string | undefined {
  if (!before || !after) return undefined
  const endings = (text: string): string => (!text.includes('\r\n') ? 'LF' : /(?<!\r)\n/.test(text) ? 'mixed' : 'CRLF')
  if (endings(before) !== endings(after)) return `The line endings went from ${endings(before)} to ${endings(after)}.`
  if (before.endsWith('\n') === after.endsWith('\n')) return undefined
  return `The newline at the end of the file was ${after.endsWith('\n') ? 'added' : 'removed'}.`
}

import { diffArrays } from 'diff'
import { isRecord } from './arguments'

export type DiffLine = { sign: '+' | '-' | ' '; text: string }

/** Past this many changed lines, finding the shortest diff takes too long, and all is shown as replaced. */
const MAX_EDIT_LENGTH = 500

const linesOf = (text: string): string[] => (text === '' ? [] : text.split('\n'))

function compare(before: string[], after: string[]): DiffLine[] {
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ]
  return changes.flatMap(({ value, added, removed }) =>
    value.map((text): DiffLine => ({ sign: added ? '+' : removed ? '-' : ' ', text })),
  )
}

/** A final newline ends the last line, and is a line of its own only where it is what changed. */
export function diffTexts(before: string, after: string): DiffLine[] {
  const ended = [before, after].every((text) => text === '' || text.endsWith('\n'))
  const lines = (text: string): string[] => linesOf(text).slice(0, ended ? -1 : undefined)
  return compare(lines(before), lines(after))
}

function isEdit(edit: unknown): edit is { oldText: string; newText: string } {
  return (
    isRecord(edit) &&
    typeof edit.oldText === 'string' &&
    typeof edit.newText === 'string' &&
    Object.keys(edit).length === 2
  )
}

/** One hunk for each edit. Undefined unless the diff shows the whole value, which a model may send as a JSON string. */
export function diffOf(edits: unknown): DiffLine[][] | undefined {
  let list = edits
  try {
    if (typeof edits === 'string') list = JSON.parse(edits)
  } catch {
    return undefined
  }
  if (!Array.isArray(list) || list.length === 0 || !list.every(isEdit)) return undefined
  return list.map(({ oldText, newText }) => diffTexts(oldText, newText))
}

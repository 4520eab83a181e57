import type { StateBlock, StateInline } from 'markdown-it'
import { builtInRule, lineAt } from './built-in-rule'

const reference = builtInRule('reference')

const NOTE = /^\[\^([^\s\]]{1,64})\]:/
const MARK = /\[\^([^\s\]]{1,64})\]/y

/** Notes are listed with the link definitions, whose labels are in upper case and so cannot collide with these. */
export const noteKeyOf = (label: string): string => `note ${label.toLowerCase()}`

function noteAt(state: StateBlock, line: number): string | undefined {
  return (state.sCount[line] ?? 0) - state.blkIndent < 4 ? NOTE.exec(lineAt(state, line))?.[1] : undefined
}

/** A note ends the paragraph before it, and is then read as a paragraph of its own. So it is drawn where it was written. */
export function startsNote(state: StateBlock, line: number, _end: number, silent: boolean): boolean {
  const label = noteAt(state, line)
  if (label && !silent) (state.env.references ??= {})[noteKeyOf(label)] = { href: '', title: '' }
  return silent && label !== undefined
}

/** CommonMark would read a note of one word as a link definition, and hide it. */
export function referenceUnlessNote(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  return noteAt(state, start) === undefined && reference(state, start, end, silent)
}

/** A mark with no note stays text, since `[^a-z]` is also a regular expression. */
export function noteMark(state: StateInline, silent: boolean): boolean {
  if (state.src[state.pos] !== '[') return false
  MARK.lastIndex = state.pos
  const [source, label] = MARK.exec(state.src) ?? []
  if (!source || !label || MARK.lastIndex > state.posMax || !state.env.references?.[noteKeyOf(label)]) return false
  const opensNote = state.pos === 0 && state.src[source.length] === ':'
  if (!silent) state.push(opensNote ? 'note_label' : 'note_mark', 'sup', 0).content = label
  state.pos += source.length + Number(opensNote)
  return true
}

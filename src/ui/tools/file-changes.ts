import type { CallKind } from '../../transcript/events'
import type { Arguments } from './arguments'
import { PATH } from './describe-tool'
import { type DiffLine, diffOf, diffTexts } from './diff'

/** A `written` file was given whole, so what it replaced is not known. */
export type FileChange = { path: string; how: 'edited' | 'written' | 'deleted'; hunks: DiffLine[][] }

const PAIRS = [
  ['old_string', 'new_string'],
  ['oldText', 'newText'],
] as const

function hunksIn(args: Arguments): Omit<FileChange, 'path'> & { uses: readonly string[] } {
  const edits = diffOf(args.edits)
  if (edits) return { how: 'edited', hunks: edits, uses: ['edits'] }
  for (const uses of PAIRS) {
    const [before, after] = uses.map((key) => args[key])
    if (typeof before === 'string' && typeof after === 'string')
      return { how: 'edited', hunks: [diffTexts(before, after)], uses }
  }
  if (typeof args.content === 'string')
    return { how: 'written', hunks: [diffTexts('', args.content)], uses: ['content'] }
  return { how: 'edited', hunks: [], uses: [] }
}

/** What a call's arguments do to each file, and which arguments say so. */
export function changesIn(args: Arguments, kind?: CallKind): { changes: FileChange[]; uses: string[] } {
  const { uses, hunks, how } = hunksIn(args)
  const key = Array.isArray(args.paths) ? 'paths' : (PATH.find((name) => args[name]) ?? '')
  const paths = [args[key]].flat().filter((path) => typeof path === 'string')
  const changes = paths.map((path, index) => ({
    path,
    how: kind === 'delete' ? ('deleted' as const) : how,
    hunks: paths.length > 1 && paths.length === hunks.length ? hunks.slice(index, index + 1) : hunks,
  }))
  return { changes, uses: [key, ...uses] }
}

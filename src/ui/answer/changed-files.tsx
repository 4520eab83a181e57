import { ChevronDown, ChevronRight } from 'lucide-react'
import { memo, type ReactElement, useContext, useMemo } from 'react'
import { type List, toArray } from '../../transcript/list'
import type { Call } from '../../transcript/model'
import { formatCount } from '../format'
import { FileName, LineTotals } from '../project/file-label'
import { FolderContext } from '../project/folder-context'
import { parseArguments } from '../tools/arguments'
import { DiffView } from '../tools/diff-view'
import { changesIn, type FileChange } from '../tools/file-changes'
import { useFold } from '../use-fold'

const LISTED_UNASKED = 6

/** Writing a file whole supersedes the edits before it. */
function byFile(calls: List<Call>, folder?: string): FileChange[] {
  const files = new Map<string, FileChange>()
  for (const { args, kind } of toArray(calls)) {
    for (const change of changesIn(parseArguments(args, folder) ?? {}, kind).changes) {
      const path = change.path.replace(/^\.\//, '')
      const known = files.get(path)
      const adds = known && known.how !== 'deleted' && change.how === 'edited'
      files.set(path, adds ? { ...known, hunks: [...known.hunks, ...change.hunks] } : { ...change, path })
    }
  }
  return [...files.values()]
}

function FileRow({ foldKey, change: { path, how, hunks } }: { foldKey: string; change: FileChange }): ReactElement {
  const [open = false, setOpen] = useFold(`${foldKey}:file:${path}`)
  const [added = 0, removed = 0] = ['+', '-'].map((sign) => hunks.flat().filter((line) => line.sign === sign).length)
  const hasDiff = added + removed > 0
  const Chevron = open ? ChevronDown : ChevronRight
  return (
    <li className="divide-y divide-line">
      <button
        type="button"
        title={path}
        disabled={!hasDiff}
        aria-expanded={hasDiff ? open : undefined}
        onClick={() => setOpen(!open)}
        className="step-row min-h-8 rounded-none px-3 -outline-offset-2 enabled:hover:bg-shade pointer-coarse:min-h-10"
      >
        <Chevron className={hasDiff ? '' : 'invisible'} />
        <FileName path={path} />{' '}
        <span className="ms-auto flex shrink-0 gap-1.5 tabular-nums">
          {how !== 'edited' && <span>{how} </span>}
          <LineTotals added={added} removed={removed} />
        </span>
      </button>
      {open && <DiffView path={path} hunks={hunks} />}
    </li>
  )
}

export const ChangedFiles = memo(function ChangedFiles({ foldKey, calls }: { foldKey: string; calls: List<Call> }) {
  const folder = useContext(FolderContext)
  const files = useMemo(() => byFile(calls, folder), [calls, folder])
  const [all = false, setAll] = useFold(`${foldKey}:files`)
  if (files.length === 0) return null
  return (
    <div role="group" aria-label="Files edited by tools" className="panel text-small text-soft">
      <p className="flex min-h-8 items-center justify-between border-b border-line px-3 text-xs">
        {formatCount(files.length, 'file')} edited by tools
        {files.length > LISTED_UNASKED && (
          <button type="button" aria-expanded={all} onClick={() => setAll(!all)} className="text-button">
            {all ? 'Show fewer' : 'Show all'}
          </button>
        )}
      </p>
      <ul className="divide-y divide-line">
        {files.slice(0, all ? undefined : LISTED_UNASKED).map((change) => (
          <FileRow key={change.path} foldKey={foldKey} change={change} />
        ))}
      </ul>
    </div>
  )
})

import { ChevronDown, ChevronRight } from 'lucide-react'
import { memo, type ReactElement, useMemo } from 'react'
import { type List, toArray } from '../../transcript/list'
import type { Call } from '../../transcript/model'
import { formatCount } from '../format'
import { parseArguments } from '../tools/arguments'
import { DiffView } from '../tools/diff-view'
import { escapeControlChars } from '../tools/escape-control-chars'
import { changesIn, type FileChange } from '../tools/file-changes'
import { useFold } from '../use-fold'

const LISTED_UNASKED = 6

/** Writing a file whole supersedes the edits before it. */
function byFile(calls: List<Call>): FileChange[] {
  const files = new Map<string, FileChange>()
  for (const { args, kind } of toArray(calls)) {
    for (const change of changesIn(parseArguments(args) ?? {}, kind).changes) {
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
  const [, folder, name] = /^(.*[\\/])?(.*)$/s.exec(escapeControlChars(path)) ?? []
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
        <code dir="ltr" className="flex min-w-0 text-code">
          <span className="truncate">{folder}</span>
          <span className="max-w-full shrink-0 truncate text-ink">{name}</span>
        </code>{' '}
        <span className="ms-auto flex shrink-0 gap-1.5 tabular-nums">
          {how !== 'edited' && <span>{how} </span>}
          {added > 0 && <span className="text-accent">+{added} </span>}
          {removed > 0 && <span className="text-bad">−{removed}</span>}
        </span>
      </button>
      {open && <DiffView path={path} hunks={hunks} />}
    </li>
  )
}

export const ChangedFiles = memo(function ChangedFiles({ foldKey, calls }: { foldKey: string; calls: List<Call> }) {
  const files = useMemo(() => byFile(calls), [calls])
  const [all = false, setAll] = useFold(`${foldKey}:files`)
  if (files.length === 0) return null
  return (
    <div role="group" aria-label="Changed files" className="panel text-small text-soft">
      <p className="flex min-h-8 items-center justify-between border-b border-line px-3 text-xs">
        Changed {formatCount(files.length, 'file')}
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

import type { ReactElement } from 'react'
import type { ChangedFile } from '../../engine/api/project-contract'
import { escapeControlChars } from '../tools/escape-control-chars'

/** Where room is short, the folders give way before the name does. */
export function FileName({ path }: { path: string }): ReactElement {
  const [, folder, name] = /^(.*[\\/])?(.*)$/s.exec(escapeControlChars(path)) ?? []
  return (
    <code dir="ltr" className="flex min-w-0 text-code text-soft">
      <span className="truncate">{folder}</span>
      <span className="max-w-full shrink-0 truncate text-ink">{name}</span>
    </code>
  )
}

export function LineTotals({ added, removed }: { added: number; removed: number }): ReactElement {
  return (
    <>
      {added > 0 && <span className="text-accent">+{added} </span>}
      {removed > 0 && <span className="text-bad">−{removed}</span>}
    </>
  )
}

function stateOf({ how, isReverted, isBinary, unsaved }: ChangedFile): string {
  if (isReverted) return 'reverted'
  if (unsaved)
    return {
      'ignored-before': 'no longer ignored',
      'ignored-after': 'now ignored',
      'too-large': 'large',
      'moved-in': 'moved here',
    }[unsaved]
  return [how !== 'modified' && how, isBinary && 'binary'].filter(Boolean).join(', ')
}

/** A changed file as one row of a list. */
export function FileLabel({ file }: { file: ChangedFile }): ReactElement {
  return (
    <>
      <FileName path={file.path} />{' '}
      <span className="ms-auto flex shrink-0 gap-1.5 text-small text-soft tabular-nums">
        <span>{stateOf(file)} </span>
        {!file.isReverted && <LineTotals added={file.added} removed={file.removed} />}
      </span>
    </>
  )
}

import type { ReactElement, ReactNode } from 'react'
import { useFileTexts } from '../../chat/project'
import type { ChangedFile } from '../../engine/api/project-contract'
import { Notice } from '../notice'
import { escapeControlChars } from '../tools/escape-control-chars'
import type { Comments } from './comments'
import { FileDiff } from './file-diff'

export const UNSAVED = {
  'ignored-before': 'Git ignored this file before, so it may have existed, and Upshot has no earlier version.',
  'ignored-after': 'Git now ignores this file, so Upshot has not read it since.',
  'too-large': 'This file is too large for a snapshot.',
  'moved-in': 'This file was moved here, and Upshot does not know from where. It may be the only copy.',
}

const Remark = ({ children }: { children: ReactNode }): ReactElement => <p className="p-4 text-soft">{children}</p>

/** `version` changes when the texts may have. */
type Props = { id: string; exchange?: number; version: unknown; file: ChangedFile; comments: Comments }

function Texts({ id, exchange, version, file, comments }: Props): ReactNode {
  const { data, error } = useFileTexts(id, exchange, file.path, version)
  if (error)
    return (
      <div className="p-4">
        <Notice alert level="error" text={error.message} />
      </div>
    )
  if (!data) return null
  if ('isTooLarge' in data) return <Remark>This file is too large to show.</Remark>
  if (data.before !== data.after) return <FileDiff path={file.path} {...data} comments={comments} />
  if (file.added + file.removed > 0) return <Remark>Only a masked secret changed, or bytes that are not UTF-8.</Remark>
  return <Remark>{data.after ? 'Its content has not changed.' : 'This file is empty.'}</Remark>
}

/** One changed file. `children` are its buttons. */
export function FileView({ children, ...props }: Props & { children: ReactNode }): ReactElement {
  const { path, from, how, unsaved, isBinary, isExecutable, isReverted } = props.file
  const facts = [
    isReverted && 'Reverted',
    unsaved === 'moved-in' && 'Moved here, so a revert leaves it',
    from !== undefined && `Renamed from ${escapeControlChars(from)}`,
    isExecutable !== undefined && (isExecutable ? 'Now executable' : 'No longer executable'),
  ].filter(Boolean)
  return (
    <section aria-label={path} className="flex min-h-0 min-w-0 grow flex-col bg-card">
      <div className="flex min-h-11 shrink-0 items-center gap-3 border-b border-line px-4 py-1.5">
        <h3 className="min-w-0 grow wrap-anywhere">
          <code className="me-2 text-code font-medium">{escapeControlChars(path)}</code>{' '}
          <span className="text-xs text-soft">{facts.join(' · ')}</span>
        </h3>
        {children}
      </div>
      <div className="min-h-0 grow overflow-y-auto">
        {unsaved && unsaved !== 'moved-in' ? (
          <Remark>{UNSAVED[unsaved]}</Remark>
        ) : isBinary ? (
          <Remark>This binary file was {how}.</Remark>
        ) : (
          <Texts {...props} />
        )}
      </div>
    </section>
  )
}

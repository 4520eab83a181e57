import { type ReactElement, useState } from 'react'
import { useRevert } from '../../chat/project'
import type { ChangedFile } from '../../engine/api/project-contract'
import { Dialog } from '../dialog'
import { formatCount } from '../format'
import { Notice } from '../notice'
import { FileName } from '../project/file-label'
import { escapeControlChars } from '../tools/escape-control-chars'
import { UNSAVED } from './file-view'

function outcomeOf({ how, from = '', unsaved }: ChangedFile): string {
  if (unsaved) return `Stays as it is. ${UNSAVED[unsaved]}`
  return {
    added: 'Will be deleted.',
    deleted: 'Will be brought back.',
    modified: 'Will get its earlier content.',
    renamed: `Will be ${escapeControlChars(from)} again.`,
  }[how]
}

type Props = { id: string; exchange: number; files: readonly ChangedFile[]; warning?: string; onClose: () => void }

/** Previews a revert. Every file that it would touch is listed, and can be left out. */
export function RevertDialog({ id, exchange, files, warning, onClose }: Props): ReactElement {
  const [spared, setSpared] = useState<readonly string[]>([])
  const { mutate, error, isPending } = useRevert(id)
  const paths = files.flatMap(({ path, unsaved }) => (unsaved || spared.includes(path) ? [] : path))
  return (
    <Dialog title="Revert these changes?" onClose={onClose}>
      {warning && <Notice level="warning" text={warning} />}
      <ul className="panel max-h-[45dvh] divide-y divide-line overflow-y-auto">
        {files.map((file) => (
          <li key={file.path}>
            <label title={file.path} className="flex items-start gap-2.5 px-3 py-2">
              <input
                type="checkbox"
                disabled={file.unsaved !== undefined}
                checked={!file.unsaved && !spared.includes(file.path)}
                onChange={({ target }) =>
                  setSpared(target.checked ? spared.filter((it) => it !== file.path) : [...spared, file.path])
                }
                className="mt-0.5 size-4 shrink-0 accent-accent"
              />
              <span className="grid min-w-0 text-xs text-soft wrap-anywhere">
                <FileName path={file.path} />
                <span>
                  {' '}
                  {outcomeOf(file)}{' '}
                  {!file.isNamed && !file.unsaved && <span className="font-medium text-wait">No tool named it.</span>}
                </span>
              </span>
            </label>
          </li>
        ))}
      </ul>
      <p className="text-small text-soft">
        The files are saved as they are now, so you can undo this. The agent is not told.
      </p>
      {error && <Notice alert level="error" text={error.message} />}
      <div className="flex justify-end gap-2">
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <button
          type="button"
          disabled={paths.length === 0}
          className="button button-main"
          onClick={() => isPending || mutate({ exchange, paths }, { onSuccess: onClose })}
        >
          Revert {formatCount(paths.length, 'file')}
        </button>
      </div>
    </Dialog>
  )
}

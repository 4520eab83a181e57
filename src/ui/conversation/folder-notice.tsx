import type { ReactElement } from 'react'
import { useChange } from '../../chat/actions'
import { Notice } from '../notice'
import { useFocus } from '../use-focus'

/** Hooks and agents run a folder's scripts, so the person must confirm a folder that another client or an import named. */
export function FolderNotice({ id, folder }: { id: string; folder: string }): ReactElement {
  const { focusComposer } = useFocus()
  const { mutate, error } = useChange(id)
  const decide = (confirmsCwd: boolean): void => mutate({ confirmsCwd }, { onSuccess: focusComposer })
  return (
    <section
      aria-label="Folder"
      className="grid grid-cols-1 gap-2.5 rounded-[14px] border border-wait-line bg-wait-wash px-3.5 py-3"
    >
      <p className="wrap-anywhere">
        This conversation came with the folder <code className="text-code font-medium">{folder}</code>
      </p>
      <p className="text-small text-soft">
        Use it only if you trust it. Hooks and agents on this machine would run its scripts as you.
      </p>
      {error && <Notice alert level="error" text={error.message} />}
      <div className="flex flex-wrap gap-2">
        <button type="button" className="button" onClick={() => decide(true)}>
          Use this folder
        </button>
        <button type="button" className="button" onClick={() => decide(false)}>
          Go on without it
        </button>
      </div>
    </section>
  )
}

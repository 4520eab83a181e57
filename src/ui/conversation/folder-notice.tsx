import type { ReactElement } from 'react'
import { useChange } from '../../chat/actions'
import { focusComposer } from '../composer/focus-composer'
import { Notice } from '../notice'

/** Hooks and agents run a folder's own scripts, so one that came from elsewhere waits for the person's word. */
export function FolderNotice({ id, folder }: { id: string; folder: string }): ReactElement {
  const { mutate, error } = useChange(id)
  const decide = (confirmsCwd: boolean): void => mutate({ confirmsCwd }, { onSuccess: focusComposer })
  const text = `This conversation came with the folder ${folder}. Use it only if you trust it, since hooks and agents run its scripts as you.`
  return (
    <Notice level={error ? 'error' : 'info'} title="Work in this folder?" text={error?.message ?? text}>
      <button type="button" className="button" onClick={() => decide(true)}>
        Use this folder
      </button>
      <button type="button" className="button" onClick={() => decide(false)}>
        Go on without it
      </button>
    </Notice>
  )
}

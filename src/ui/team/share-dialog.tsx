import type { ReactElement } from 'react'
import { BASE_PATH } from '../../chat/base-path'
import { useTeamChange, useTeamQuery } from '../../chat/team'
import type { Share } from '../../engine/api/team-contract'
import { Dialog } from '../dialog'
import { Notice } from '../notice'
import { CopyField } from './copy-field'

export function ShareDialog({ id, onClose }: { id: string; onClose: () => void }): ReactElement {
  const path = `/conversations/${encodeURIComponent(id)}/share`
  const { data, error } = useTeamQuery<Share>(path)
  const change = useTeamChange()
  const problem = error ?? change.error
  return (
    <Dialog title="Share this conversation" onClose={onClose}>
      <p className="text-small text-soft">
        A colleague who signs in and has the link can read all of this conversation: the activity, the attachments, and
        whatever you add later. They cannot write in it or approve anything.
      </p>
      {data?.id && <CopyField label="Link" text={`${location.origin}${BASE_PATH}/s/${data.id}`} />}
      {problem && <Notice alert level="error" text={problem.message} />}
      <button
        type="button"
        className={`button w-fit ${data?.id ? '' : 'button-main'}`}
        onClick={() => data && !change.isPending && change.mutate([data.id ? 'DELETE' : 'PUT', path])}
      >
        {data?.id ? 'Stop sharing' : 'Make a link'}
      </button>
    </Dialog>
  )
}

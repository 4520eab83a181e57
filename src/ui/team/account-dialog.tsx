import { type ReactElement, use } from 'react'
import { BASE_PATH } from '../../chat/base-path'
import { filesDatabase } from '../../chat/keep-files'
import { removeAllFiles } from '../../chat/stored-files'
import { useTeamChange, useTeamQuery } from '../../chat/team'
import type { Me } from '../../engine/api/team-contract'
import { MB } from '../../transcript/limits'
import { Dialog } from '../dialog'
import { formatCount } from '../format'
import { Notice } from '../notice'
import { type Team, TeamContext } from '../team-context'
import { AdminTools } from './admin-tools'
import { Section } from './section'
import { TokenList } from './token-list'

/** Someone else may use this browser next, so signing out takes the drafts with it. An expired session does not. */
async function leave(email: string): Promise<void> {
  await removeAllFiles(filesDatabase(`upshot.${email}`)).catch(() => {})
  for (const storage of [localStorage, sessionStorage])
    for (const key of Object.keys(storage)) if (key.startsWith(`upshot.${email}.`)) storage.removeItem(key)
  location.assign(`${BASE_PATH}/?sign-in=signed_out`)
}

function Privacy({ me: { admins, keepsDeletedInAudit, retentionDays } }: { me: Me }): ReactElement {
  return (
    <Section title="Who can see what">
      <ul className="grid list-disc gap-1 ps-4 text-small text-soft">
        <li>Your colleagues see only the conversations that you share.</li>
        {admins.length > 0 && (
          <li className="wrap-anywhere">
            Admins ({admins.join(', ')}) can read your prompts, the answers, the names of the tools used, and the cost.
            They cannot open the activity or your attachments.
          </li>
        )}
        <li>
          Delete erases a conversation after ten minutes. The audit keeps{' '}
          {keepsDeletedInAudit ? 'its prompts and answers' : 'only its figures'}, and the agent’s server may keep a
          copy.
        </li>
        {retentionDays && <li>A conversation is deleted {formatCount(retentionDays, 'day')} after its last prompt.</li>}
      </ul>
    </Section>
  )
}

export function AccountDialog({ onClose }: { onClose: () => void }): ReactElement {
  const atStart = (use(TeamContext) as Team).me
  const me = useTeamQuery<Me>('/me').data ?? atStart
  const signOut = useTeamChange()
  const { runs, requestsPerMinute, storageMB } = me.limits
  return (
    <Dialog title={me.email} onClose={onClose}>
      <Privacy me={me} />
      <Section title="Your limits">
        <p className="text-small text-soft">
          {formatCount(runs, 'run')} at once, {formatCount(requestsPerMinute, 'request')} a minute, and{' '}
          {storageMB.toLocaleString('en')} MB of storage, of which you use{' '}
          {Math.ceil(me.storedBytes / MB).toLocaleString('en')}.
        </p>
      </Section>
      <TokenList />
      {me.isAdmin && <AdminTools me={me} />}
      {signOut.error && <Notice alert level="error" text={signOut.error.message} />}
      {me.canSignOut && (
        <button
          type="button"
          className="button w-fit"
          onClick={() =>
            void signOut.mutateAsync(['POST', '/me/sign-out']).then(
              () => leave(me.email),
              () => {},
            )
          }
        >
          Sign out
        </button>
      )}
    </Dialog>
  )
}

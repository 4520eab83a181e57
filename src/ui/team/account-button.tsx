import { CircleUserRound } from 'lucide-react'
import { type ReactElement, use } from 'react'
import { runCommand } from '../commands/registry'
import { TeamContext } from '../team-context'

export function AccountButton(): ReactElement {
  const me = use(TeamContext)?.me
  return (
    <button
      type="button"
      onClick={() => runCommand('account')}
      className="flex shrink-0 items-center gap-2.5 border-t border-line px-4 py-2 text-start -outline-offset-2 hover:bg-shade"
    >
      <CircleUserRound className="text-soft" />
      <span className="min-w-0">
        <span className="block truncate text-small font-medium">{me?.email}</span>
        {Boolean(me?.admins.length) && (
          <span className="block text-xs text-soft">Admins can read your prompts and the answers</span>
        )}
      </span>
    </button>
  )
}

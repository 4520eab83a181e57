import { ShieldOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { useChange } from '../../chat/actions'
import { useLastExchange } from '../../chat/view'
import type { ConversationSummary } from '../../engine/api/contract'
import { isAtApprovalLimit } from '../../transcript/model'
import { runCommand, useCommand } from '../commands/registry'
import { Notice } from '../notice'
import { useFocus } from '../use-focus'

/** Shows that calls run without asking, with a button that turns this off. */
export function StandingApprovals({
  summary: { id, approves = [], approvesAll },
}: {
  summary: ConversationSummary
}): ReactNode {
  const { focusComposer } = useFocus()
  const { mutate, error } = useChange(id)
  const isPaused = useLastExchange(id, (last) => last.asks.length > 0 && isAtApprovalLimit(last))
  const on = approvesAll || approves.length > 0
  useCommand('autoApprove', !approvesAll && (() => mutate({ approvesAll: true })))
  useCommand('askFirst', on && (() => mutate({ approvesAll: false, approves: [] }, { onSuccess: focusComposer })))
  return (
    <>
      {error && <Notice alert level="error" text={error.message} />}
      {on && (
        <div className="-mb-1 flex shrink-0 items-center gap-2 px-1 text-small text-wait">
          <ShieldOff />
          <p role="status" className="min-w-0 truncate">
            {approvesAll ? 'Every tool runs' : <code className="text-code">{approves.join(', ')}</code>}
            {!approvesAll && (approves.length > 1 ? ' run' : ' runs')} without asking
            {isPaused && ', once you approve this one'}
          </p>
          <button type="button" className="text-button ms-auto shrink-0" onClick={() => runCommand('askFirst')}>
            Turn off
          </button>
        </div>
      )}
    </>
  )
}

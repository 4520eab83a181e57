import type { ReactNode } from 'react'
import { useChange } from '../../chat/actions'
import { useAgents, useBackend } from '../../chat/lists'
import { useLastExchange } from '../../chat/view'
import type { BackendInfo, ConversationSummary } from '../../engine/api/contract'
import { backendName, formatBackend } from '../format'
import { Notice } from '../notice'
import { useFocus } from '../use-focus'

type Props = { summary: ConversationSummary; current: BackendInfo }

/** Offers to move a conversation whose server is gone to the server that this tab is connected to. */
export function MoveNotice({ summary: { id, backend: ownId }, current }: Props): ReactNode {
  const { focusComposer } = useFocus()
  const { mutate, isPending, error } = useChange(id)
  const own = useBackend(ownId).data
  const isDown = useAgents(ownId).isError
  const wasUnreachable = useLastExchange(id, ({ end }) => end?.code === 'unreachable')
  if (!own?.address || !current.address || !(isDown || wasUnreachable)) return null
  if (own.protocol && current.protocol && own.protocol !== current.protocol) return null
  return (
    <Notice
      level={error ? 'error' : 'info'}
      alert={error !== null}
      text={
        error?.message ??
        `This conversation is with ${formatBackend(ownId)}, which is not connected. If that server has moved, the conversation can move with it.`
      }
    >
      <button
        type="button"
        className="button"
        disabled={isPending}
        onClick={() => mutate({ backend: current.id }, { onSuccess: focusComposer })}
      >
        Continue on {backendName(current)}
      </button>
    </Notice>
  )
}

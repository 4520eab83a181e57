import { type ReactElement, useEffect } from 'react'
import { useChatState, useLastExchange } from '../../chat/chat'
import { useAgents, useBackend, useHost } from '../../chat/lists'
import { formatBackend } from '../format'

export function BackendStatus({ openId, onConnect }: { openId?: string; onConnect: () => void }): ReactElement | null {
  const backend = useBackend().data
  const feedLost = useChatState((state) => state.feedLost)
  const canConnect = useHost()?.canConnect
  const { status, refetch } = useAgents()
  const lostAt = useLastExchange(openId, ({ end }) =>
    end?.kind === 'disconnected' || end?.code === 'unreachable' ? end.at : undefined,
  )
  useEffect(() => {
    if (lostAt !== undefined) void refetch()
  }, [lostAt, refetch])
  if (!backend) return null
  const dot = { pending: 'bg-line', success: 'bg-accent', error: 'bg-bad' }[feedLost ? 'pending' : status]
  return (
    <div className="flex items-center gap-2.5 border-t border-line py-2.5 ps-4.5 pe-3 text-xs">
      <span className={`size-2 shrink-0 rounded-full ${dot}`} />
      <div className="min-w-0 grow">
        <div className="truncate font-medium">
          {backend.suggestions ? 'Scripted agent' : status === 'error' ? 'Not connected' : backend.protocol}
        </div>
        <div className="truncate text-soft">{backend.suggestions ? 'Built in' : formatBackend(backend.id)}</div>
      </div>
      <button type="button" className="button" hidden={canConnect === false} onClick={onConnect}>
        Connect
      </button>
    </div>
  )
}

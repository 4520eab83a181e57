import { Plug } from 'lucide-react'
import { type ReactElement, useEffect } from 'react'
import { useLocation } from 'wouter'
import { useConnect } from '../../chat/actions'
import { useAgents, useBackend, useBackends, useHost } from '../../chat/lists'
import { useChatState, useLastExchange } from '../../chat/view'
import { backendName, formatBackend } from '../format'
import { Select } from '../select/select'

const ROW = 'flex min-w-0 grow items-center gap-2.5 rounded-lg px-2 py-1'

/** The backend that new conversations go to, and the switch between those that are known. */
export function BackendStatus({ openId, onConnect }: { openId?: string; onConnect: () => void }): ReactElement | null {
  const backend = useBackend().data
  const known = useBackends()
  const connect = useConnect()
  const [, navigate] = useLocation()
  const feedLost = useChatState((state) => state.feedLost)
  const canConnect = useHost()?.canConnect
  const { status, refetch } = useAgents()
  // A run can show that the server is away.
  const lostAt = useLastExchange(openId, ({ end }) =>
    end?.kind === 'disconnected' || end?.code === 'unreachable' ? end.at : undefined,
  )
  useEffect(() => {
    if (lostAt !== undefined) void refetch()
  }, [lostAt, refetch])
  if (!backend) return null
  const backends = known.length === 0 || known.some(({ id }) => id === backend.id) ? known : [backend, ...known]
  const doubt = backend.needsToken ? 'Needs its token' : backend.doubt && 'Unproven'
  const dot = { pending: 'bg-line', success: doubt ? 'bg-wait' : 'bg-accent', error: 'bg-bad' }[
    feedLost ? 'pending' : status
  ]
  const address = formatBackend(backend.id)
  const kind = status === 'error' ? 'Not connected' : backend.suggestions ? 'Built in' : doubt || backend.protocolName
  const [first, second] = backend.name ? [backend.name, kind] : [kind, address]
  const current = (
    <>
      <span className={`size-2 shrink-0 rounded-full ${dot}`} />
      <span className="min-w-0 grow" title={backend.doubt}>
        <span className="block truncate font-medium">{first}</span>
        <span className="block truncate text-soft">{second}</span>
      </span>
    </>
  )
  return (
    <div className="flex items-center gap-1.5 border-t border-line py-1.5 ps-2.5 pe-3 text-xs">
      {backends.length > 1 ? (
        <Select
          label="Backend"
          value={backend.id}
          className={`${ROW} hover:bg-line/50`}
          options={backends.map((it) => ({ id: it.id, name: backendName(it), description: it.name && it.address }))}
          onChange={(id) => connect.mutate({ id }, { onSuccess: () => navigate('/') })}
        >
          {current}
        </Select>
      ) : (
        <div className={ROW}>{current}</div>
      )}
      <button
        type="button"
        aria-label="Connect"
        title="Connect to another agent"
        className="icon-button"
        hidden={canConnect === false}
        onClick={onConnect}
      >
        <Plug />
      </button>
    </div>
  )
}

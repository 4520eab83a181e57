import { X } from 'lucide-react'
import { type ReactElement, type SyntheticEvent, useEffect, useRef, useState } from 'react'
import { useLocation } from 'wouter'
import { useConnect } from '../../chat/actions'
import { useBackend, useBackends, useConversations, useHost } from '../../chat/lists'
import { useDisconnect } from '../../chat/use-disconnect'
import type { Connect } from '../../engine/api/contract'
import { holdComposedEnter } from '../enter-key'
import { formatBackend } from '../format'
import { Modal } from '../modal'
import { Notice } from '../notice'
import { Select } from '../select/select'

function RememberedServers(): ReactElement | null {
  const servers = useBackends().filter(({ isRemovable }) => isRemovable)
  const { mutate, error } = useDisconnect()
  if (servers.length === 0) return null
  return (
    <section
      aria-label="Remembered servers"
      className="grid grid-cols-1 gap-1 border-t border-line px-5 py-4 text-small"
    >
      <h3 className="font-medium">Remembered servers</h3>
      <ul>
        {servers.map(({ id }) => (
          <li key={id} className="flex items-center justify-between gap-2 text-soft">
            <span className="truncate">{formatBackend(id)}</span>
            <button
              type="button"
              aria-label={`Remove ${formatBackend(id)}`}
              title="Forget this server. Its conversations stay."
              className="icon-button"
              onClick={() => mutate(id)}
            >
              <X />
            </button>
          </li>
        ))}
      </ul>
      {error && <Notice alert level="error" text={error.message} />}
    </section>
  )
}

export function ConnectForm({ onClose }: { onClose: () => void }): ReactElement {
  const backend = useBackend().data
  const [location, navigate] = useLocation()
  const open = useConversations().find(({ id }) => location === `/c/${id}`)
  const known = [useBackend(open?.backend).data?.address, open?.backend, backend?.address].find((id) =>
    id?.startsWith('http'),
  )
  const [url, setUrl] = useState(known ?? 'http://127.0.0.1:8080')
  const [token, setToken] = useState('')
  const [protocol, setProtocol] = useState<Connect['protocol']>()
  const connect = useConnect()
  const host = useHost()
  const attempt = useRef<AbortController>(undefined)
  useEffect(() => () => attempt.current?.abort(), [])
  const tried = connect.variables as Connect | undefined
  const isUnproven = connect.error?.cause === 'unproven' && tried?.url === url && tried.protocol === protocol

  function submit(event: SyntheticEvent): void {
    event.preventDefault()
    const onSuccess = ({ id }: { id: string }): void => {
      if (open?.backend !== id) navigate('/')
      onClose()
    }
    if (connect.isPending) return
    attempt.current = new AbortController()
    connect.mutate({ url, token, protocol, mustBeProven: !isUnproven, signal: attempt.current.signal }, { onSuccess })
  }

  const plain = {
    onKeyDown: holdComposedEnter,
    spellCheck: false,
    autoCapitalize: 'off',
    className: 'field font-normal',
  }
  return (
    <Modal label="Connect to an agent" onClose={onClose} className="m-auto w-[min(26rem,100%-2rem)] rounded-2xl border">
      <form onSubmit={submit} className="grid gap-4 p-5">
        <div className="grid gap-1">
          <h2 className="text-base font-semibold">Connect to an agent</h2>
          <p className="text-small text-soft">
            Give the address of an agent server, such as docker-agent, LangGraph or ADK, of a model server, or of your
            own streaming endpoint.
          </p>
        </div>
        <label className="grid gap-1 font-medium">
          URL
          <input {...plain} required inputMode="url" value={url} onChange={(event) => setUrl(event.target.value)} />
        </label>
        <div className="grid gap-1">
          <span className="font-medium">Protocol</span>
          <Select
            label="Protocol"
            value={protocol ?? ''}
            onChange={(id) => setProtocol((id || undefined) as Connect['protocol'])}
            options={Object.entries({ '': 'Find out by itself', ...host?.protocols }).map(([id, name]) => ({
              id,
              name,
            }))}
          />
        </div>
        <div className="grid gap-1">
          <label className="grid gap-1 font-medium">
            Token
            <input
              {...plain}
              type="password"
              autoComplete="off"
              aria-describedby="token-help"
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          </label>
          <p id="token-help" className="text-small text-soft">
            Only if the server asks for one. It is kept in memory until{' '}
            {host?.keepsRuns === false ? 'this tab closes' : 'Upshot stops'}, and never stored.
          </p>
        </div>
        {isUnproven && <Notice alert level="warning" title="Unproven" text={connect.error?.message ?? ''} />}
        {connect.error && connect.error.cause !== 'unproven' && (
          <Notice alert level="error" text={connect.error.message} />
        )}
        <div className="flex justify-end gap-2">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button button-main">
            {connect.isPending ? 'Connecting…' : isUnproven ? 'Connect anyway' : 'Connect'}
          </button>
        </div>
      </form>
      <RememberedServers />
    </Modal>
  )
}

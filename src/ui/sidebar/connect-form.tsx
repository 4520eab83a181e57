import { type ReactElement, type SyntheticEvent, useState } from 'react'
import { useLocation } from 'wouter'
import { useConnect } from '../../chat/actions'
import { useBackend, useConversations, useHost } from '../../chat/lists'
import { holdComposedEnter } from '../enter-key'
import { Notice } from '../notice'

export function ConnectForm({ onClose }: { onClose: () => void }): ReactElement {
  const backend = useBackend().data
  const [location, navigate] = useLocation()
  const open = useConversations().find(({ id }) => location === `/c/${id}`)
  const known = [open?.backend, backend?.id].find((id) => id?.startsWith('http'))
  const [url, setUrl] = useState(known ?? 'http://127.0.0.1:8080')
  const [token, setToken] = useState('')
  const connect = useConnect()
  const host = useHost()

  function submit(event: SyntheticEvent): void {
    event.preventDefault()
    const onSuccess = ({ id }: { id: string }): void => {
      if (open?.backend !== id) navigate('/')
      onClose()
    }
    if (!connect.isPending) connect.mutate({ url, token }, { onSuccess })
  }

  const plain = {
    onKeyDown: holdComposedEnter,
    spellCheck: false,
    autoCapitalize: 'off',
    className: 'field font-normal',
  }
  return (
    <form onSubmit={submit} className="grid gap-4 p-5">
      <div className="grid gap-1">
        <h2 className="text-base font-semibold">Connect to an agent</h2>
        <p className="text-small text-soft">
          Start one with <code className="text-code text-ink">docker agent serve api agent.yaml</code>, then give its
          address.
        </p>
      </div>
      <label className="grid gap-1 font-medium">
        URL
        <input {...plain} required inputMode="url" value={url} onChange={(event) => setUrl(event.target.value)} />
      </label>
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
      {connect.error && <Notice alert level="error" text={connect.error.message} />}
      <div className="flex justify-end gap-2">
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <button type="submit" className="button button-main">
          {connect.isPending ? 'Connecting…' : 'Connect'}
        </button>
      </div>
    </form>
  )
}

import { type ReactElement, type SyntheticEvent, useState } from 'react'
import { useLocation } from 'wouter'
import { useConnect } from '../../chat/actions'
import { useBackend, useConversations, useHost } from '../../chat/lists'
import type { Connect } from '../../engine/api/contract'
import { holdComposedEnter } from '../enter-key'
import { Modal } from '../modal'
import { Notice } from '../notice'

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

  function submit(event: SyntheticEvent): void {
    event.preventDefault()
    const onSuccess = ({ id }: { id: string }): void => {
      if (open?.backend !== id) navigate('/')
      onClose()
    }
    if (!connect.isPending) connect.mutate({ url, token, protocol }, { onSuccess })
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
            Give the address of <code className="text-code text-ink">docker agent serve api</code>, an AG-UI or AI SDK
            endpoint, or a model server such as Ollama.
          </p>
        </div>
        <label className="grid gap-1 font-medium">
          URL
          <input {...plain} required inputMode="url" value={url} onChange={(event) => setUrl(event.target.value)} />
        </label>
        <label className="grid gap-1 font-medium">
          Protocol
          <select
            className="field font-normal"
            value={protocol ?? ''}
            onChange={(event) => setProtocol((event.target.value || undefined) as Connect['protocol'])}
          >
            <option value="">Find out by itself</option>
            {Object.entries(host?.protocols ?? {}).map(([id, name]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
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
    </Modal>
  )
}

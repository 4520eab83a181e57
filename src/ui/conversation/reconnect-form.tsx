import { type ReactElement, type SyntheticEvent, useState } from 'react'
import { useConnect } from '../../chat/actions'
import { formatBackend } from '../format'
import { Notice } from '../notice'
import { useFocus } from '../use-focus'

export function ReconnectForm({ address, needsToken }: { address: string; needsToken: boolean }): ReactElement {
  const [token, setToken] = useState('')
  const { mutate, isPending, error } = useConnect()
  const { focusComposer } = useFocus()
  const asksForToken = needsToken || error?.cause === 'http_401'
  const server = formatBackend(address)

  function submit(event: SyntheticEvent): void {
    event.preventDefault()
    if (!isPending) mutate({ url: address, token }, { onSuccess: focusComposer })
  }

  const why = asksForToken
    ? `${server} needs its token, which Upshot never stores.`
    : `Upshot is not connected to ${server}.`
  return (
    <form aria-label="Connect again" onSubmit={submit}>
      <Notice level={error ? 'error' : 'warning'} alert={error !== null} text={error?.message ?? why}>
        {asksForToken && (
          <input
            type="password"
            aria-label={`Token for ${server}`}
            placeholder="Token"
            autoComplete="off"
            className="field w-56 max-w-full"
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        )}
        <button type="submit" className="button">
          {isPending ? 'Connecting…' : 'Connect again'}
        </button>
      </Notice>
    </form>
  )
}

import type { ReactNode } from 'react'
import { useLogIn, useLogins } from '../../chat/project'
import { Notice } from '../notice'

/** Offers the agent's own ways to log in. `reason` is its refusal, unless the page already shows that. */
export function LoginNotice({ backend, reason }: { backend: string; reason?: string }): ReactNode {
  const logins = useLogins(backend)
  const { mutate, data, error, isPending } = useLogIn(backend)
  if (data?.url)
    return (
      <Notice alert level="info" text={`${data.message ?? ''} When that is done, send your prompt.`}>
        <a href={data.url} target="_blank" rel="noreferrer" className="button hover:bg-shade">
          Open {URL.parse(data.url)?.host}
        </a>
      </Notice>
    )
  if (logins.length === 0 && !reason) return null
  const progress = isPending
    ? 'The agent is logging in. It may have opened a page in your browser.'
    : data && 'The agent has taken the login. Send your prompt again.'
  return (
    <Notice
      alert
      level={error ? 'error' : 'warning'}
      title="Log in"
      text={error?.message ?? progress ?? reason ?? 'Choose a way.'}
    >
      {logins.map(({ id, name, description }) => (
        <button key={id} type="button" title={description} className="button" onClick={() => mutate(id)}>
          {name}
        </button>
      ))}
    </Notice>
  )
}

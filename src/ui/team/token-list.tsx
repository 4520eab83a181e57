import { type ReactElement, type SyntheticEvent, useRef, useState } from 'react'
import { useTeamChange, useTeamQuery } from '../../chat/team'
import type { NewToken, TokenSummary } from '../../engine/api/team-contract'
import { Notice } from '../notice'
import { CopyField } from './copy-field'
import { Section } from './section'

export const DATE = new Intl.DateTimeFormat('en', { dateStyle: 'medium' })

export function TokenList(): ReactElement {
  const { data: tokens = [], error } = useTeamQuery<TokenSummary[]>('/me/tokens')
  const [making, revoking] = [useTeamChange<NewToken>(), useTeamChange()]
  const [name, setName] = useState('')
  const field = useRef<HTMLInputElement>(null)
  const made = tokens.some(({ id }) => id === making.data?.id) ? making.data : undefined
  const problem = error ?? making.error ?? revoking.error
  function make(event: SyntheticEvent): void {
    event.preventDefault()
    if (!making.isPending) making.mutate(['POST', '/me/tokens', { name }], { onSuccess: () => setName('') })
  }
  function revoke(id: string): void {
    // The button is about to unmount, and the focus must stay in the dialog.
    field.current?.focus()
    revoking.mutate(['DELETE', `/me/tokens/${id}`])
  }
  return (
    <Section title="Tokens for scripts">
      {tokens.length > 0 && (
        <ul className="panel divide-y divide-line text-small">
          {tokens.map((token) => (
            <li key={token.id} className="flex min-h-9 items-center gap-3 px-3">
              <span className="min-w-0 grow truncate">{token.name}</span>
              <span className="shrink-0 text-xs text-soft">Until {DATE.format(token.expiresAt)}</span>
              <button
                type="button"
                aria-label={`Revoke ${token.name}`}
                className="text-button"
                onClick={() => revoke(token.id)}
              >
                Revoke
              </button>
            </li>
          ))}
        </ul>
      )}
      {made && <CopyField label="Token" text={made.token} />}
      {made && (
        <p role="status" className="text-xs text-soft">
          Copy it now, since it is not shown again. It acts as you.
        </p>
      )}
      <form onSubmit={make} className="flex gap-2">
        <input
          ref={field}
          required
          aria-label="Name of a new token"
          placeholder="What it is for"
          maxLength={100}
          value={name}
          onChange={({ target }) => setName(target.value)}
          className="field"
        />
        <button type="submit" className="button shrink-0">
          Make a token
        </button>
      </form>
      {problem && <Notice alert level="error" text={problem.message} />}
    </Section>
  )
}

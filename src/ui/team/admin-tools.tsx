import { type ReactElement, type SyntheticEvent, useState } from 'react'
import { useTeamChange, useTeamQuery } from '../../chat/team'
import type { Me, Member } from '../../engine/api/team-contract'
import { Notice } from '../notice'
import { ScrollBox } from '../scroll-box'
import { Section } from './section'
import { DATE } from './token-list'

function Retention({ days }: { days?: number }): ReactElement {
  const [typed, setTyped] = useState(String(days ?? ''))
  const { mutate, error } = useTeamChange()
  function save(event: SyntheticEvent): void {
    event.preventDefault()
    const question = `Delete everyone's conversations ${typed} days after their last prompt? Older ones are deleted now.`
    if (typed === '' || confirm(question))
      mutate(['PUT', '/team/retention', { days: typed === '' ? null : Number(typed) }])
  }
  return (
    <Section title="Retention, for everyone">
      <form onSubmit={save} className="flex gap-2">
        <input
          type="number"
          min={1}
          aria-label="Days to keep a conversation"
          placeholder="Days to keep (for ever)"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          className="field"
        />
        <button type="submit" className="button shrink-0">
          Save
        </button>
      </form>
      {error && <Notice alert level="error" text={error.message} />}
    </Section>
  )
}

export function AdminTools({ me }: { me: Me }): ReactElement {
  const { data: people = [], error } = useTeamQuery<Member[]>('/team/people')
  const erasing = useTeamChange()
  const problem = error ?? erasing.error
  function erase(email: string): void {
    if (confirm(`Erase all conversations, audit records and tokens of ${email}? This cannot be undone.`))
      erasing.mutate(['DELETE', `/team/people/${encodeURIComponent(email)}`])
  }
  return (
    <>
      <Retention days={me.retentionDays} />
      <Section title="People">
        <ScrollBox label="Everyone who has used this Upshot" className="panel max-h-48">
          <ul className="divide-y divide-line text-small">
            {people.map(({ email, lastSeenAt, isAllowed }) => (
              <li key={email} className="flex min-h-9 items-center gap-3 px-3">
                <span className="min-w-0 grow truncate">{email}</span>
                <span className="shrink-0 text-xs text-soft">{isAllowed ? DATE.format(lastSeenAt) : 'Has left'}</span>
                <button
                  type="button"
                  aria-label={`Erase ${email}`}
                  className={`text-button ${email === me.email ? 'invisible' : ''}`}
                  onClick={() => erase(email)}
                >
                  Erase
                </button>
              </li>
            ))}
          </ul>
        </ScrollBox>
        {problem && <Notice alert level="error" text={problem.message} />}
      </Section>
    </>
  )
}

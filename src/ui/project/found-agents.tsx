import { ArrowUpRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { useConnect } from '../../chat/actions'
import type { BackendSummary } from '../../engine/api/contract'
import { Notice } from '../notice'

export function FoundAgents({ agents }: { agents: readonly BackendSummary[] }): ReactElement {
  const { mutate, error } = useConnect()
  return (
    <section aria-label="Coding agents on this machine" className="grid gap-2">
      <p className="text-small text-soft">These coding agents are installed here. None starts until you choose it.</p>
      <div className="flex flex-wrap gap-2">
        {agents.map(({ id, name }) => (
          <button key={id} type="button" className="button" onClick={() => mutate({ id })}>
            {name}
            <ArrowUpRight className="text-soft" />
          </button>
        ))}
      </div>
      {error && <Notice alert level="error" text={error.message} />}
    </section>
  )
}

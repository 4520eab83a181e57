import type { ReactElement, ReactNode } from 'react'
import type { Ask, Reply } from '../../transcript/events'
import { AgentName } from '../agent-name'

export type AskProps<Kind extends Ask['kind']> = { ask: Ask & { kind: Kind }; onReply: (reply: Reply) => void }

export function AskHeading({ agent, children }: { agent?: string; children: ReactNode }): ReactElement {
  return (
    <p role="alert" className="wrap-anywhere">
      {agent ? <AgentName name={agent} /> : 'The agent'} {children}
    </p>
  )
}

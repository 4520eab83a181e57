import type { Clock } from '../clock'
import type { AgentConfig } from '../configs'
import type { Scenario } from '../scenario'
import type { Asks } from './asks'
import { createSession, type Session } from './session'

export type Settings = {
  readonly scenarios: readonly Scenario[]
  readonly configs: readonly AgentConfig[]
  /** 1 is lifelike, and Infinity never waits. */
  readonly speed: number
  readonly token?: string
  readonly shape: 'july' | 'march'
  /** Accepts any session id, so that conversations stored elsewhere outlive this server. */
  readonly keepsAnySession: boolean
  readonly clock: Clock
  readonly newId: () => string
}

/** A root session, with what the server holds for it in memory. */
export type Hosted = {
  readonly session: Session
  /** Aborted when the session is deleted: the only thing that ends a background child. */
  readonly lifetime: AbortController
  /** Set by the first run. Later runs cannot choose another config or agent. */
  team?: { readonly config: AgentConfig; readonly speaker: { agent: string } }
  /** Shared by the root and its children, and kept for the next run if no session reads them. */
  readonly steers: string[]
  /** Present only during a run. */
  asks?: Asks
}

export type Host = Omit<Settings, 'token'> & { readonly sessions: Map<string, Hosted> }

export function hostSession(session: Session): Hosted {
  return { session, lifetime: new AbortController(), steers: [] }
}

/** A session that is created here for an unknown id is not listed until a route changes it. */
export function findSession(host: Host, id: string): Hosted | undefined {
  const known = host.sessions.get(id)
  if (known || !host.keepsAnySession) return known
  return hostSession(createSession({ id, createdAt: host.clock.now(), title: '' }))
}

import type { AgentConfig } from '../configs'
import type { Pacer } from '../pace'
import type { Turn } from '../scenario'
import type { Asks } from './asks'
import type { Host, Hosted } from './host'
import type { Session } from './session'

export type WireEvent = { readonly type: string; readonly [field: string]: unknown }

export type Outcome = { readonly text: string; readonly failure?: string }

/** One session at work in a run. A child's stage is its parent's with another session and speaker. */
export type Stage = {
  readonly host: Host
  readonly root: Hosted
  readonly config: AgentConfig
  readonly session: Session
  readonly speaker: { agent: string }
  readonly pacer: Pacer
  /** Absent for a background child, which has nobody to ask. */
  readonly asks?: Asks
  readonly send: (event: WireEvent) => void
  /** Ends the response body, and unwinds the run as an abort does. */
  readonly hangUp: () => never
  /** Passed in to avoid an import cycle, since calls play sessions and sessions play calls. */
  readonly play: (stage: Stage, turns: readonly Turn[]) => Promise<Outcome>
}

import type { Identity } from '../auth/identity'
import type { Seat } from '../engines/engines'
import type { TeamStorage } from '../storage/team-storage'
import type { TeamConfig } from '../team-config'

/** What each of the team's routes is given with a request. */
export type TeamEnv = { Bindings: { identity: Identity; seat: Seat } }

export type TeamServices = {
  config: TeamConfig
  storage: TeamStorage
  /** Ends the open feeds of logins and tokens that have gone. Other replicas notice within a second. */
  checkOpenResponses(): Promise<void>
}

import type { HostInfo } from '../api/contract'
import type { Permissions } from '../approvals/permissions'
import type { AuditStore } from '../audit/store'
import type { Connections } from '../connections/connections'
import type { HookRunner } from '../hooks/hook-runner'
import type { ChangeTracker } from '../projects/change-tracker'
import type { Secrets } from '../redaction/secrets'
import type { SearchStore } from '../storage/search-store'
import type { Store } from '../storage/store'
import type { Tracing } from '../tracing/tracing'
import type { Changes } from './changes'

/** What every part of the engine is given. */
export type Services = {
  store: Store
  audit: AuditStore
  /** By default the search index is kept in `store`. */
  searchStore?: SearchStore
  /** Throws if a new run must not start. `others` counts the conversations that have one under way. */
  admit?: (others: number) => void
  /** Other people use the same backends, so an import must not reach the session or the tasks that it names. */
  distrustsImports?: boolean
  hooks: HookRunner
  permissions: Permissions
  tracing?: Tracing
  /** Absent where the engine has no access to the machine's folders. */
  tracker?: ChangeTracker
  connections: Connections
  changes: Changes
  host: HostInfo
  /** The credentials of the configuration and of Connect. They are masked also where a stream splits them. */
  credentials: Secrets
  /** Masks the credentials and the host's own token, in text that is whole. */
  mask: <Value>(value: Value) => Value
  /** Whether hooks may run in a folder that another client's session names, without a word from the person. */
  trustsFolder?: (path: string) => Promise<boolean>
  now: () => number
  newId: () => string
  /** Logs deltas one by one, as a recording that will be stepped through needs. */
  keepsEachDelta?: boolean
}

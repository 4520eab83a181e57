import type { AuditStore } from './audit/store'
import type { Changes } from './changes'
import type { Connections } from './connections'
import type { HostInfo } from './contract'
import type { Hook } from './hooks/hook'
import type { LogStore } from './log'
import type { Secrets } from './secrets'

/** What every part of the engine is given. */
export type Services = {
  store: LogStore
  audit: AuditStore
  hooks?: readonly Hook[]
  /** Whether hooks may run in a folder that another client's session names, without a word from the person. */
  trustsFolder?: (path: string) => Promise<boolean>
  host: HostInfo
  /** Those of the configuration and of Connect. They are masked also where a stream splits them. */
  credentials: Secrets
  /** Masks the credentials and the host's own token, in text that is whole. */
  mask: <Value>(value: Value) => Value
  connections: Connections
  changes: Changes
  now: () => number
  newId: () => string
  keepsEachDelta?: boolean
}

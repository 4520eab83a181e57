import type { AuditStore } from './audit/store'
import type { Changes } from './changes'
import type { Connections } from './connections'
import type { HostInfo } from './contract'
import type { Hook } from './hooks/hook'
import type { LogStore } from './log'

/** What every part of the engine is given. */
export type Services = {
  store: LogStore
  audit: AuditStore
  hooks?: readonly Hook[]
  host: HostInfo
  connections: Connections
  changes: Changes
  now: () => number
  newId: () => string
  keepsEachDelta?: boolean
}

import type { AuditReader, AuditStore } from '../../engine/audit/store'
import type { SearchStore } from '../../engine/storage/search-store'
import type { Store } from '../../engine/storage/store'

/** A `login` is a browser's session, and a `session` is a backend's. Logins and tokens are keyed by a hash of their secret. */
export type Kind = 'person' | 'login' | 'token' | 'share' | 'session' | 'setting'

/** A record that has expired is not there. `person` is empty for a setting. */
export type TeamRecord = {
  kind: Kind
  key: string
  person: string
  value: Record<string, string | number>
  expiresAt?: number
}

/** The small records that the whole team shares. Each call rejects at once if the storage is away. */
export type Records = {
  get(kind: Kind, key: string): Promise<TeamRecord | undefined>
  /** Those of these keys that are there. */
  present(kinds: readonly Kind[], keys: readonly string[]): Promise<Set<string>>
  list(kind: Kind, person?: string): Promise<TeamRecord[]>
  put(record: TeamRecord): Promise<void>
  /** Keeps a record that is already there. It gives the person whose record is there afterwards. */
  add(record: TeamRecord): Promise<string>
  remove(kind: Kind, key: string): Promise<void>
  removeExpired(): Promise<void>
}

/** One person's data, for as long as this replica holds their lease. */
export type Lease = {
  store: Store
  audit: AuditStore
  searchStore?: SearchStore
  /** Aborts when the lease has passed to another replica, or the person has been erased. Nothing can be written after that. */
  lost: AbortSignal
  release(): Promise<void>
}

/** `secret` proves to that replica that a request was forwarded by another. */
export type Replica = { id: string; address: string; secret: string }

/** The only way to read across people. */
export type StoreReader = Pick<Store, 'stamp' | 'readText' | 'read'>

/** A data folder or a database. */
export type TeamStorage = {
  records: Records
  /** Gives the person's lease, or the replica that holds it. Undefined while that cannot be settled, so try again. */
  acquire(person: string): Promise<{ lease: Lease } | { replica: Replica } | undefined>
  /** The people whose replica has died. */
  orphans(): Promise<string[]>
  readerOf(person: string): StoreReader
  teamAudit: AuditReader
  bytesOf(person: string): Promise<number>
  /** Takes the person's lease away, and removes all their data and records. */
  erase(person: string): Promise<void>
  /** Tells the other replicas where this one is. Call it before `acquire`. */
  join(address: (localAddress: string) => string): Promise<void>
  /** From now on, `acquire` names another replica for anyone who has no lease. */
  drain(): void
  isOwnSecret(secret: string): boolean
  isAlive(replica: Replica): boolean
  isReady(): boolean
  close(): Promise<void>
}

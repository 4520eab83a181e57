import { causeOf } from '../../../backends/backend'
import { UsageError } from '../../../launcher/terminal'
import { sha256 } from '../../people'
import type { TeamStorage } from '../team-storage'
import { createAppender } from './appender'
import { createPool, patientQuery, quickQuery } from './database'
import { Leases } from './leases'
import { migrate } from './migrations'
import { createPostgresAudit, createPostgresAuditReader } from './postgres-audit'
import { createPostgresRecords } from './postgres-records'
import { createPostgresSearch } from './postgres-search'
import { createPostgresReader, createPostgresStore } from './postgres-store'

/** Sign-in checks have a pool of their own, so that they never wait behind an import. */
const CONNECTIONS = { engines: 8, quick: 4, appends: 1, heartbeat: 1 }
const QUICK_MS = 10_000

export async function openPostgresStorage(url: string, failoverMs: number): Promise<TeamStorage> {
  const pools = {
    engines: createPool(url, CONNECTIONS.engines),
    quick: createPool(url, CONNECTIONS.quick, QUICK_MS),
    appends: createPool(url, CONNECTIONS.appends),
    heartbeat: createPool(url, CONNECTIONS.heartbeat, failoverMs / 2),
  }
  await migrate(pools.engines).catch((error: unknown) => {
    throw error instanceof UsageError
      ? error
      : new UsageError(`the database cannot be used (${causeOf(error)}). Check "database" under [team].`)
  })
  const [quick, slow] = [quickQuery(pools.quick), quickQuery(pools.engines)]
  const leases = new Leases(quick, pools.heartbeat, failoverMs)
  const append = createAppender(patientQuery(pools.appends))

  return {
    records: createPostgresRecords(quick),
    async acquire(person) {
      const grant = await leases.acquire(person)
      if (!grant || 'address' in grant) return grant && { replica: grant }
      const held = { person, ...grant, query: patientQuery(pools.engines, grant.lost) }
      return {
        lease: {
          store: createPostgresStore(held, append),
          audit: createPostgresAudit(held),
          searchStore: createPostgresSearch(held),
          lost: grant.lost.signal,
          release: () => leases.release(grant),
        },
      }
    },
    orphans: () => leases.orphans(),
    readerOf: (person) => createPostgresReader(slow, person),
    teamAudit: createPostgresAuditReader(slow, null),
    async bytesOf(person) {
      const [row] = await slow<{ bytes: string }>(
        `select (select coalesce(sum(size), 0) from upshot.files where person = $1)
           + (select coalesce(sum(octet_length(line)), 0) from upshot.audit where person = $1) as bytes`,
        [person],
      )
      return Number(row?.bytes)
    },
    async erase(person) {
      await slow('select upshot.erase($1)', [person])
    },
    join: (address) => leases.join(address),
    drain() {
      leases.isDraining = true
    },
    // Comparing hashes gives nothing away by how long it takes.
    isOwnSecret: (secret) => sha256(secret) === sha256(leases.secret),
    isAlive: (replica) => leases.isAlive(replica),
    isReady: () => leases.isHealthy,
    async close() {
      await leases.leave()
      await Promise.all(Object.values(pools).map((pool) => pool.end()))
    },
  }
}

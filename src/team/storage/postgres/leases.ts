import { randomBytes, randomUUID } from 'node:crypto'
import type { Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Client, Pool } from 'pg'
import { log } from '../../log'
import type { Replica } from '../team-storage'
import { databaseAway, type Query, quickQuery } from './database'

const MOST_BEAT_MS = 1000

export type Grant = { epoch: string; lost: AbortController }

/**
 * Gives each person to one replica. A replica renews its own row, and its leases last for as long as that row does.
 * All times are the database's, so the replicas' clocks need not agree.
 */
export class Leases {
  readonly secret = randomBytes(32).toString('base64url')
  isDraining = false
  /** Whether the last heartbeat reached the database. */
  isHealthy = false
  private readonly id = randomUUID()
  private readonly query: Query
  /** The heartbeat has a connection of its own, so that a busy replica is not taken for a dead one. */
  private readonly beatPool: Pool
  private readonly failoverMs: number
  private readonly held = new Map<string, AbortController>()
  private alive = new Map<string, Replica & { is_draining: boolean }>()
  private address = ''
  /** After an outage every row has expired, so nobody takes over until the others have had time to renew theirs. */
  private mayTakeOverAt = 0
  private beating?: Promise<void>
  private readonly leaving = new AbortController()

  constructor(query: Query, beatPool: Pool, failoverMs: number) {
    this.query = query
    this.beatPool = beatPool
    this.failoverMs = failoverMs
  }

  async join(address: (localAddress: string) => string): Promise<void> {
    const client = await this.beatPool.connect()
    const socket = (client as unknown as Client).connection.stream as Socket
    this.address = address(socket.localAddress ?? '127.0.0.1')
    client.release()
    await this.beat()
    this.beating = this.keepBeating()
  }

  private async keepBeating(): Promise<void> {
    const { signal } = this.leaving
    while (await sleep(Math.min(MOST_BEAT_MS, this.failoverMs / 4), true, { signal }).catch(() => false)) {
      await this.beat().catch(() => {
        if (this.isHealthy) log('error', 'database_away')
        this.isHealthy = false
        this.mayTakeOverAt = Number.POSITIVE_INFINITY
      })
    }
  }

  private async beat(): Promise<void> {
    const known = new Map(this.held)
    const [row] = await quickQuery(this.beatPool)<{
      epochs: string[] | null
      replicas: (Replica & { is_draining: boolean })[] | null
    }>(
      `with renewed as (insert into upshot.replicas values ($1, $2, $3, $4, now() + $5 * interval '1 ms')
         on conflict (id) do update set is_draining = excluded.is_draining, expires_at = excluded.expires_at)
       select (select array_agg(epoch) from upshot.leases where replica = $1) as epochs,
         (select json_agg(replicas) from upshot.replicas where id <> $1 and expires_at > now()) as replicas`,
      [this.id, this.address, this.secret, this.isDraining, this.failoverMs],
    )
    const epochs = new Set(row?.epochs)
    for (const [epoch, lost] of known) if (!epochs.has(epoch) && this.held.has(epoch)) lost.abort()
    this.alive = new Map(row?.replicas?.map((replica) => [replica.id, replica]))
    if (this.mayTakeOverAt === Number.POSITIVE_INFINITY) {
      log('info', 'database_back')
      this.mayTakeOverAt = performance.now() + this.failoverMs
    }
    this.isHealthy = true
  }

  isAlive({ id }: Replica): boolean {
    return this.alive.has(id)
  }

  /** Each grant has a new epoch, also when this replica held the last one, so that an earlier engine cannot write. */
  async acquire(person: string): Promise<Grant | Replica | undefined> {
    const [holder] = await this.query<Replica & { is_draining: boolean }>(
      'select id, address, secret, is_draining from upshot.leases join upshot.replicas on id = replica where person = $1 and id <> $2 and expires_at > now()',
      [person, this.id],
    )
    if (holder) this.alive.set(holder.id, holder)
    if (holder) return holder
    if (this.isDraining) return [...this.alive.values()].find((it) => !it.is_draining)
    if (!this.isHealthy) throw databaseAway()
    const [granted] = await this.query<{ epoch: string }>(
      `insert into upshot.leases values ($1, $2, nextval('upshot.epochs'))
       on conflict (person) do update set replica = excluded.replica, epoch = excluded.epoch
       where leases.replica = $2
         or ($3 and exists (select from upshot.replicas where id = leases.replica and expires_at <= now()))
       returning epoch`,
      [person, this.id, performance.now() >= this.mayTakeOverAt],
    )
    if (!granted) return undefined
    const lost = new AbortController()
    this.held.set(granted.epoch, lost)
    lost.signal.addEventListener('abort', () => this.held.delete(granted.epoch))
    return { epoch: granted.epoch, lost }
  }

  async release({ epoch, lost }: Grant): Promise<void> {
    this.held.delete(epoch)
    await this.query('delete from upshot.leases where epoch = $1', [epoch]).finally(() => lost.abort())
  }

  /** The people whose replica has died. Their runs are recovered once someone takes their lease. */
  async orphans(): Promise<string[]> {
    const rows = await this.query<{ person: string }>(
      `with tidied as (delete from upshot.replicas where expires_at < now() - interval '1 day'
         and not exists (select from upshot.leases where replica = id))
       select person from upshot.leases join upshot.replicas on id = replica where expires_at <= now() and id <> $1`,
      [this.id],
    )
    return rows.map(({ person }) => person)
  }

  /** Any lease that is still held can be taken over at once. */
  async leave(): Promise<void> {
    this.leaving.abort()
    await this.beating
    await this.query('update upshot.replicas set expires_at = now() where id = $1', [this.id]).catch(() => {})
  }
}

import { setMaxListeners } from 'node:events'
import type { Engine } from '../../engine/engine'
import { log } from '../log'
import { personId } from '../people'
import type { Lease, Replica, TeamStorage } from '../storage/team-storage'
import { createPersonEngine, type Shared } from './person-engine'
import { Quota } from './quota'

const IDLE_MS = 60_000
/** How long a note of which replica holds a person is used before the database is asked again. */
const HOLDER_MS = 1000

/** A person whose engine runs on this replica. */
export type Seat = {
  person: string
  engine: Engine
  quota: Quota
  /** Aborts when the engine has been closed, or has lost its lease. */
  ended: AbortSignal
  /** The requests that have not ended, feeds included. */
  open: number
  usedAt: number
}

export type Location = { seat: Seat } | { replica: Replica } | undefined

/** Opens each person's engine when it is needed, unless another replica has it, and closes it when it is idle. */
export class Engines {
  private readonly storage: TeamStorage
  private readonly shared: Shared
  private readonly seats = new Map<string, Seat & { lease: Lease; end: () => void }>()
  /** For each person, the opening or closing that is under way, or the recent answer that another replica has them. */
  private readonly pending = new Map<string, Promise<Location>>()

  constructor(storage: TeamStorage, shared: Shared) {
    this.storage = storage
    this.shared = shared
  }

  all(): Seat[] {
    return [...this.seats.values()]
  }

  /** Undefined while the person is passing from one replica to another, so try again. */
  async locate(person: string): Promise<Location> {
    const seat = this.seats.get(person)
    return seat ? { seat } : (this.pending.get(person) ?? this.track(person, this.open(person)))
  }

  /** For a replica that turned out not to hold the person. */
  forgetHolder(person: string): void {
    void this.pending.get(person)?.then(
      (found) => found && 'replica' in found && this.pending.delete(person),
      () => {},
    )
  }

  private track(person: string, work: Promise<Location>): Promise<Location> {
    const done = (): void => {
      if (this.pending.get(person) === work) this.pending.delete(person)
    }
    this.pending.set(person, work)
    work.then((found) => (found && 'replica' in found ? setTimeout(done, HOLDER_MS) : done()), done)
    return work
  }

  private async open(person: string): Promise<Location> {
    const { storage, shared, seats } = this
    const found = await storage.acquire(person)
    if (!found || 'replica' in found) return found
    const { lease } = found
    const ending = new AbortController()
    setMaxListeners(0, ending.signal)
    const engine = createPersonEngine(shared, person, lease, ending.signal)
    function end(): void {
      if (seats.get(person) === seat) seats.delete(person)
      lease.lost.removeEventListener('abort', onLost)
      ending.abort()
    }
    function onLost(): void {
      log('warning', 'lease_lost', { person: personId(person) })
      engine.abandon()
      end()
    }
    const quota = new Quota(shared.config.team.limits, () => storage.bytesOf(person))
    const seat = { person, engine, quota, lease, ended: ending.signal, end, open: 0, usedAt: Date.now() }
    lease.lost.addEventListener('abort', onLost)
    seats.set(person, seat)
    return { seat }
  }

  /** Ends the person's runs that cannot be rejoined, finishes writing, and lets their engine go. */
  async close(person: string): Promise<void> {
    const seat = this.seats.get(person)
    if (!seat) return
    this.seats.delete(person)
    async function work({ engine, lease, ended, end }: NonNullable<typeof seat>): Promise<undefined> {
      const leavesRuns = engine.rejoinableRuns() > 0
      await Promise.race([engine.close(), new Promise((resolve) => ended.addEventListener('abort', resolve))])
      end()
      // A lease that outlives its replica makes another one open the engine at once, which rejoins the runs.
      if (!leavesRuns) await lease.release().catch(() => {})
      return undefined
    }
    await this.track(person, work(seat))
  }

  closeIdle(): void {
    for (const { person, engine, open, usedAt } of this.all())
      if (open === 0 && Date.now() - usedAt > IDLE_MS && !engine.hasWork()) void this.close(person)
  }

  /** Resolves when no engine is being opened or closed. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.pending.values())
  }
}

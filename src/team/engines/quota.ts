import { ApiError } from '../../engine/api/api-error'
import type { TeamLimits } from '../../engine/api/team-contract'
import { MB } from '../../transcript/limits'

const MINUTE_MS = 60_000
/** Measuring reads every file's size, so a figure well under the limit is trusted for this long. */
const MEASURE_EVERY_MS = 10_000
const MOST_OPEN_REQUESTS = 64

/** One person's limits. All their requests reach the replica that holds their lease, so it can count them alone. */
export class Quota {
  private readonly limits: TeamLimits
  private readonly measure: () => Promise<number>
  /** A token bucket, which holds a minute's requests. */
  private allowance: number
  private filledAt = performance.now()
  private stored = { bytes: 0, at: Number.NEGATIVE_INFINITY }

  constructor(limits: TeamLimits, measure: () => Promise<number>) {
    this.limits = limits
    this.measure = measure
    this.allowance = limits.requestsPerMinute
  }

  /** Throws if the person has made too many. `open` counts their requests that have not ended. */
  countRequest(open: number): void {
    const [most, now] = [this.limits.requestsPerMinute, performance.now()]
    this.allowance = Math.min(most, this.allowance + ((now - this.filledAt) * most) / MINUTE_MS)
    this.filledAt = now
    if (open > MOST_OPEN_REQUESTS)
      throw new ApiError(
        429,
        'too_many_requests',
        `You can have ${MOST_OPEN_REQUESTS} requests open at once. Close a few browsers or scripts.`,
      )
    if (this.allowance < 1)
      throw new ApiError(
        429,
        'too_many_requests',
        `You can make ${most} requests a minute. Wait a moment, and try again.`,
      )
    this.allowance--
  }

  async storedBytes(): Promise<number> {
    this.stored = { bytes: await this.measure(), at: performance.now() }
    return this.stored.bytes
  }

  /** Throws if there is no room for a request of this size. A run that has begun is never cut off. */
  async requireRoom(bytes: number): Promise<void> {
    const most = this.limits.storageMB * MB
    const isTrusted = performance.now() - this.stored.at < MEASURE_EVERY_MS && this.stored.bytes + bytes < most / 2
    if ((isTrusted ? this.stored.bytes : await this.storedBytes()) + bytes > most)
      throw new ApiError(
        507,
        'storage_full',
        `You can store ${this.limits.storageMB} MB, and there is no room for this. Delete some conversations. Their space is free ten minutes later.`,
      )
    this.stored.bytes += bytes
  }
}

import type { ServerResponse } from 'node:http'
import { isListed } from '../people'
import type { Records } from '../storage/team-storage'
import type { TeamSettings } from '../team-config'
import type { Identity } from './identity'

/** A proxy holds the session, so a feed must pass through it again from time to time. The page reconnects unnoticed. */
const PROXY_RECHECK_MS = 5 * 60_000

/** Ends the responses that are still being sent, such as feeds, once their reader may no longer have them. */
export class OpenResponses {
  private readonly open = new Map<ServerResponse, Identity & { since: number }>()
  private readonly team: TeamSettings
  private readonly records: Records

  constructor(team: TeamSettings, records: Records) {
    this.team = team
    this.records = records
  }

  add(response: ServerResponse, identity: Identity): void {
    this.open.set(response, { ...identity, since: Date.now() })
    response.on('close', () => this.open.delete(response))
  }

  /** While the storage is away, every feed is ended, which is how the pages learn of that. */
  async check(): Promise<void> {
    const streaming = [...this.open].filter(([response]) => response.headersSent && !response.writableEnded)
    if (streaming.length === 0) return
    const keys = [...new Set(streaming.flatMap(([, { key }]) => key ?? []))]
    const present = await this.records.present(['login', 'token'], keys).catch(() => undefined)
    for (const [response, { email, key, since }] of streaming) {
      const isProven = key === undefined ? Date.now() - since < PROXY_RECHECK_MS : present?.has(key)
      if (!present || !isProven || !isListed(this.team.allow, email)) response.destroy()
    }
  }
}

import { stat } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { UsageError } from '../launcher/terminal'
import type { OpenResponses } from './auth/open-responses'
import type { Engines } from './engines/engines'
import { kindOf, log } from './log'
import { isListed } from './people'
import { deleteOldConversations, retentionDays } from './retention'
import type { TeamStorage } from './storage/team-storage'
import { loadTeamConfig, type TeamConfig } from './team-config'

const TICK_MS = 1000
const SWEEP_MS = 3_600_000

type Parts = { config: TeamConfig; storage: TeamStorage; engines: Engines; responses: OpenResponses }

/** Removes the records too, so that putting someone back in `allow` does not revive their old sessions and tokens. */
export async function revokeUnlisted({ config: { team }, storage: { records }, engines }: Parts): Promise<void> {
  for (const kind of ['login', 'token'] as const)
    for (const { key, person } of await records.list(kind))
      if (!isListed(team.allow, person)) await records.remove(kind, key)
  // Closing alone would leave a run that can be rejoined going at its backend.
  for (const { person, engine } of engines.all())
    if (!isListed(team.allow, person)) void engine.stopRuns().then(() => engines.close(person))
}

/** The jobs that a replica repeats until `signal` aborts. One that fails is tried again at its next turn. */
export function startUpkeep(parts: Parts, signal: AbortSignal): void {
  const { config, storage, engines, responses } = parts
  async function repeat(job: string, work: () => Promise<unknown> | void): Promise<void> {
    // Signing out must end a feed also while the server drains.
    while (!signal.aborted || job === 'responses') {
      try {
        await work()
      } catch (error) {
        if (storage.isReady()) log('error', 'upkeep_failed', { job, error: kindOf(error) })
      }
      await sleep(TICK_MS)
    }
  }

  let readAt: number | undefined
  async function reloadPeople(): Promise<void> {
    const { mtimeMs } = await stat(config.path)
    if (mtimeMs === readAt) return
    try {
      const { allow, admins } = (await loadTeamConfig(config.path)).team
      Object.assign(config.team, { allow, admins })
    } catch (error) {
      // The message is about the administrator's own file, and quotes no value.
      log('error', 'configuration_not_reloaded', {
        message: error instanceof UsageError ? error.message : kindOf(error),
      })
    }
    await revokeUnlisted(parts)
    readAt = mtimeMs
  }

  /** Opening an engine also erases what was deleted while no engine ran. Another replica sweeps the people whom it holds. */
  let swept: { at: number; days?: number } | undefined
  async function sweep(): Promise<void> {
    const days = await retentionDays(storage.records)
    if (swept && swept.days === days && Date.now() - swept.at < SWEEP_MS) return
    await storage.records.removeExpired()
    for (const { person } of await storage.records.list('person')) {
      const wasOpen = engines.all().some((seat) => seat.person === person)
      const found = signal.aborted ? undefined : await engines.locate(person)
      if (!found || !('seat' in found)) continue
      const { seat } = found
      const { usedAt } = seat
      await Promise.race([
        deleteOldConversations(seat.engine, days),
        new Promise((resolve) => seat.ended.addEventListener('abort', resolve)),
      ])
      if (!wasOpen && seat.open === 0 && seat.usedAt === usedAt && !seat.engine.hasWork()) await engines.close(person)
    }
    swept = { at: Date.now(), days }
  }

  void repeat('reload', reloadPeople)
  void repeat('responses', () => responses.check())
  void repeat('sweep', sweep)
  void repeat('idle', () => engines.closeIdle())
  void repeat('orphans', async () => {
    for (const person of await storage.orphans()) await engines.locate(person)
  })
}

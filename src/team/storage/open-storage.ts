import { type DataLock, dataFolder, lockDataFolder } from '../../launcher/data-lock'
import type { TeamSettings } from '../team-config'
import { openFolderStorage } from './folder-storage'
import type { TeamStorage } from './team-storage'

/** The database if there is one, and else the data folder with its lock. */
export async function openStorage(
  { database, failoverMs }: TeamSettings,
  dataDir: string | undefined,
): Promise<{ storage: TeamStorage; lock?: DataLock }> {
  if (database)
    return { storage: await (await import('./postgres/postgres-storage')).openPostgresStorage(database, failoverMs) }
  const folder = dataFolder(dataDir)
  const lock = await lockDataFolder(folder, '')
  return { storage: await openFolderStorage(folder, lock.requireHeld), lock }
}

import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { isInside } from '../../engine/approvals/path-patterns'
import type { Snapshots, Workspace } from '../../engine/projects/workspace'
import { snapshotsFolder } from '../../engine/storage/paths'
import { compareSnapshots } from './compare-snapshots'
import { completeFolder, findFolder, linkTo, listFiles } from './folders'
import { gitLine, headOf, rootOf } from './git'
import { ProjectLister } from './project-lister'
import { prepareRestore } from './restore-files'
import { ShadowRepository } from './shadow-repository'
import { headText, takeSnapshot } from './take-snapshot'

/** Each key that follows an `@` asks for the files again. */
const LISTING_KEPT_MS = 3000
/** What a snapshot remembers for the next has every file's name, so only a few conversations keep it. */
const CONVERSATIONS_KEPT = 3

type Kept = { shadow: ShadowRepository; lister?: ProjectLister }

/** A repository of dotfiles spans the whole home folder, and one that ignores the folder knows nothing of it. */
async function projectRootOf(folder: string): Promise<string | undefined> {
  const [root, home] = await Promise.all([rootOf(folder), findFolder(homedir())])
  if (!root || (home && isInside(root, home))) return undefined
  return root !== folder && (await gitLine(['check-ignore', '.'], folder)) ? undefined : root
}

/** `beforeWrite` throws if the data folder must not be written. */
export function createWorkspace(dataDir: string, beforeWrite?: () => void): Workspace {
  const listings = new Map<string, Promise<string[]>>()
  /** By conversation, the latest last. */
  const recent = new Map<string, Kept>()

  function keptFor(id: string): Kept {
    const kept = recent.get(id) ?? { shadow: new ShadowRepository(resolve(dataDir, snapshotsFolder(id))) }
    recent.delete(id)
    recent.set(id, kept)
    for (const old of [...recent.keys()].slice(0, -CONVERSATIONS_KEPT)) recent.delete(old)
    return kept
  }

  function snapshotsOf(conversationId: string): Snapshots {
    const kept = keptFor(conversationId)
    const { shadow } = kept
    return {
      async take(given, before) {
        const takenAt = Date.now()
        const folder = await findFolder(given)
        const root = folder && (await projectRootOf(folder))
        if (!folder || !root) return undefined
        beforeWrite?.()
        if (kept.lister?.root !== root) kept.lister = new ProjectLister(root)
        const place = { lister: kept.lister, folder, ownFolder: (await findFolder(resolve(dataDir))) ?? '' }
        return { ...(await takeSnapshot(shadow, place, before?.takenAt)), takenAt }
      },
      compare: (before, after) => compareSnapshots(shadow, before, after),
      read: ({ tree }, path) => shadow.run(['cat-file', 'blob', `${tree}:${path}`]),
      currentHead: ({ root }) => headText(root),
      prepareRestore: (...request) => prepareRestore(shadow, ...request),
    }
  }

  return {
    snapshotsOf,
    findFolder,
    completeFolder,
    linkTo,
    async branchOf(folder) {
      const { branch, commit } = await headOf(folder)
      return branch || commit.slice(0, 7) || undefined
    },
    listFiles(folder) {
      const kept = listings.get(folder)
      if (kept) return kept
      const listing = listFiles(folder)
      listings.set(folder, listing)
      setTimeout(() => listings.delete(folder), LISTING_KEPT_MS).unref()
      return listing
    },
  }
}

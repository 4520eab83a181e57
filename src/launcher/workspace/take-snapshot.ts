import { accessSync, constants } from 'node:fs'
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import type { Snapshot } from '../../engine/projects/workspace'
import { MB } from '../../transcript/limits'
import { fromRaw, headOf, rawFields, rawPath, toRaw } from './git'
import { ProjectFiles } from './project-files'
import type { ProjectLister } from './project-lister'
import type { ShadowRepository } from './shadow-repository'

const MOST_FILE_MB = 20
const MOST_NEW_MB = 2000
const MOST_FILES = 200_000
const LOOKS_AT_ONCE = 500

export async function headText(root: string): Promise<string> {
  const { commit, branch } = await headOf(root)
  return `${commit} ${branch}`
}

type Sorted = Pick<Snapshot, 'unseen' | 'large'> & { saved: string[]; dropped: string[]; ownerOnly: string[] }

/** Decides which of these new or changed paths can be saved. git would give up on all of them for one that cannot. */
async function sortOut(root: string, paths: Iterable<string>): Promise<Sorted> {
  const files = new ProjectFiles(root)
  const [saved, dropped, unseen, large]: [string[], string[], string[], [string, string][]] = [[], [], [], []]
  const ownerOnly: string[] = []
  let bytes = 0
  function canSave(path: string): boolean {
    const stats = files.stat(path)
    if (!stats) return false
    if (stats.isFile() && stats.size > MOST_FILE_MB * MB) {
      large.push([fromRaw(path), `${stats.size}:${stats.mtimeMs}`])
      return false
    }
    if (stats.isFile()) accessSync(rawPath(root, path), constants.R_OK)
    else if (!stats.isSymbolicLink()) {
      if (!stats.isDirectory()) unseen.push(fromRaw(path))
      return false
    }
    if ((stats.mode & 0o077) === 0) ownerOnly.push(path)
    bytes += stats.size
    return true
  }
  for (const path of paths) {
    try {
      ;(canSave(path) ? saved : dropped).push(path)
    } catch {
      dropped.push(path)
      unseen.push(fromRaw(path))
    }
    if ((saved.length + dropped.length) % LOOKS_AT_ONCE === 0) await yieldToOthers()
  }
  if (bytes > MOST_NEW_MB * MB) throw new Error(`the repository has over ${MOST_NEW_MB} MB of files to save`)
  return { saved, dropped, ownerOnly, unseen, large: Object.fromEntries(large) }
}

/**
 * A move keeps a file's times. An edit in place keeps its time of creation too, so a known path must also have an old
 * time of change. A file system that does not record creation gives 0.
 */
function movedSince(root: string, paths: string[], newPaths: ReadonlySet<string>, time: number): string[] {
  const files = new ProjectFiles(root)
  return paths.flatMap((path) => {
    const { birthtimeMs = 0, mtimeMs = time } = files.stat(path) ?? {}
    return birthtimeMs > 0 && birthtimeMs < time && (newPaths.has(path) || mtimeMs < time) ? fromRaw(path) : []
  })
}

/** `ownFolder` is Upshot's data folder, which may lie inside the project. */
type Place = { lister: ProjectLister; folder: string; ownFolder: string }

/** The project's git says which files count, and the shadow's index says which of them have changed. */
export async function takeSnapshot(
  shadow: ShadowRepository,
  { lister, folder, ownFolder }: Place,
  since?: number,
): Promise<Snapshot> {
  const { root } = lister
  await shadow.prepare()
  const [{ files: listed, skipped, empty }, known, changed, head] = await Promise.all([
    lister.list(),
    shadow.paths(root),
    shadow.run(['diff-files', '-z', '--name-only'], { root }).then(rawFields),
    headText(root),
  ])
  if (listed.length > MOST_FILES) throw new Error(`the repository has over ${MOST_FILES.toLocaleString('en')} files`)
  const own = ownFolder.startsWith(`${root}/`) ? `${toRaw(ownFolder.slice(root.length + 1))}/` : '\0'
  const wanted = new Set(listed.filter((path) => !path.startsWith(own)))
  const added = new Set([...wanted].filter((path) => !known.has(path)))
  const toLookAt = [...changed.filter((path) => wanted.has(path)), ...added]
  const { saved, dropped, ownerOnly, unseen, large } = await sortOut(root, toLookAt)
  const gone = [...[...known].filter((path) => !wanted.has(path)), ...dropped.filter((path) => known.has(path))]
  await shadow.markOwnerOnly(ownerOnly)
  const tree = await shadow.update(root, saved, gone)
  const movedIn = since === undefined ? undefined : movedSince(root, saved, added, since)
  return {
    root,
    folder,
    tree,
    head,
    large,
    unseen: [...unseen, ...skipped.map(fromRaw)],
    empty: empty.map(fromRaw),
    movedIn,
  }
}

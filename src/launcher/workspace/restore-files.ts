import { chmod, mkdir, readdir, readFile, readlink, rename, rm, rmdir, symlink, writeFile } from 'node:fs/promises'
import { ApiError } from '../../engine/api/api-error'
import type { Snapshot } from '../../engine/projects/workspace'
import { changedPaths, MODES, type TreeChange, type Version } from './compare-snapshots'
import { fromRaw, rawPath } from './git'
import { ProjectFiles, parentsOf } from './project-files'
import type { ShadowRepository } from './shadow-repository'

const MOST_NAMED = 5

/** Compares the bytes themselves, since a file's size and time can stay the same through an edit. */
async function isAs(root: string, path: string, { mode }: Version, bytes: Buffer | undefined): Promise<boolean> {
  const stats = new ProjectFiles(root).stat(path)
  if (!bytes) return !stats || stats.isDirectory()
  if (mode === MODES.link)
    return stats?.isSymbolicLink() === true && bytes.equals(await readlink(rawPath(root, path), 'buffer'))
  return stats?.isFile() === true && stats.size === bytes.length && bytes.equals(await readFile(rawPath(root, path)))
}

async function holdsOnly(root: string, folder: string, removed: ReadonlySet<string>): Promise<boolean> {
  const files = new ProjectFiles(root)
  const paths = (await readdir(rawPath(root, folder), 'latin1')).map((name) => `${folder}/${name}`)
  for (const path of paths)
    if (files.stat(path)?.isDirectory() ? !(await holdsOnly(root, path, removed)) : !removed.has(path)) return false
  return true
}

/** Whether something that is to stay stands where the file must go. */
async function isBlocked(root: string, path: string, removed: ReadonlySet<string>): Promise<boolean> {
  const files = new ProjectFiles(root)
  const obstacle = files.obstacleAbove(path)
  if (obstacle !== undefined) return !removed.has(obstacle)
  return files.stat(path)?.isDirectory() === true && !(await holdsOnly(root, path, removed))
}

/** The paths that are as neither snapshot has them. Reading both versions also proves that both can be restored. */
async function findConflicts(shadow: ShadowRepository, root: string, changes: TreeChange[]): Promise<string[]> {
  const matched = new Set<string>()
  for (const side of ['before', 'after'] as const)
    for await (const [change, bytes] of shadow.withBlobs(changes, (it) => it[side].id))
      if (await isAs(root, change.path, change[side], bytes)) matched.add(change.path)
  const removed = new Set(changes.flatMap(({ path, after }) => (after.id ? [] : path)))
  for (const { path, after } of changes) if (after.id && (await isBlocked(root, path, removed))) matched.delete(path)
  return changes.flatMap(({ path }) => (matched.has(path) ? [] : fromRaw(path)))
}

/** Also removes the folders that this leaves empty, except the one that the agent works in and those that were empty before. */
async function removeFile({ root, folder, empty }: Snapshot, path: string): Promise<void> {
  if (new ProjectFiles(root).stat(path)?.isDirectory() !== false) return
  await rm(rawPath(root, path))
  for (const parent of parentsOf(path).reverse()) {
    if (`${root}/${fromRaw(parent)}` === folder || empty?.includes(`${fromRaw(parent)}/`)) return
    await rmdir(rawPath(root, parent)).catch(() => {})
  }
}

async function removeEmptyFolders(root: string, folder: string): Promise<void> {
  for (const name of await readdir(rawPath(root, folder), 'latin1'))
    if (new ProjectFiles(root).stat(`${folder}/${name}`)?.isDirectory())
      await removeEmptyFolders(root, `${folder}/${name}`)
  await rmdir(rawPath(root, folder))
}

/** Replaces the file at once or not at all. A file that exists keeps its permissions, unless the exchange changed them. */
async function putFile(
  root: string,
  { path, before, after }: TreeChange,
  bytes: Buffer,
  isOwnerOnly: boolean,
): Promise<void> {
  const parent = parentsOf(path).at(-1) ?? '.'
  const stats = new ProjectFiles(root).stat(path)
  if (stats?.isDirectory()) await removeEmptyFolders(root, path)
  await mkdir(rawPath(root, parent), { recursive: true })
  const draft = rawPath(root, `${parent}/.upshot-${crypto.randomUUID()}`)
  const isExecutable = after.mode === MODES.executable
  try {
    if (after.mode === MODES.link) await symlink(bytes, draft)
    else if (stats?.isFile()) {
      const mode = stats.mode & 0o777
      await writeFile(draft, bytes, { flag: 'wx', mode })
      const switched = isExecutable ? mode | ((mode & 0o444) >> 2) : mode & 0o666
      await chmod(draft, before.mode === after.mode ? mode : switched)
    } else
      await writeFile(draft, bytes, {
        flag: 'wx',
        mode: (isExecutable ? 0o777 : 0o666) & (isOwnerOnly ? 0o700 : 0o777),
      })
    await rename(draft, rawPath(root, path))
  } finally {
    await rm(draft, { force: true })
  }
}

/** Changes when the file is written or replaced. Nothing if there is no file at this path. */
function stampOf(root: string, path: string): string | undefined {
  const stats = new ProjectFiles(root).stat(path)
  return stats?.isDirectory() === false ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : undefined
}

export async function prepareRestore(
  shadow: ShadowRepository,
  from: Snapshot,
  to: Snapshot,
  paths: readonly string[],
): Promise<() => Promise<void>> {
  const { root } = to
  const wanted = new Set(paths)
  const changes = (await changedPaths(shadow, from, to)).filter(({ path }) => wanted.has(fromRaw(path)))
  const stamps = new Map(changes.map(({ path }) => [path, stampOf(root, path)]))
  const conflicts = await findConflicts(shadow, root, changes)
  if (conflicts.length > 0) {
    const more = conflicts.length > MOST_NAMED ? ` and ${conflicts.length - MOST_NAMED} more` : ''
    const names = `${conflicts.slice(0, MOST_NAMED).join(', ')}${more} ${conflicts.length > 1 ? 'have' : 'has'}`
    throw new ApiError(409, 'changed_since', `${names} changed since then. To keep that work, nothing was changed.`)
  }
  const ownerOnly = await shadow.ownerOnly()
  /** A revert of many files takes seconds, in which an editor may save one of them. */
  function requireUntouched(path: string): void {
    const stamp = stampOf(root, path)
    if (stamp !== undefined && stamp !== stamps.get(path))
      throw new ApiError(
        409,
        'changed_since',
        `${fromRaw(path)} changed just now. To keep that work, Upshot stopped before it. Other files may have been changed already.`,
      )
  }
  return async () => {
    // Removals go first, since a file may have taken a folder's place, or differ from another only in case.
    for (const { path, after } of changes) {
      if (after.id) continue
      requireUntouched(path)
      await removeFile(to, path)
    }
    for await (const [change, bytes] of shadow.withBlobs(changes, ({ after }) => after.id)) {
      if (!bytes) continue
      requireUntouched(change.path)
      await putFile(root, change, bytes, ownerOnly.has(change.path))
    }
  }
}

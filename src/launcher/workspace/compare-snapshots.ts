import type { FileDifference } from '../../engine/api/project-contract'
import type { Snapshot } from '../../engine/projects/workspace'
import { fromRaw, rawFields } from './git'
import { parentsOf } from './project-files'
import type { ShadowRepository } from './shadow-repository'

export const MODES = { absent: '000000', executable: '100755', link: '120000' }

/** A file's state in one snapshot. It has no `id` where it does not exist. */
export type Version = { mode: string; id?: string }
/** `path` and `from` are raw. */
export type TreeChange = { path: string; from?: string; before: Version; after: Version }

/** Takes the entries of git's raw format from the front of `fields`, which is reversed. */
function takeChanges(fields: string[]): TreeChange[] {
  const versionOf = (mode = '', id?: string): Version => ({ mode, id: mode === MODES.absent ? undefined : id })
  const changes: TreeChange[] = []
  while (fields.at(-1)?.startsWith(':')) {
    const [oldMode, newMode, oldId, newId, status] = fields.pop()?.slice(1).split(' ') ?? []
    const from = status?.startsWith('R') ? fields.pop() : undefined
    changes.push({
      from,
      path: fields.pop() ?? '',
      before: versionOf(oldMode, oldId),
      after: versionOf(newMode, newId),
    })
  }
  return changes
}

async function diffTrees(shadow: ShadowRepository, a: Snapshot, b: Snapshot, flags: string[]): Promise<string[]> {
  if (a.tree === b.tree) return []
  return rawFields(await shadow.run(['diff-tree', '-r', '-z', '--raw', ...flags, a.tree, b.tree])).reverse()
}

/** One change for each path, so a rename is two. */
export async function changedPaths(shadow: ShadowRepository, from: Snapshot, to: Snapshot): Promise<TreeChange[]> {
  return takeChanges(await diffTrees(shadow, from, to, ['--no-renames']))
}

function unseenIn({ unseen }: Snapshot): (path: string) => boolean {
  const paths = new Set(unseen)
  return (path) => paths.has(path) || parentsOf(path).some((parent) => paths.has(`${parent}/`))
}

export async function compareSnapshots(
  shadow: ShadowRepository,
  before: Snapshot,
  after: Snapshot,
): Promise<FileDifference[]> {
  const fields = await diffTrees(shadow, before, after, ['--find-renames', '--numstat'])
  const [wasUnseen, isUnseen] = [unseenIn(before), unseenIn(after)]
  const [wasLarge, isLarge] = [new Map(Object.entries(before.large)), new Map(Object.entries(after.large))]
  const movedIn = new Set(after.movedIn)
  const uncounted = { how: 'modified', added: 0, removed: 0 } as const

  const changes = takeChanges(fields)
  const savedBefore = new Set(changes.map((change) => change.before.id))
  const files = changes.map((change): FileDifference => {
    // The counts follow in the same order. A rename's two paths come after its counts.
    const [added = '', removed = ''] = fields.pop()?.split('\t') ?? []
    if (change.from !== undefined) fields.length -= 2
    const [path, from] = [fromRaw(change.path), change.from && fromRaw(change.from)]
    const how = from ? 'renamed' : !change.before.id ? 'added' : change.after.id ? 'modified' : 'deleted'
    if (wasLarge.has(path) || isLarge.has(from ?? path)) return { ...uncounted, path, from, unsaved: 'too-large' }
    if ((how === 'added' || from) && wasUnseen(path)) return { ...uncounted, path, from, unsaved: 'ignored-before' }
    if ((how === 'deleted' || from) && isUnseen(from ?? path))
      return { ...uncounted, path, from, unsaved: 'ignored-after' }
    const [was, is] = [change.before, change.after].map(({ mode }) => mode === MODES.executable)
    return {
      path,
      from,
      how,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
      isBinary: added === '-' || undefined,
      isExecutable: how === 'deleted' || was === is ? undefined : is,
      unsaved: !from && movedIn.has(path) && !savedBefore.has(change.after.id) ? 'moved-in' : undefined,
    }
  })

  const listed = new Set(files.map(({ path }) => path))
  for (const path of new Set([...wasLarge.keys(), ...isLarge.keys()])) {
    if (listed.has(path) || wasLarge.get(path) === isLarge.get(path) || wasUnseen(path) || isUnseen(path)) continue
    const how = !wasLarge.has(path) ? 'added' : isLarge.has(path) ? 'modified' : 'deleted'
    files.push({ ...uncounted, path, how, unsaved: 'too-large' })
  }
  return files
}

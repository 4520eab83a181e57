import { MB } from '../../transcript/limits'
import { ApiError } from '../api/api-error'
import type { ChangedFile, ChangeSet, FileTexts, Revert } from '../api/project-contract'
import type { Store } from '../storage/store'
import { type ChangeRecord, extendWhole, readRecord, writeRecord } from './change-records'
import type { Snapshot, Snapshots } from './workspace'

const MOST_SHOWN_BYTES = MB

export async function changeSetOf(record: ChangeRecord, snapshots: Snapshots): Promise<ChangeSet> {
  const { before, after, problem, isShared, hasGaps } = record
  if (!before || before.root !== after?.root) return { problem }
  const [named, reverted] = [new Set(record.named), new Set(record.reverted)]
  const files = (await snapshots.compare(before, after)).map((file) => ({
    ...file,
    isNamed: [file.path, file.from].some((path) => named.has(`${after.root}/${path}`)),
    isReverted: reverted.has(file.path) || undefined,
  }))
  return { files, isShared, hasGaps, hasHeadMoved: before.head !== after.head }
}

type Found = { before: Snapshot; after: Snapshot; files: ChangedFile[] }

/** A request can name only files that the record has as changed. A file that was moved in can be read, but not reverted. */
async function findFiles(
  record: ChangeRecord,
  snapshots: Snapshots,
  paths: readonly string[],
  use: 'read' | 'revert',
): Promise<Found> {
  const { before, after } = record
  if (!before || !after) throw new ApiError(404, 'not_found', 'Upshot has no snapshots of these changes.')
  const byPath = new Map((await changeSetOf(record, snapshots)).files?.map((file) => [file.path, file]))
  const files = paths.map((path) => {
    const file = byPath.get(path)
    if (!file) throw new ApiError(404, 'not_found', `${path} is not among these changes.`)
    if (file.unsaved && !(use === 'read' && file.unsaved === 'moved-in'))
      throw new ApiError(409, 'unsaved', `Upshot has not saved both versions of ${path}.`)
    return file
  })
  return { before, after, files }
}

export async function textsOf(record: ChangeRecord, snapshots: Snapshots, path: string): Promise<FileTexts> {
  const { before, after, files } = await findFiles(record, snapshots, [path], 'read')
  const { how, from = path } = files[0] as ChangedFile
  const sides = await Promise.all([
    how === 'added' ? undefined : snapshots.read(before, from),
    how === 'deleted' ? undefined : snapshots.read(after, path),
  ])
  if (sides.some((bytes) => bytes && bytes.length > MOST_SHOWN_BYTES)) return { isTooLarge: true }
  const [old = '', now = ''] = sides.map((bytes) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes))
  return { before: old, after: now }
}

type Reverting = {
  id: string
  store: Store
  snapshots: Snapshots
  hasLiveRun: (root: string) => Promise<boolean>
}

/** Undoing a revert is the same work in the other direction, with the same checks. */
export async function revert({ exchange, paths, undo }: Revert, context: Reverting): Promise<void> {
  const { id, store, snapshots, hasLiveRun } = context
  const record = await readRecord(store, id, exchange)
  const { before, after, files } = await findFiles(record, snapshots, paths, 'revert')
  if (await hasLiveRun(after.root))
    throw new ApiError(409, 'busy', 'An agent is working in this repository. Wait for it, or stop it, and try again.')
  if ((await snapshots.currentHead(after)) !== after.head)
    throw new ApiError(
      409,
      'head_moved',
      'There has been a commit or a checkout since this exchange, so nothing was changed. Use git to go back.',
    )
  const touched = files.flatMap(({ path, from }) => (from === undefined ? [path] : [path, from]))
  const restore = await (undo
    ? snapshots.prepareRestore(before, after, touched)
    : snapshots.prepareRestore(after, before, touched))

  // The files count as reverted from before the first write until after the last, so a failure halfway can be undone.
  const asked = new Set(paths)
  const others = (record.reverted ?? []).filter((path) => !asked.has(path))
  await writeRecord(store, id, exchange, { ...record, reverted: [...others, ...asked] })
  await restore()
  if (undo) await writeRecord(store, id, exchange, { ...record, reverted: others })
  // The revert stands even if the whole conversation's changes cannot be brought up to date.
  const now = await snapshots.take(after.folder).catch(() => undefined)
  if (now) await extendWhole(store, id, { after: now })
}

import { actionOf } from '../../transcript/action'
import { toArray } from '../../transcript/list'
import type { Exchange } from '../../transcript/model'
import { changesPath } from '../storage/paths'
import { readJsonFile, type Store } from '../storage/store'
import type { Snapshot, Workspace } from './workspace'

/** An exchange's number, counted from 1, or the whole conversation. */
export type Span = number | 'all'

/** What is stored about one span. It has no `after` while its run is live, or if Upshot was killed meanwhile. */
export type ChangeRecord = {
  before?: Snapshot
  after?: Snapshot
  problem?: string
  /** The absolute paths that editing tools named. */
  named?: string[]
  reverted?: string[]
  isShared?: boolean
  hasGaps?: boolean
}

export async function readRecord(store: Store, id: string, span: Span): Promise<ChangeRecord> {
  return (await readJsonFile<ChangeRecord>(store, changesPath(id, span))) ?? {}
}

export function writeRecord(store: Store, id: string, span: Span, record: ChangeRecord): Promise<void> {
  return store.write(changesPath(id, span), JSON.stringify(record))
}

/** Extends the whole conversation's record to the end of this one. */
export async function extendWhole(store: Store, id: string, added: ChangeRecord): Promise<void> {
  const whole = await readRecord(store, id, 'all')
  await writeRecord(store, id, 'all', {
    before: whole.before ?? added.before,
    after: added.after,
    named: [...new Set([...(whole.named ?? []), ...(added.named ?? [])])],
    isShared: whole.isShared || added.isShared,
    hasGaps: whole.hasGaps || (whole.after && whole.after.tree !== added.before?.tree),
  })
}

/** The real paths of the files that editing tools named, whichever way each was written. */
export async function namedIn(exchanges: readonly Exchange[], folder: string, workspace: Workspace): Promise<string[]> {
  const calls = exchanges.flatMap(({ changes }) => (changes ? toArray(changes) : []))
  const named = new Set<string>()
  for (const path of new Set(calls.flatMap((call) => actionOf(call).paths))) {
    // The file itself may be gone, or be a link, so only its folder is resolved.
    const [, parent = '.', name] = /^(.*[\\/])?(.*)$/s.exec(path) ?? []
    const real = await workspace.findFolder(parent, folder)
    named.add(real ? `${real}/${name}` : path.startsWith('/') ? path : `${folder}/${path}`)
  }
  return [...named]
}

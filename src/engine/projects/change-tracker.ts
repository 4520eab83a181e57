import { causeOf } from '../../backends/backend'
import type { Exchange } from '../../transcript/model'
import type { Store } from '../storage/store'
import { type ChangeRecord, extendWhole, namedIn, readRecord, type Span, writeRecord } from './change-records'
import type { Workspace } from './workspace'

/** Takes a snapshot of the folder before and after each run. A snapshot that fails never fails the run. */
export class ChangeTracker {
  readonly workspace: Workspace
  private readonly store: Store
  /** By conversation, the end of its last piece of work. */
  private readonly queues = new Map<string, Promise<unknown>>()
  /** By conversation, the runs that have had their first snapshot and not yet their second. */
  private readonly live = new Map<string, { root: string; isShared: boolean }>()
  private reverting: Promise<unknown> = Promise.resolve()

  constructor(workspace: Workspace, store: Store) {
    this.workspace = workspace
    this.store = store
  }

  private inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.queues.get(id) ?? Promise.resolve()).then(work)
    const done: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.queues.get(id) === done && this.queues.delete(id))
    this.queues.set(id, done)
    return result
  }

  private track(id: string, exchange: number, work: () => Promise<void>): Promise<void> {
    const noteProblem = (error: unknown): Promise<void> =>
      writeRecord(this.store, id, exchange, { problem: causeOf(error) }).catch(() => {})
    return this.inTurn(id, () => work().catch(noteProblem))
  }

  /** The prompt must not be sent before this resolves. `exchange` counts from 1. */
  begin(id: string, exchange: number, folder: string): Promise<void> {
    const { reverting } = this
    return this.track(id, exchange, async () => {
      await reverting
      const before = await this.workspace.snapshotsOf(id).take(folder)
      if (!before) return
      await writeRecord(this.store, id, exchange, { before })
      const others = [...this.live].filter(([other, { root }]) => other !== id && root === before.root)
      for (const [, run] of others) run.isShared = true
      this.live.set(id, { root: before.root, isShared: others.length > 0 })
    })
  }

  /** All that the run changed counts for its first exchange. */
  end(id: string, exchanges: readonly Exchange[]): Promise<void> {
    const { store, workspace } = this
    const exchange = (exchanges[0]?.index ?? -1) + 1
    return this.track(id, exchange, async () => {
      try {
        const { before, after: known } = await readRecord(store, id, exchange)
        if (!before || known) return
        const after = await workspace.snapshotsOf(id).take(before.folder, before)
        if (after?.root !== before.root) throw new Error('the folder is no longer in the same git repository')
        const named = await namedIn(exchanges, before.folder, workspace)
        const record = { before, after, named, isShared: this.live.get(id)?.isShared }
        await writeRecord(store, id, exchange, record)
        await extendWhole(store, id, record)
      } finally {
        this.live.delete(id)
      }
    })
  }

  /** Waits for the snapshot that is being taken, so that a page can ask as soon as it has seen the run end. */
  async recordOf(id: string, span: Span): Promise<ChangeRecord> {
    await this.queues.get(id)
    return readRecord(this.store, id, span)
  }

  /** Reverts run one at a time, and no prompt is sent while one is under way. */
  asRevert(id: string, work: () => Promise<void>): Promise<void> {
    const { reverting } = this
    const result = this.inTurn(id, () => reverting.then(work))
    this.reverting = result.catch(() => {})
    return result
  }

  /** Resolves once nothing more will be written for the conversation. */
  async settled(id: string): Promise<void> {
    await this.queues.get(id)
  }
}

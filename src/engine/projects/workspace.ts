import type { FileDifference } from '../api/project-contract'

/** A repository's files at one moment. It is stored as JSON, and the bytes are wherever `Snapshots` keeps them. */
export type Snapshot = {
  /** The real path of the repository's root. */
  root: string
  /** The real path of the conversation's folder. */
  folder: string
  /** Equal for snapshots whose saved files are equal. */
  tree: string
  /** The commit and the branch. */
  head: string
  /** What existed but was not saved: ignored files, nested repositories and the like. A folder ends with a slash. */
  unseen: string[]
  /** The folders that held nothing, each with a slash at its end. git does not keep them. */
  empty?: string[]
  /** The size and time of each file that was too large to save. */
  large: Record<string, string>
  /** When it was begun, by this machine's clock. */
  takenAt?: number
  /** The new or changed files that the file system says are older than the snapshot before. */
  movedIn?: string[]
}

/** One conversation's snapshots. The engine makes one call that writes at a time. */
export type Snapshots = {
  /** Resolves with nothing unless the folder is in a git repository. `before` is the snapshot that it will be compared with. */
  take(folder: string, before?: Snapshot): Promise<Snapshot | undefined>
  compare(before: Snapshot, after: Snapshot): Promise<FileDifference[]>
  /** The bytes of a file that the snapshot has. */
  read(snapshot: Snapshot, path: string): Promise<Uint8Array>
  /** The commit and the branch that the snapshot's repository is on now. */
  currentHead(snapshot: Snapshot): Promise<string>
  /**
   * Checks that each path is as one of the two snapshots has it, so that nothing unsaved can be lost, and rejects if not.
   * The function that it resolves with makes the paths as `to` has them.
   */
  prepareRestore(from: Snapshot, to: Snapshot, paths: readonly string[]): Promise<() => Promise<void>>
}

/** The folders of the machine that the engine runs on. A host that must not show its files has none. */
export type Workspace = {
  snapshotsOf(conversationId: string): Snapshots
  /** The real path of a folder, with slashes, or nothing if there is no such folder. `~` is the home folder. */
  findFolder(path: string, base?: string): Promise<string | undefined>
  /** The folders whose paths start with what has been typed. */
  completeFolder(typed: string, base?: string): Promise<string[]>
  branchOf(folder: string): Promise<string | undefined>
  /** The files in a folder that git does not ignore, by their paths from there. */
  listFiles(folder: string): Promise<readonly string[]>
  /** The `file:` address of a file, if it exists and is really inside the folder. */
  linkTo(folder: string, path: string): Promise<string | undefined>
}

/* The bodies of the routes about a project's folder and its changes. docs/coding-agents.md describes them. */

/** `branch` is a commit's short id while HEAD is detached, and is absent outside a git repository. */
export type Project = { folder?: string; branch?: string }

/** How one file differs between two snapshots. Paths start at the repository's root, and use slashes. */
export type FileDifference = {
  path: string
  /** The earlier path of a renamed file. */
  from?: string
  how: 'added' | 'modified' | 'deleted' | 'renamed'
  added: number
  removed: number
  isBinary?: boolean
  /** Present if the file has become executable, or has stopped being so. */
  isExecutable?: boolean
  /** Why a snapshot lacks this file although it may have existed. Such a file is never reverted. */
  unsaved?: 'ignored-before' | 'ignored-after' | 'too-large' | 'moved-in'
}

/** `isNamed` is true if an editing tool named the file. */
export type ChangedFile = FileDifference & { isNamed: boolean; isReverted?: boolean }

/** The changes of one exchange, or of a whole conversation. Without `files` there are no snapshots to compare. */
export type ChangeSet = {
  files?: ChangedFile[]
  /** Why a snapshot failed. */
  problem?: string
  /** Another conversation had a run in the same repository meanwhile. */
  isShared?: boolean
  /** The folder also changed between exchanges. */
  hasGaps?: boolean
  /** A commit or a checkout happened meanwhile. */
  hasHeadMoved?: boolean
}

/** A side on which the file does not exist is empty. */
export type FileTexts = { before: string; after: string } | { isTooLarge: true }

/** `exchange` counts from 1. With `undo`, the files go back to how that exchange left them. */
export type Revert = { exchange: number; paths: string[]; undo?: boolean }

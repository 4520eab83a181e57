import type { Entry } from './backend'

export type FileItem =
  | Entry
  /** What the file says about the events that follow. */
  | { type: 'context'; cwd?: string; sessionId?: string }
  | { type: 'fault'; line: number; message: string }

export type Emit = (item: FileItem) => void
/** `isBroken` says that the source failed before its end. */
export type FormatReader = { line(text: string, number: number): void; end(isBroken?: boolean): void }

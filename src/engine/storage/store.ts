export type Unlock = () => void

/** `stamp` changes whenever the file does. */
export type Listed = { name: string; stamp: string }

/** `end` is the position after `text`. Positions are the store's own, and grow with each append. */
export type TextPiece = { text: string; end: number }

/**
 * A folder of files, on disk, in IndexedDB or in memory. Paths use slashes, and come from `paths.ts`. A file is either
 * appended to as text or written whole. The engine never has two writes to one file under way.
 */
export type Store = {
  /** The files that are directly in a folder. A folder that is not there is empty. */
  list(folder: string): Promise<Listed[]>
  stamp(path: string): Promise<string | undefined>
  /** Each piece but the last ends with a line. A file that is not there has no pieces. */
  readText(path: string, from?: number): AsyncIterable<TextPiece>
  /** The last `bytes` of a file that is longer than that. */
  tail?(path: string, bytes: number): Promise<string | undefined>
  /** Adds all of the text or none, and resolves with the new end. Rejects if the file is shorter than `knownEnd`. */
  append(path: string, text: string, knownEnd?: number): Promise<number>
  read(path: string): Promise<Uint8Array | undefined>
  /** Replaces the file at once or not at all. */
  write(path: string, data: Uint8Array | string): Promise<void>
  /** Replaces `to` at once or not at all. */
  move(from: string, to: string): Promise<void>
  /** Only for a file that is never appended to again, so that the copy may share its bytes. */
  copy(from: string, to: string): Promise<void>
  /** Removes a file, or a folder with all that is in it. */
  remove(path: string): Promise<void>
  /** Resolves once the file would survive a power cut. */
  sync(path: string): Promise<void>
  /** For a host that can compress more cheaply than with `CompressionStream`. */
  gzip?(text: string): Promise<Uint8Array>
  /** Where another program on this machine finds the file. */
  locate?(path: string): string
  /** Present when other engines use the same store, as the tabs of one browser do. */
  sharing?: {
    /** Waits to be the only writer of a conversation, and rejects if `signal` aborts first. An engine that dies lets go. */
    lock(id: string, signal?: AbortSignal): Promise<Unlock>
    /** Reports what other engines write. `text` is what they appended, if they did. */
    watch(listener: (path: string, text?: string) => void): void
  }
}

export async function readWholeText(store: Store, path: string): Promise<string> {
  let whole = ''
  for await (const { text } of store.readText(path)) whole += text
  return whole
}

/** Nothing for a file that is missing or damaged. */
export async function readJsonFile<Value>(store: Store, path: string): Promise<Value | undefined> {
  try {
    return JSON.parse(await readWholeText(store, path)) as Value
  } catch {
    return undefined
  }
}

/** A piece's lines. A last line that lacks its newline is one of them. */
export function linesIn(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n')
}

/* Where each part of a conversation is stored. docs/storage.md describes them. */

export const SAFE_ID = /^[\w-]{1,100}$/
export const LOGS = 'conversations'
export const RULES = 'rules.json'
export const CATALOG = 'indexes/catalog.json'

/** FNV-1a. */
export function hashOf(text: string): string {
  let hash = 0xcbf29ce484222325n
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return hash.toString(36)
}

/** An id from a server or an import becomes a file's name, so one that could be a path is hashed. */
export function safeName(id: string): string {
  return SAFE_ID.test(id) ? id : hashOf(id)
}

export const logPath = (id: string): string => `${LOGS}/${id}.jsonl`
/** A log that is being imported or migrated. It is moved into place once it is whole. */
export const draftLogPath = (id: string): string => `${partsFolder(id)}/draft.jsonl`
export const partsFolder = (id: string): string => `parts/${id}`
export const framesFolder = (id: string): string => `${partsFolder(id)}/frames`
export const blobPath = (id: string, blob: string): string => `${partsFolder(id)}/blobs/${safeName(blob)}`
export const historyPath = (id: string): string => `${partsFolder(id)}/history.jsonl`
export const secretsPath = (id: string): string => `${partsFolder(id)}/secrets.json`
export const hookTranscriptPath = (id: string): string => `${partsFolder(id)}/transcript.jsonl`
export const changesPath = (id: string, span: number | 'all'): string => `${partsFolder(id)}/changes/${span}.json`
export const snapshotsFolder = (id: string): string => `${partsFolder(id)}/snapshots`
export const searchPath = (id: string): string => `indexes/search/${id}.jsonl`

/** Nothing unless the path is that of a conversation's log. */
export function idInLogPath(path: string): string | undefined {
  return /^conversations\/([\w-]{1,100})\.jsonl$/.exec(path)?.[1]
}

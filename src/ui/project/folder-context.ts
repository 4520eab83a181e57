import { createContext } from 'react'

/** The conversation's folder. Paths inside it are shown from there. */
export const FolderContext = createContext<string | undefined>(undefined)

/** A path that might leave the folder again stays as it was written. */
export function relativePath(path: string, folder?: string): string {
  const base = folder?.replace(/[/\\]$/, '')
  if (!base || !path.startsWith(base) || /(^|[/\\])\.\.([/\\]|$)/.test(path)) return path
  const rest = path.slice(base.length)
  return /^[/\\]?$/.test(rest) ? '.' : /^[/\\][^/\\~]/.test(rest) ? rest.slice(1) : path
}

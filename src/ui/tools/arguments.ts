import { parseJson } from '../../transcript/limits'
import { relativePath } from '../project/folder-context'

export type Arguments = Record<string, unknown>

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function withRelativePaths(args: Arguments, folder: string): Arguments {
  const shown = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(shown) : typeof value === 'string' ? relativePath(value, folder) : value
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [key, /paths?$|^(cwd|directory)$/i.test(key) ? shown(value) : value]),
  )
}

/** Undefined unless the text is a complete JSON object, which a model's arguments need not be. Paths start at `folder`. */
export function parseArguments(text: string, folder?: string): Arguments | undefined {
  try {
    const value = parseJson(text || '{}')
    return !isRecord(value) ? undefined : folder ? withRelativePaths(value, folder) : value
  } catch {
    return undefined
  }
}

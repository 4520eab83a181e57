import { parseJson } from '../../transcript/limits'

export type Arguments = Record<string, unknown>

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Undefined unless the text is a complete JSON object, which a model's arguments need not be. */
export function parseArguments(text: string): Arguments | undefined {
  try {
    const value = parseJson(text || '{}')
    return isRecord(value) ? value : undefined
  } catch {
    return undefined
  }
}

import jsonPatch, { type Operation } from 'fast-json-patch'
import { recordOf } from '../fields'

const OPERATIONS = new Set<unknown>(['add', 'remove', 'replace', 'move', 'copy', 'test'])

/** An operation from a later version is skipped. A patch that does not fit changes nothing. */
export function patched(value: unknown, patch: readonly unknown[]): unknown {
  const known = patch.filter((it) => OPERATIONS.has(recordOf(it).op)) as Operation[]
  try {
    return jsonPatch.applyPatch(value, known, true, false).newDocument
  } catch {
    return value
  }
}

export function patchBetween(before: object, after: object): unknown[] {
  return jsonPatch.compare(before, after)
}

import type { CallKind } from '../../transcript/events'
import { toolNameOf } from './vendors'
import type { CallContent, CallUpdate } from './wire'

const KINDS: readonly CallKind[] = ['read', 'edit', 'delete', 'search', 'execute', 'fetch']

export function kindOf({ kind }: CallUpdate): CallKind | undefined {
  return KINDS.find((known) => known === kind)
}

/** A title is often a sentence about this one call, which would make a poor name to count calls by. */
export function nameOf(call: CallUpdate): string {
  const { title, kind } = call
  const name = call.name || toolNameOf(call)
  if (name) return name
  if (title && /^[\w.:-]{1,64}$/.test(title)) return title
  return kind && kind !== 'other' ? kind : 'tool'
}

function fieldsOf(input: unknown): Record<string, unknown> {
  if (input === undefined || input === null) return {}
  return typeof input === 'object' && !Array.isArray(input) ? { ...input } : { input }
}

/** The call's input, with its diffs as `edits`. Where the input says too little, its places and title stand in. */
export function argumentsOf(call: CallUpdate, diffs: readonly CallContent[], name: string): Record<string, unknown> {
  const input = fieldsOf(call.rawInput)
  const edits = diffs.map(({ oldText, newText }) => ({ oldText: oldText ?? '', newText: newText ?? '' }))
  function isDrawn([key, value]: [string, unknown]): boolean {
    if (edits.length === 0) return false
    if (typeof value !== 'string') return /^replace_?all$/i.test(key) && value === false
    if (key === 'diff') return edits.length === 1 && /^(Index: |--- )/.test(value)
    // A diff can hold more of the file than the input does.
    const side = /^old/i.test(key) ? 'oldText' : /^new|content/i.test(key) ? 'newText' : undefined
    return side !== undefined && !/path|name/i.test(key) && edits.some((edit) => edit[side].includes(value))
  }
  const fields = Object.fromEntries(Object.entries(input).filter((entry) => !isDrawn(entry)))
  const paths = [...new Set((diffs.length > 0 ? diffs : (call.locations ?? [])).map(({ path }) => path))]
  const isBare = Object.keys(input).length === 0
  const namesPath = Object.keys(input).some((key) => /path/i.test(key))
  return {
    ...(isBare && call.title && call.title !== name && { description: call.title }),
    ...(paths.length > 1 && diffs.length > 0 && { paths: diffs.map(({ path }) => path) }),
    ...(paths.length === 1 && !namesPath && { path: paths[0] }),
    ...fields,
    ...(edits.length > 0 && { ...('edits' in fields && { requestedEdits: fields.edits }), edits }),
  }
}

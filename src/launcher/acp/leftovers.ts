import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { SessionOptions } from '../../backends/acp/sessions'

const MOST_KEPT = 500

/** A set of session ids in a file, one a line. If the file fails, an empty session merely shows in the sidebar. */
export function leftoversIn(path: string): SessionOptions['leftovers'] {
  const ids = new Set<string>()
  try {
    for (const id of readFileSync(path, 'utf8').split('\n')) if (id) ids.add(id)
  } catch {}
  function save(): void {
    try {
      mkdirSync(dirname(path), { mode: 0o700 })
    } catch {}
    try {
      writeFileSync(path, [...ids].slice(-MOST_KEPT).join('\n'), { mode: 0o600 })
    } catch {}
  }
  return {
    has: (id) => ids.has(id),
    add: (id) => ids.add(id) && save(),
    delete: (id) => ids.delete(id) && save(),
  }
}

import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Store } from '../../engine/storage/store'
import { createFileStore } from '../../launcher/file-store'

/** A hook reads its transcript from a file, so with a database that one file is kept on this machine until `ended` aborts. */
export function withLocalTranscripts(store: Store, ended: AbortSignal): Store {
  if (store.locate) return store
  const folder = join(tmpdir(), `upshot-hooks-${randomUUID()}`)
  const local = createFileStore(folder)
  ended.addEventListener('abort', () => rmSync(folder, { recursive: true, force: true }))
  return {
    ...store,
    locate: (path) => join(folder, path),
    write: (path, data) => (path.endsWith('/transcript.jsonl') && !ended.aborted ? local : store).write(path, data),
    async remove(path) {
      await Promise.all([store.remove(path), /^parts\/[^/]+$/.test(path) ? local.remove(path) : undefined])
    },
  }
}

import 'fake-indexeddb/auto'
import { gunzipSync } from 'node:zlib'
import { openDB } from 'idb'
import { describe, expect, test, vi } from 'vitest'
import { sealSegment } from '../../src/engine/storage/frames'
import { createMemoryStore } from '../../src/engine/storage/memory-store'
import { readWholeText } from '../../src/engine/storage/store'
import { createFileStore } from '../../src/launcher/file-store'
import { createIndexedStore } from '../../src/page-host/indexed-store'
import { scratchFolder } from '../support/scratch-folder'
import { testStoreContract } from '../support/store-contract'

// Locks and messages between tabs are tested in a real browser, in static-build.spec.ts.
vi.stubGlobal('navigator', { locks: {} })
vi.stubGlobal(
  'BroadcastChannel',
  class {
    postMessage() {}
  },
)

describe('in memory', () => testStoreContract(() => createMemoryStore()))
describe('in files', () => testStoreContract(() => createFileStore(scratchFolder())))
describe('in IndexedDB', () => testStoreContract(() => createIndexedStore(crypto.randomUUID())))

test.each([
  ['in memory', () => createMemoryStore()],
  ['in files', () => createFileStore(scratchFolder())],
])('a run’s frames are sealed as gzip %s', async (_, create) => {
  const [store, text] = [create(), '[1,0,1,0,0,"żółw"]\n']
  await store.append('1.jsonl', text)
  await sealSegment(store, '1.jsonl', text)
  expect([gunzipSync(await store.read('1.jsonl.gz')).toString(), await store.read('1.jsonl')]).toEqual([
    text,
    undefined,
  ])
})

test("release 1.0.0's database opens with its logs", async () => {
  const old = await openDB('old', 1, {
    upgrade: (made) => ['pieces', 'heads'].forEach((it) => void made.createObjectStore(it)),
  })
  await old.put('pieces', 'one\n', ['a', 0])
  await old.put('pieces', 'two\n', ['a', 4])
  await old.put('heads', { end: 8, stamp: 'x' }, 'a')
  old.close()
  const store = createIndexedStore('old')
  expect(await store.list('conversations')).toMatchObject([{ name: 'a.jsonl' }])
  expect(await readWholeText(store, 'conversations/a.jsonl')).toBe('one\ntwo\n')
})

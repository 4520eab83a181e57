// Release 1.0.0 wrote fixtures/folder-1, and fixtures/folder-1-next-messages.json is what it then sent for the prompt "a".
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createMemoryStore } from '../../src/engine/storage/memory-store'
import { migrate } from '../../src/engine/storage/migrate'
import { logPath } from '../../src/engine/storage/paths'
import { AGENT_URL, startEngine } from '../support/engine'
import { PIXEL } from '../support/files'
import { scripted } from '../support/scripted'

const fixture = (name) => readFileSync(join(import.meta.dirname, '../fixtures', name), 'utf8')
const NEXT_MESSAGES = JSON.parse(fixture('folder-1-next-messages.json'))
const withoutPromptIds = (messages) => messages.map((it) => (it.role === 'user' ? { ...it, id: undefined } : it))

describe.each(['ag-ui', 'ai-sdk', 'openai'])('a conversation of release 1.0.0 on %s', (id) => {
  const original = fixture(`folder-1/conversations/${id}.jsonl`)
  const records = original
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const entries = records.filter(({ type }) => type && type !== 'meta' && type !== 'file')
  const stored = () => new Map([[logPath(id), original]])
  function start(options) {
    const mock = scripted({}, id)
    return startEngine(mock.fetch, { protocol: id, url: AGENT_URL + mock.path, ...options })
  }
  async function expectWhole({ client }, own = id) {
    expect((await client.request('GET', `/conversations/${own}/entries`)).entries).toEqual(entries)
    const file = records.find(({ type }) => type === 'file')
    expect(await client.request('GET', `/conversations/${own}/files/${file.id}`)).toEqual({
      data: PIXEL.toString('base64'),
    })
  }
  async function expectSameRequest(app) {
    const chat = app.open(id)
    await chat.send('a')
    await chat.ended(3)
    expect(withoutPromptIds(app.sent('POST').at(-1).body.messages)).toEqual(withoutPromptIds(NEXT_MESSAGES[id]))
  }

  test('keeps every frame, event and file, and goes on with the request that it would have sent', async () => {
    const app = start({ files: stored() })
    await expectWhole(app)
    expect(app.log(id)).not.toMatch(/"type":"(frame|file)"/)
    await expectSameRequest(app)
  })

  test('does the same after an import', async () => {
    const app = start({})
    await app.client.request('POST', '/imports', new Blob([original]))
    await expectWhole(app)
    await expectSameRequest(app)
  })

  test('is whole after a migration that was killed at any write, even in the middle of an append', async () => {
    let kills = 0
    for (let isDone = false; !isDone; kills++) {
      const files = stored()
      const store = createMemoryStore(files)
      let left = kills
      const dying = (name) => async (path, data, end) => {
        if (left === 0 && name === 'append') await store.append(path, data.slice(0, data.length / 2))
        if (left-- <= 0) throw new Error('killed')
        return store[name](path, data, end)
      }
      const writes = ['append', 'write', 'move', 'copy', 'remove', 'sync'].map((name) => [name, dying(name)])
      isDone = await migrate({ ...store, ...Object.fromEntries(writes) }, id).then(
        () => true,
        () => false,
      )
      await expectWhole(start({ files }))
    }
    expect(kills).toBeGreaterThan(5)
  })

  test('is left as it is, and still opens, if its copy comes out different', async () => {
    const files = stored()
    const store = createMemoryStore(files)
    const append = (path, text, end) =>
      store.append(path, path === logPath(id) ? text : text.replace('dot', 'dog'), end)
    const chat = start({ store: { ...store, append } }).open(id)
    expect(await chat.until((last) => last?.notes[0]?.text)).toMatch(/could not be brought to the new format/)
    expect([chat.exchanges().length, files.get(logPath(id)).startsWith(original)]).toEqual([2, true])
  })
})

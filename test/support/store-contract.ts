import { expect, test } from 'vitest'
import { readWholeText } from '../../src/engine/storage/store'

const BYTES = Uint8Array.from({ length: 256 }, (_, byte) => byte)

async function piecesOf(store, path, from?) {
  const pieces = []
  for await (const piece of store.readText(path, from)) pieces.push(piece)
  return pieces
}

/** What every `Store` must do. `create` gives an empty one. */
export function testStoreContract(create) {
  const it = (name, check) => test(name, async () => check(await create()))
  const namesIn = async (store, folder) => (await store.list(folder)).map(({ name }) => name).sort()

  it('reads what is not there as empty, and removes or syncs it without complaint', async (store) => {
    await store.remove('a/b')
    await store.sync('a/b')
    expect(await Promise.all([store.list('a'), store.stamp('a/b'), store.read('a/b'), piecesOf(store, 'a/b')])).toEqual(
      [[], undefined, undefined, []],
    )
  })

  it('reads appended text whole, and from the end of an earlier append', async (store) => {
    const first = await store.append('a/log', 'żółw 🐢\n')
    const second = await store.append('a/log', 'two\0\n', first)
    expect(await readWholeText(store, 'a/log')).toBe('żółw 🐢\ntwo\0\n')
    expect(await piecesOf(store, 'a/log', first)).toEqual([{ text: 'two\0\n', end: second }])
    expect(await piecesOf(store, 'a/log', second)).toEqual([])
    expect(new TextDecoder().decode(await store.read('a/log'))).toBe('żółw 🐢\ntwo\0\n')
  })

  it('gives a long file in pieces that end with a line', async (store) => {
    const line = `${'ż'.repeat(70_001)}\n`
    for (let count = 0; count < 40; count++) await store.append('log', line)
    const pieces = await piecesOf(store, 'log')
    expect(pieces.every(({ text }) => text.endsWith('\n'))).toBe(true)
    expect(pieces.map(({ text }) => text).join('') === line.repeat(40)).toBe(true)
  })

  it('refuses to append to a file that has been shortened', async (store) => {
    const end = await store.append('log', 'one\ntwo\n')
    await store.write('log', 'x\n')
    await expect(store.append('log', 'three\n', end)).rejects.toThrow('shortened')
    expect(await readWholeText(store, 'log')).toBe('x\n')
  })

  it('replaces a file with any bytes, or with none', async (store) => {
    for (const bytes of [BYTES, BYTES.subarray(250), new Uint8Array()]) {
      await store.write('a/b/blob', bytes)
      expect([...(await store.read('a/b/blob'))]).toEqual([...bytes])
    }
  })

  it("lists a folder's own files, with stamps that change when they do", async (store) => {
    for (const path of ['a/1', 'a/2', 'a/b/3', 'ab/4', 'a_/5']) await store.write(path, 'x')
    const before = await store.stamp('a/1')
    expect(await namesIn(store, 'a')).toEqual(['1', '2'])
    expect(await store.list('a')).toContainEqual({ name: '1', stamp: before })
    await store.append('a/1', 'y')
    expect(await store.stamp('a/1')).not.toBe(before)
  })

  it('moves a file over another, and can append to it there', async (store) => {
    await store.append('a/draft', 'new\n')
    await store.append('b/log', 'old, and longer\n')
    await store.move('a/draft', 'b/log')
    await store.append('b/log', 'more\n', (await piecesOf(store, 'b/log')).at(-1).end)
    expect([await namesIn(store, 'a'), await readWholeText(store, 'b/log')]).toEqual([[], 'new\nmore\n'])
    await expect(store.move('a/draft', 'b/log')).rejects.toThrow()
    expect(await readWholeText(store, 'b/log')).toBe('new\nmore\n')
  })

  it("keeps a copy when the original's folder is removed, and removes nothing beside that folder", async (store) => {
    await store.write('a/b/blob', BYTES)
    await store.copy('a/b/blob', 'ab/blob')
    await store.remove('a')
    expect([await store.read('a/b/blob'), [...(await store.read('ab/blob'))]]).toEqual([undefined, [...BYTES]])
  })
}

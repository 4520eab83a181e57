import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { readWholeText } from '../../src/engine/storage/store'
import { openPostgresStorage } from '../../src/team/storage/postgres/postgres-storage'
import { eventually, pageOf } from '../support/engine'
import { runUpshot } from '../support/launcher'
import { writeFiles } from '../support/repository'
import { scratchFolder } from '../support/scratch-folder'
import { scripted } from '../support/scripted'
import { testStoreContract } from '../support/store-contract'
import { OTHER, OWNER, PROXY_SECRET, startTeam } from '../support/team'
import { withPostgres } from './database'
import { testTeamServer } from './suite'

const postgres = withPostgres()

async function openStorage(url) {
  const storage = await openPostgresStorage(url ?? (await postgres.newDatabase()), 10_000)
  await storage.join(() => 'http://127.0.0.1:0')
  onTestFinished(() => storage.close())
  return storage
}

describe('the store', () => {
  testStoreContract(async () => (await (await openStorage()).acquire(OWNER)).lease.store)

  test('reads the same after its small chunks have been joined, also from the middle', async () => {
    const url = await postgres.newDatabase()
    const { store } = (await (await openStorage(url)).acquire(OWNER)).lease
    const lines = Array.from({ length: 300 }, (_, index) => `${index} ${'ż'.repeat(index * 2)}\n`)
    const ends = []
    for (const line of lines) ends.push(await store.append('a.jsonl', line))
    await store.sync('a.jsonl')
    expect((await postgres.query(url, 'select from upshot.chunks')).length).toBe(3)
    expect(await readWholeText(store, 'a.jsonl')).toBe(lines.join(''))
    expect((await store.readText('a.jsonl', ends[297]).next()).value.text).toBe(lines.slice(298).join(''))
  })

  test.each([
    ['append', (lease) => lease.store.append('a', 'late')],
    ['write', (lease) => lease.store.write('a', 'late')],
    ['move', (lease) => lease.store.move('a', 'b')],
    ['remove', (lease) => lease.store.remove('a')],
    [
      'audit',
      (lease) => lease.audit.append({ exchange_id: 'a:1', backend: '', time: '2026-01-01', hook_event_name: 'Stop' }),
    ],
  ])('refuses to %s under a lease that has passed on', async (_, write) => {
    const storage = await openStorage()
    const { lease: old } = await storage.acquire(OWNER)
    await old.store.write('a', 'first')
    const { lease } = await storage.acquire(OWNER)
    void write(old)
    await eventually(() => expect(old.lost.aborted).toBe(true))
    expect([await readWholeText(lease.store, 'a'), await lease.audit.has(['a:1'])]).toEqual(['first', new Set()])
  })
})

describe('the server', () => testTeamServer(async () => ({ database: await postgres.newDatabase() })))

describe('upshot move', () => {
  const move = (app, ...args) => runUpshot(['move', ...args, '--config', app.configPath], { env: { PROXY_SECRET } })
  const titlesOf = async (person) => (await person.request('GET', '/conversations')).map(({ title }) => title)

  test('takes a personal folder of release 1.0.0, whole and only once', async () => {
    const app = await startTeam(scripted(), onTestFinished, { team: { database: await postgres.newDatabase() } })
    const folder = scratchFolder()
    cpSync(join(import.meta.dirname, '../fixtures/folder-1'), folder, { recursive: true })
    expect(await move(app, folder)).toMatchObject({ status: 2, stderr: expect.stringContaining('--person EMAIL') })
    const [, count] = /(\d+) copied, 0 already/.exec((await move(app, folder, '--person', OWNER)).stdout)
    expect((await move(app, folder, '--person', OWNER)).stdout).toContain(`0 copied, ${count} already`)

    const owner = app.as(OWNER)
    const all = await owner.request('GET', '/conversations')
    expect(all).toHaveLength(Number(count))
    for (const { id } of all.filter(({ deleted }) => !deleted)) {
      const read = async (...args) => (await runUpshot(['read', ...args])).stdout
      const input = await (await owner.call('GET', `/conversations/${id}/log`)).text()
      expect((await runUpshot(['read', '-'], { input })).stdout).toBe(
        await read(join(folder, 'conversations', `${id}.jsonl`)),
      )
    }
    expect((await owner.request('GET', '/audit/insights')).recorded).toBeGreaterThan(0)
    expect(await titlesOf(app.as(OTHER))).toEqual([])
  })

  test('leaves the snapshots of a person’s repositories behind', async () => {
    const database = await postgres.newDatabase()
    const app = await startTeam(scripted(), onTestFinished, { team: { database } })
    const folder = scratchFolder()
    writeFiles(folder, {
      'conversations/c.jsonl': readFileSync(join(import.meta.dirname, '../fixtures/format-2.jsonl')),
      'parts/c/blobs/b': 'An attachment',
      'parts/c/snapshots/objects/ab/cd': 'Source code',
    })
    expect((await move(app, folder, '--person', OWNER)).stdout).toContain('1 copied')
    expect(await postgres.query(database, `select path from upshot.files where path like 'parts/%'`)).toEqual([
      { path: 'parts/c/blobs/b' },
    ])
  })

  test("takes a team's folder with its tokens and sessions, so that a conversation goes on", async () => {
    const app = await startTeam(scripted(), onTestFinished)
    const chat = await pageOf(app.as(OWNER).send).start('a')
    await chat.ended()
    const { token } = await app.as(OWNER).request('POST', '/me/tokens', { name: 'CI' })
    await app.stop()
    app.configure({ database: await postgres.newDatabase() })
    expect(await move(app, app.dataDir)).toMatchObject({ status: 0, stdout: `${OWNER}: 1 copied, 0 already there.\n` })
    const replica = await app.addReplica()
    const again = pageOf(app.as(token, () => replica).send).open(chat.id)
    await again.send('b')
    expect((await again.ended(2)).end.kind).toBe('done')
  })
})

// These files were written by release 1.0.0. They are never edited, and every later release must open them whole.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { pageOf } from '../support/engine'
import { startUpshot } from '../support/launcher'

const ID = 'f426ea5f-ec69-4bb3-836e-75e49a472083'
const fixture = (name) => join(import.meta.dirname, '../fixtures', name)

test('a data folder keeps its attachment, its queue, its waiting ask, its approvals and its audit', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'upshot-'))
  mkdirSync(join(folder, 'conversations'))
  copyFileSync(fixture('format-1-waiting.jsonl'), join(folder, 'conversations', `${ID}.jsonl`))
  copyFileSync(fixture('audit-1.jsonl'), join(folder, 'audit.jsonl'))
  const launcher = await startUpshot(['--port', '0', '--data-dir', folder])
  onTestFinished(async () => {
    await launcher.stop()
    rmSync(folder, { recursive: true })
  })
  const { client, open } = pageOf((path, init) => launcher.fetch(path, init))

  expect(await client.request('GET', '/conversations')).toMatchObject([
    { id: ID, title: 'The list', pinned: true, paused: true, approves: ['read_file'], queue: [{ text: 'Thanks.' }] },
  ])
  const chat = open(ID)
  expect(await chat.asked()).toMatchObject({ kind: 'approval', tool: 'remove' })
  const [file] = chat.exchanges()[0].prompt.files
  expect(await client.request('GET', `/conversations/${ID}/files/${file.id}`)).toEqual({ data: btoa('milk') })
  expect((await client.request('GET', '/audit/insights')).totals).toMatchObject({
    exchanges: 1,
    endings: { answered: 1 },
  })
})

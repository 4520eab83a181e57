import { cpSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { mockOf, never } from '../mock/client'
import { eventually, pageOf } from '../support/engine'
import { serve, startUpshot } from '../support/launcher'
import { outline } from '../support/outline'
import { scratchFolder } from '../support/scratch-folder'

async function launch(dataDir, turns = [{ text: 'A' }]) {
  const agent = await serve(mockOf(turns).fetch)
  const launcher = await startUpshot([agent.url, '--port', '0', '--data-dir', dataDir])
  onTestFinished(() => launcher.stop().then(agent.stop))
  return { ...launcher, ...pageOf(launcher.fetch) }
}

const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => [name, readFileSync(join(folder, name), 'base64')])

test('a copy of a live folder starts beside the original, with its run ended as interrupted', async () => {
  const [original, copy] = [scratchFolder(), scratchFolder()]
  const first = await launch(original, [{ text: ['Half', never] }])
  const chat = await first.start()
  await chat.until((last) => last?.tally.texts)
  cpSync(original, copy, { recursive: true })
  const second = await launch(copy)
  expect(outline(await second.open(chat.id).ended())).toBe('=> interrupted "Half"')
  await eventually(async () => expect((await second.client.request('GET', '/audit/insights')).totals.exchanges).toBe(1))
  expect(chat.exchanges()[0].end).toBeUndefined()
})

test('a launcher whose folder is replaced by a backup writes nothing there, and stops', async () => {
  const root = scratchFolder()
  const [data, backup] = [join(root, 'data'), join(root, 'backup')]
  const first = await launch(data)
  const chat = await first.start()
  await chat.ended()
  await eventually(() => expect(readFileSync(join(data, 'audit.jsonl'), 'utf8')).toContain('"A"'))
  await eventually(() => expect(chat.chat.getState().attention[chat.id]).toBeDefined())
  cpSync(data, backup, { recursive: true })
  const saved = contentsOf(backup)
  renameSync(data, join(root, 'old'))
  renameSync(backup, data)
  await Promise.allSettled([chat.send('Go.'), first.start()])
  expect(await first.exited).toEqual([1, null])
  expect([first.stderr(), contentsOf(data)]).toEqual([expect.stringContaining('removed or replaced'), saved])
  const again = (await launch(data)).open(chat.id)
  expect([outline(await again.ended()), again.exchanges().length]).toEqual(['=> final "A"', 1])
})

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { readTail } from '../../src/engine/storage/log-tail'
import { createFileStore } from '../../src/launcher/file-store'
import { newestFirst, toArray } from '../../src/transcript/list'
import { eventually, startEngine } from '../support/engine'
import { scripted } from '../support/scripted'
import { logOf, said } from '../support/stored'

const numbered = (count) =>
  Array.from({ length: count }, (_, index) =>
    said(`${index}?`, `${index} ${'żółw '.repeat(200)}`).map((it) => (it.type === 'prompt' ? { ...it, index } : it)),
  )

function storeOf(text) {
  const folder = mkdtempSync(join(tmpdir(), 'upshot-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  mkdirSync(join(folder, 'conversations'))
  writeFileSync(join(folder, 'conversations/long.jsonl'), text)
  return createFileStore(folder)
}

test('a long conversation shows its last exchanges first, in their own places, and then all of it at once', async () => {
  const app = startEngine(scripted().fetch, { store: storeOf(logOf('long', numbered(400))) })
  const { chat } = app.open('long')
  const shown = new Set()
  const parts = new Set()
  chat.subscribe(({ transcripts, loading }) => [
    shown.add(transcripts.get('long')?.transcript),
    parts.add(loading?.cursor),
  ])
  await eventually(() => expect(chat.getState().transcripts.get('long')?.cursor).toBe(2000))
  const [tail, whole, ...others] = [...shown].filter(Boolean)
  expect([tail.size, whole.size, others, [...parts].filter(Boolean)]).toEqual([400, 400, [], [500, 1000, 1500]])
  expect([...newestFirst(tail)].reverse()).toEqual(toArray(whole).slice(-6))
})

test('the engine numbers the prompts that it logs', async () => {
  const app = startEngine(scripted().fetch)
  const chat = await app.start('a')
  await chat.ended()
  await chat.send('b')
  const { entries } = await app.client.request('GET', `/conversations/${chat.id}/entries`)
  expect(entries.filter(({ type }) => type === 'prompt').map(({ index }) => index)).toEqual([0, 1])
})

test.each([
  ['a short log', logOf('long', numbered(3)), undefined],
  ['a log whose prompts have no numbers', logOf('long', numbered(400)).replace(/,"index":\d+/g, ''), undefined],
  ['a damaged line near the end', `${logOf('long', numbered(400))}{"at":\n`, undefined],
  ['a line that is still being written', `${logOf('long', numbered(400))}{"at":`, 394],
])('the tail of %s', async (_, text, skipped) => {
  expect((await readTail(storeOf(text), 'long'))?.skipped).toBe(skipped)
})

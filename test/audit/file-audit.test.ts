import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { readFilter } from '../../src/engine/audit/filter'
import { gatherInsights } from '../../src/engine/audit/insights'
import { createFileAudit } from '../../src/launcher/file-audit'
import { calls, jsonl, record } from './records'

function setUp(text?) {
  const folder = mkdtempSync(join(tmpdir(), 'upshot-é-'))
  const path = join(folder, text === undefined ? 'new' : '', 'audit.jsonl')
  if (text !== undefined) writeFileSync(path, text)
  const audit = createFileAudit(path)
  onTestFinished(async () => {
    await audit.has(['']).catch(() => {})
    rmSync(folder, { recursive: true })
  })
  return { path, index: path.replace('.jsonl', '.index'), audit }
}

/** Each line's exchange number, or where it is damaged. */
async function outline(audit) {
  const seen = []
  for await (const batch of audit.entries())
    seen.push(...batch.map(({ line, digest }) => (digest ? Number(digest.exchangeId.slice(5)) : `damaged ${line}`)))
  return seen
}
const lines = (...numbers) => jsonl(...numbers.map((number) => record(number)))

test('overlapping appends make whole lines, in a new folder, for the owner alone', async () => {
  const { path, index, audit } = setUp()
  expect(await outline(audit)).toEqual([])
  const records = [1, 2, 3, 4].map((number) => record(number, { response: 'é\n"'.repeat(200_000) }))
  await Promise.all(records.map((one) => audit.append(one)))
  expect(readFileSync(path, 'utf8') === jsonl(...records)).toBe(true)
  expect(await audit.has(['talk:2', 'talk:4', 'talk:9'])).toEqual(new Set(['talk:2', 'talk:4']))
  expect([path, index, join(path, '..')].map((one) => statSync(one).mode & 0o777)).toEqual([0o600, 0o600, 0o700])
})

test.each([
  ['a torn last line', lines(1) + lines(2).slice(0, 50), [1, 'damaged 2']],
  ['zeros after a crash', `${lines(1)}\0\0\0`, [1, 'damaged 2']],
  ['no final newline', lines(1, 2).trim(), [1, 2]],
  ['a byte-order mark and CRLF', `\uFEFF${lines(1, 2).replaceAll('\n', '\r\n')}`, [1, 2]],
  ['blank and foreign lines', `\nnull\n${lines(1)}{"time":1}\n`, ['damaged 2', 1, 'damaged 4']],
  ['odd fields', jsonl(record(1, { tools: [null, 3], usage: null }), record(2, { time: 'x' })), [1, 'damaged 2']],
])('a file with %s loses nothing else', async (_, text, expected) => {
  const { path, audit } = setUp(text)
  expect(await outline(audit)).toEqual(expected)
  await audit.append(record(9))
  expect(await outline(audit)).toEqual([...expected, 9])
  expect(await outline(createFileAudit(path))).toEqual([...expected, 9])
  const { list } = await gatherInsights(audit, readFilter({}))
  expect(list.rows.at(-1).prompt).toBe('Prompt 1')
})

function editInPlace({ path }) {
  writeFileSync(path, lines(1, 7))
  // A file system's clock may not have moved since the last write.
  utimesSync(path, 1, 1)
}

function blockIndex({ index }) {
  rmSync(index)
  mkdirSync(index)
}

test.each([
  ['the audit is deleted', ({ path }) => rmSync(path), []],
  ['the audit is rotated', ({ path }) => renameSync(path, `${path}.1`), []],
  ['the audit is truncated', ({ path }) => truncateSync(path, lines(1).length), [1]],
  ['the audit is edited to the same size', editInPlace, [1, 7]],
  ['another program appends', ({ path }) => appendFileSync(path, lines(3)), [1, 2, 3]],
  ['the index is deleted', ({ index }) => rmSync(index), [1, 2]],
  ['the index is cut short', ({ index }) => truncateSync(index, 300), [1, 2]],
  [
    'the index is damaged',
    ({ index }) => writeFileSync(index, readFileSync(index, 'utf8').replace('[2,', '?2,')),
    [1, 2],
  ],
  ['the index cannot be written', blockIndex, [1, 2]],
])('reading is right after %s', async (_, change, left) => {
  for (const readsFirst of [true, false]) {
    const files = setUp(lines(1, 2))
    await outline(files.audit)
    change(files)
    if (readsFirst) expect(await outline(files.audit)).toEqual(left)
    await files.audit.append(record(9))
    expect(await outline(files.audit)).toEqual([...left, 9])
  }
})

test('the index grows with appends, outlives a restart and goes with the audit', async () => {
  const { path, index, audit } = setUp(lines(1))
  await outline(audit)
  // Only a rebuild would undo this.
  writeFileSync(index, readFileSync(index, 'utf8').replace('talk:1', 'talk:5'))
  await audit.append(record(2))
  expect(await outline(audit)).toEqual([5, 2])
  expect(await outline(createFileAudit(path))).toEqual([5, 2])
  rmSync(path)
  await outline(audit)
  expect(existsSync(index)).toBe(false)
})

test('the index gives the same insights as the audit, with appends during its building', async () => {
  const full = { cost: 0, duration_ms: 7, usage: { input_tokens: 3, output_tokens: 5 }, ...calls('shell:error') }
  const files = setUp(jsonl(...Array.from({ length: 3000 }, (_, n) => record(n, n % 2 ? full : { agent: undefined }))))
  await Promise.all([outline(files.audit), files.audit.append(record(3000)), files.audit.append(record(3001))])
  const indexed = await gatherInsights(files.audit, readFilter({}))
  blockIndex(files)
  expect(indexed.recorded).toBe(3002)
  expect(await gatherInsights(files.audit, readFilter({}))).toEqual(indexed)
})

test('an append that fails rejects, and the next one works', async () => {
  const { path, audit } = setUp()
  mkdirSync(path, { recursive: true })
  await expect(audit.append(record(1))).rejects.toThrow('EISDIR')
  rmSync(path, { recursive: true })
  await audit.append(record(2))
  expect(await outline(audit)).toEqual([2])
})

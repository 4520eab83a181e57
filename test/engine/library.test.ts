import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createMemoryStore } from '../../src/engine/storage/memory-store'
import { logPath } from '../../src/engine/storage/paths'
import { readWholeText } from '../../src/engine/storage/store'
import { createFileStore } from '../../src/launcher/file-store'
import { mockOf, never } from '../mock/client'
import { readFile, shell } from '../support/calls'
import { AGENT_URL, eventually, startEngine } from '../support/engine'
import { scripted } from '../support/scripted'
import { logOf, logsOf, said } from '../support/stored'
import { ask, call, finish, timed } from '../transcript/events'

const withLogs = (files) => startEngine(mockOf([]).fetch, { files })
const search = ({ client }, query) =>
  eventually(async () => {
    const { hits, unindexed } = await client.request('GET', `/search?q=${encodeURIComponent(query)}`)
    expect(unindexed).toBe(0)
    return hits
  })
const marked = ({ snippet }) => snippet.map((part, at) => (at % 2 ? `[${part}]` : part)).join('')
const listed = async ({ client }, path = '/conversations') =>
  (await client.request('GET', path)).filter(({ deleted }) => !deleted)

describe('search', () => {
  test('ranks answers, then titles, prompts and activity, and names the exchange', async () => {
    const app = withLogs(
      logsOf({
        tool: [said('Go', 'Done', { output: 'kiwi kiwi kiwi' })],
        asked: [said('A kiwi?', 'No')],
        kiwi: [said('Go', 'Done')],
        answered: [said('Go', 'Done'), said('And?', `${'Filler. '.repeat(200)}One kiwi.`)],
      }),
    )
    const hits = await search(app, 'kiwi')
    expect(hits.map(({ id, place, exchange }) => `${id} ${place} ${exchange}`)).toEqual([
      'answered answer 2',
      'kiwi title 1',
      'asked prompt 1',
      'tool activity 1',
    ])
    expect(marked(hits[0])).toMatch(/^…(Filler\. ){1,5}One \[kiwi\]\.$/)
  })

  test.each([
    ['The **read** `timeout` is low', 'read timeo', 'The [read timeo]ut is low'],
    ['İzmir CAFÉ', 'cafe izmir', '[İzmir CAFÉ]'],
    ['Le résumé est prêt'.normalize('NFD'), 'resume prêt', 'Le [résumé] est [prêt]'],
    ['한국어 ガイド'.normalize('NFD'), '한국어 ガイド', '[한국어 ガイド]'],
    ['Die Übersicht', 'übersicht'.normalize('NFD'), 'Die [Übersicht]'],
    ['请先备份再升级', '备份', '请先[备份]再升级'],
    ['请先备份再升级', '级', '请先备份再升[级]'],
    ['הקובץ נשמר', 'נשמר', 'הקובץ [נשמר]'],
    ['See src/cart.ts', 'cart.ts', 'See src/[cart.ts]'],
    ['A constructor', 'constructor', 'A [constructor]'],
    ['Only apples', 'apples pears', undefined],
    ['Anything', '(*', undefined],
  ])('in %j, %j gives %j', async (answer, query, snippet) => {
    const hits = await search(withLogs(logsOf({ one: [said('Go', answer)] })), query)
    expect(hits.map(marked)[0]).toBe(snippet)
  })

  test.each([
    ['at the end of a long output', { output: `${'filler '.repeat(5000)}München` }],
    ['that JSON has escaped', { output: '{"city":"M\\u00fcnchen"}' }],
    ['after a line break in an argument', { output: 'ok', args: { text: 'Go to\nMünchen' } }],
  ])('finds a word %s', async (_, work) => {
    const hits = await search(withLogs(logsOf({ one: [said('Go', 'Done', work)] })), 'München')
    expect(hits.map(marked)).toEqual([expect.stringContaining('[München]')])
  })

  test('reads no log that is unchanged since the last start, nor does the list', async () => {
    const store = createMemoryStore(logsOf({ a: [said('Go', 'A kiwi.')], b: [said('Go', 'A pear.')] }))
    const first = startEngine(mockOf([]).fetch, { store })
    await search(first, 'kiwi')
    await first.engine.close()
    await store.append(logPath('b'), logOf('b', said('Go', 'A kiwi too.')).replace(/.*\n/, ''))
    const read = new Set()
    const readText = (path, from) => (read.add(path), store.readText(path, from))
    const next = startEngine(mockOf([]).fetch, { store: { ...store, readText } })
    expect([(await listed(next)).length, (await search(next, 'kiwi')).length]).toEqual([2, 2])
    expect([...read].filter((path) => path.startsWith('conversations/'))).toEqual([logPath('b')])
  })

  test('keeps up with a new answer, a rename, a delete and its undo', async () => {
    const app = startEngine(mockOf([{ text: 'A quince.' }]).fetch)
    const places = async (query) => (await search(app, query)).map(({ place }) => place)
    expect(await places('quince')).toEqual([])
    const chat = await app.start()
    await chat.ended()
    await app.client.request('PATCH', `/conversations/${chat.id}`, { title: 'Medlar' })
    expect([await places('quince'), await places('medlar')]).toEqual([['answer'], ['title']])
    await app.client.request('DELETE', `/conversations/${chat.id}`)
    expect(await places('quince')).toEqual([])
    await app.client.request('POST', `/conversations/${chat.id}/restore`)
    expect(await places('quince')).toEqual(['answer'])
  })
})

describe('delete', () => {
  test('stops a live run, sends nothing from its queue, keeps the audit, and outlasts a restart', async () => {
    const agent = mockOf([{ text: ['Half', never] }]).fetch
    const app = startEngine(agent)
    const chat = await app.start()
    await eventually(() => expect(app.log(chat.id)).toContain('Half'))
    await app.client.request('POST', `/conversations/${chat.id}/queue`, { text: 'Next.' })
    await app.client.request('DELETE', `/conversations/${chat.id}`)
    await expect(chat.send('More.')).rejects.toThrow('has been deleted')
    await app.engine.close()
    expect(app.sent('/agent/').map(({ signal }) => signal.aborted)).toEqual([true])
    expect(app.audited).toHaveLength(1)

    const next = startEngine(agent, { files: app.files })
    expect([await listed(next), await listed(next, '/backend/conversations')]).toEqual([[], []])
    await next.client.request('POST', `/conversations/${chat.id}/restore`)
    expect(await listed(next)).toMatchObject([{ id: chat.id, paused: true, queue: [{ text: 'Next.' }] }])
    expect(await listed(next, '/backend/conversations')).toHaveLength(1)
  })

  test('erases the text from the disk once it is too late to undo', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'upshot-'))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    const store = createFileStore(folder)
    for (const [id, deletedAt] of Object.entries({ old: Date.now() - 3_600_000, fresh: Date.now() }))
      await store.append(logPath(id), logOf(id, [said('Secret', 'Secret')], { title: 'Secret', deletedAt }))
    const app = startEngine(mockOf([]).fetch, { store })
    await eventually(async () => expect(await readWholeText(store, logPath('old'))).not.toContain('Secret'))
    await expect(app.client.request('POST', '/conversations/old/restore')).rejects.toThrow('too late')
    await app.client.request('POST', '/conversations/fresh/restore')
    expect([(await listed(app)).map(({ id }) => id), readdirSync(join(folder, 'conversations')).sort()]).toEqual([
      ['fresh'],
      ['fresh.jsonl', 'old.jsonl'],
    ])
  })
})

describe('once a delete can no longer be undone', () => {
  const textOf = (data) => (data[0] === 0x1f ? gunzipSync(data) : Buffer.from(data)).toString()

  async function erased({ forks = false, ...options } = {}) {
    const mock = scripted({ 'Quince?': [{ calls: [readFile('quince')] }, { text: 'A quince.' }] }, 'ag-ui')
    const shared = { protocol: 'ag-ui', url: AGENT_URL + mock.path, files: new Map(), audited: [], ...options }
    const app = startEngine(mock.fetch, shared)
    const chat = await app.start('Quince?', {
      files: [{ name: 'a.txt', mediaType: 'text/plain', data: btoa('quince') }],
    })
    await chat.ended()
    await chat.send('a')
    await chat.ended(2)
    const fork = forks && (await app.client.request('POST', `/conversations/${chat.id}/forks`, { exchange: 2 }))
    await search(app, 'quince')
    await app.client.request('DELETE', `/conversations/${chat.id}`)
    await app.engine.close()
    const later = startEngine(mock.fetch, { ...shared, now: () => Date.now() + 3_600_000 })
    await eventually(() => expect(later.log(chat.id)).toContain('"deletedAt":0'))
    return { ...later, fork }
  }

  test('no file holds its words, and the audit keeps the figures', async () => {
    const { files, audited, client } = await erased()
    expect([...files.values()].map(textOf).join() + JSON.stringify(audited)).not.toMatch(/quince/i)
    expect((await client.request('GET', '/audit/insights')).totals).toMatchObject({
      exchanges: 2,
      endings: { answered: 2 },
    })
  })

  test('the audit keeps the words if it has been told to', async () => {
    expect((await erased({ host: { keepsDeletedInAudit: true } })).audited[0].response).toBe('A quince.')
  })

  test('a fork still has the attachment', async () => {
    const { fork, open, client } = await erased({ forks: true })
    const [file] = (await open(fork.id).ended()).prompt.files
    expect(await client.request('GET', `/conversations/${fork.id}/files/${file.id}`)).toEqual({ data: btoa('quince') })
  })

  test('the audit keeps the words of a conversation that release 1.0.0 deleted', async () => {
    const audited = [{ conversation_id: 'old', response: 'A quince.' }]
    const files = new Map([[logPath('old'), logOf('old', said('Go', 'A quince.'), { version: 1, deletedAt: 5 })]])
    const app = startEngine(mockOf([]).fetch, { files, audited })
    await eventually(() => expect(app.log('old')).toContain('"deletedAt":0'))
    expect(audited[0].response).toBe('A quince.')
  })
})

describe('import', () => {
  const send = async ({ client }, ...parts) => (await client.request('POST', '/imports', new Blob(parts))).id
  const exported = async ({ client }, id) => (await client.file(`/conversations/${id}/log`)).text()

  test('gives back an export whole, with its frames, files and pin', async () => {
    const app = startEngine(mockOf([{ text: 'Seen.' }]).fetch)
    const files = [{ name: 'a.txt', mediaType: 'text/plain', data: 'aGk=' }]
    const chat = await app.start('Go.', { agent: 'dev-team', files })
    const { prompt } = await chat.ended()
    await app.client.request('PATCH', `/conversations/${chat.id}`, { pinned: true })
    const log = await exported(app, chat.id)
    expect(log).toContain('"type":"frame"')

    const other = withLogs(new Map())
    const parsed = (text) =>
      text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    expect(parsed(await exported(other, await send(other, log)))).toEqual(parsed(log))
    expect(await other.client.request('GET', `/conversations/${chat.id}/files/${prompt.files[0].id}`)).toEqual({
      data: 'aGk=',
    })
    expect([await listed(other), other.audited]).toMatchObject([[{ pinned: true }], []])
  })

  test('brings no queue, approval or ask to life', async () => {
    const live = { queue: [{ key: 'k', text: 'Go.' }], approvesAll: true, approves: ['shell'], waitsOn: 'ask-a' }
    const events = timed(call('a'), finish('tool_calls'), ask('a'), { type: 'end', kind: 'waiting' })
    const app = startEngine(mockOf([{ calls: [shell('ls')] }]).fetch)
    const id = await send(app, logOf('x', [events, { type: 'meta', set: live }], { ...live, backend: AGENT_URL }))
    expect(app.log(id)).not.toMatch(/queue|approves|waitsOn/)
    const chat = app.open(id)
    expect(await chat.ended()).toMatchObject({ asks: [], end: { kind: 'disconnected' } })
    await expect(chat.reply({ id: 'ask-a' }, { decision: 'approve' })).rejects.toThrow('no longer waits')
    expect(app.sent('/agent/')).toEqual([])
  })

  test.each(['mine', 'MINE', '../mine'])('of the id %j, twice at once, overwrites nothing', async (id) => {
    const app = withLogs(logsOf({ mine: [said('Go', 'Mine')] }))
    const before = app.log('mine')
    const ids = await Promise.all([1, 2].map(() => send(app, logOf(id, [said('Go', 'Theirs')]))))
    expect([app.log('mine'), (await listed(app)).length]).toEqual([before, 3])
    for (const own of ids) expect(own).toMatch(/^[\da-f-]{36}$/)
  })

  const LOG = logOf('x', [said('Go', 'Żółw')])
  test.each([
    ['CRLF and a byte-order mark', `\ufeff${LOG.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${LOG}`, 'utf16le')],
    ['blank lines and no last newline', `\n${LOG.replaceAll('\n', '\n\n').trimEnd()}`],
  ])('reads %s', async (_, bytes) => {
    const app = withLogs(new Map())
    expect(await exported(app, await send(app, bytes))).toContain('Żółw')
  })

  test.each([
    ['an empty file', '', 'not an Upshot log'],
    ['a recording', 'data: {}\n\n', 'not an Upshot log'],
    ['a cut line', LOG.slice(0, -9), 'Line 6 cannot be read'],
    ['two logs in one file', LOG + LOG, 'Line 7 cannot be read'],
    ['a newer format', LOG.replace(/"version":\d+/, '"version":99'), 'Update Upshot'],
  ])('refuses %s, and stores nothing', async (_, text, message) => {
    const app = withLogs(new Map())
    await expect(send(app, text)).rejects.toThrow(message)
    expect(app.files.size).toBe(0)
  })
})

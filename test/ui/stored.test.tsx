// The page against conversations that the engine has in storage: deleting, undoing, moving and reading them in parts.
import { act, render, screen, waitFor, within } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { beforeEach, describe, expect, test } from 'vitest'
import { ChatProvider, createChat } from '../../src/chat/chat'
import { createDrafts, idempotencyKeyFor } from '../../src/chat/drafts'
import { applyMessage } from '../../src/chat/store'
import { logPath } from '../../src/engine/storage/paths'
import { UNDO_MS } from '../../src/transcript/limits'
import { App } from '../../src/ui/app'
import { runCommand, useRunnable } from '../../src/ui/commands/registry'
import { AGENT_URL, startEngine } from '../support/engine'
import { scripted } from '../support/scripted'
import { logOf, logsOf, said } from '../support/stored'
import { call, end, finish, result, timed } from '../transcript/events'

const user = userEvent.setup()
const press = async (name) => user.click(await screen.findByRole('button', { name }))
const engineWith = (files, options = {}) => startEngine(scripted().fetch, { files, ...options })
const stored = () => JSON.stringify([{ ...localStorage }, { ...sessionStorage }])

function show(path, fetch) {
  history.replaceState(null, '', path)
  const chat = createChat(fetch, { drafts: createDrafts() })
  render(
    <ChatProvider chat={chat}>
      <App />
    </ChatProvider>,
  )
  return chat
}

async function run(id) {
  await waitFor(() => expect(useRunnable.getState()[id]).toBeDefined())
  act(() => runCommand(id))
}

beforeEach(() => {
  for (const storage of [sessionStorage, localStorage]) storage.clear()
})

describe('delete', () => {
  test('says where the words stay, also while the backend does not answer', async () => {
    const files = new Map([
      [logPath('a'), logOf('a', said('Q', 'Answer'), { backend: AGENT_URL })],
      [logPath('b'), logOf('b', [], { forkOf: { id: 'a', exchange: 1 } })],
    ])
    const away = () => Promise.reject(new Error('offline'))
    show('/c/a', startEngine(away, { files, protocol: null, host: { keepsDeletedInAudit: true } }).engineFetch)
    await screen.findByText('Answer')
    await run('delete')
    await screen.findByText(
      /The audit keeps its prompts and answers\. agent\.test keeps its own copy\. Its fork stays\.$/,
    )
  })

  test('can be undone again after the launcher was away, and then restores the same conversation', async () => {
    const { engineFetch } = engineWith(logsOf({ a: said('Q', 'First'), b: said('Q', 'Second') }))
    let failures = 1
    show('/c/a', (path, init) =>
      path.endsWith('/restore') && failures-- > 0 ? Promise.reject(new Error('away')) : engineFetch(path, init),
    )
    await run('delete')
    await screen.findByText(/^Deleted “.a.”\.$/)
    await user.click(screen.getByRole('link', { name: /^b/ }))
    await run('delete')
    await screen.findByText(/^Deleted “.b.”\.$/)
    await press('Undo')
    await screen.findByText(/cannot be reached/)
    await press('Undo')
    await screen.findByText('Second')
  })

  test.each(['undo', 'import'])(
    'a tab that could not open a conversation is live after an %s elsewhere',
    async (way) => {
      const { engineFetch, client } = engineWith(logsOf(way === 'undo' ? { a: said('Q', 'Answer') } : {}))
      if (way === 'undo') await client.request('DELETE', '/conversations/a')
      show('/c/a', engineFetch)
      await screen.findByText(/cannot be opened/)
      if (way === 'undo') await client.request('POST', '/conversations/a/restore')
      else await engineFetch('/api/v1/imports', { method: 'POST', body: logOf('a', said('Q', 'Answer')) })
      await screen.findByText('Answer')
      expect(screen.queryByText(/cannot be opened/)).toBeNull()
    },
  )

  test('leaves no words in the browser or in Insights once it cannot be undone', async () => {
    let now = Date.now()
    const { engineFetch, client, start } = engineWith(logsOf({ kept: [], other: [] }), { now: () => now })
    const { id, ended } = await start('a')
    await ended()
    await client.request('DELETE', `/conversations/${id}`)
    localStorage.setItem('upshot.draft:kept', 'otter')
    const chat = show('/insights', engineFetch)
    await screen.findByRole('link', { name: 'a' })
    // Another tab stored this draft after this one had loaded.
    localStorage.setItem(`upshot.draft:${id}`, 'walrus')
    idempotencyKeyFor(chat.drafts, id, 'narwhal')
    expect(stored()).not.toContain('narwhal')
    now += UNDO_MS * 2
    // Each delete also erases those that are due.
    await client.request('DELETE', '/conversations/other')
    await waitFor(() => expect(stored()).not.toContain(id))
    expect(stored()).toContain('otter')
    expect((await screen.findByText('Deleted conversation')).closest('a')).toBeNull()
  })

  test('removes the draft of a conversation that was erased while the browser was closed', async () => {
    localStorage.setItem('upshot.draft:a', 'walrus')
    show('/', engineWith(new Map([[logPath('a'), logOf('a', [], { deletedAt: 0 })]])).engineFetch)
    await waitFor(() => expect(stored()).not.toContain('walrus'))
  })
})

test('a large picture is read when its step is opened', async () => {
  const data = 'AAAA'.repeat(20_000)
  const { engineFetch } = engineWith(new Map())
  const events = timed(
    call('c', 'screenshot'),
    finish('tool_calls'),
    { ...result('c'), images: [{ mediaType: 'image/png', data }] },
    end(),
  )
  await engineFetch('/api/v1/imports', { method: 'POST', body: logOf('a', events) })
  const reads = []
  show('/c/a', (path, init) => (path.includes('/files/') && reads.push(path), engineFetch(path, init)))
  await press(/1 step/)
  expect(reads).toEqual([])
  await press(/screenshot/)
  expect((await screen.findByRole('img', { name: /Result 1/ })).src).toBe(`data:image/png;base64,${data}`)
  expect(reads).toHaveLength(1)
})

test.each(['ag-ui', 'openai'])('a conversation moves with its %s server', async (protocol) => {
  const log = logOf('a', said('Q', 'Answer'), { backend: 'http://agent.test:1', protocol })
  const { engineFetch } = startEngine(scripted({}, protocol).fetch, {
    files: new Map([[logPath('a'), log]]),
    protocol,
    url: `${AGENT_URL}${protocol === 'openai' ? '/v1' : ''}`,
  })
  show('/c/a', engineFetch)
  await press(/^Continue on agent\.test/)
  await waitFor(() => expect(screen.queryByRole('button', { name: /^Continue on/ })).toBeNull())
  await user.type(screen.getByRole('textbox', { name: 'Message' }), 'b{Enter}')
  await screen.findByText('B')
})

test('usage and find give no figure until all of a long conversation has arrived', async () => {
  const usage = { type: 'usage', at: 1, sessionId: 'R', usage: { inputTokens: 400, outputTokens: 1 } }
  const [first, second] = ['walrus', 'otter'].map((word) => said('Q', word).toSpliced(-1, 0, usage))
  const { engineFetch } = engineWith(logsOf({ a: [] }))
  const { store } = show('/c/a', (path, init) =>
    path.includes('/feed') ? new Promise(() => {}) : engineFetch(path, init),
  )
  const feed = (message) => act(() => store.setState((state) => applyMessage(state, { id: 'a', ...message })))
  feed({ type: 'tail', skipped: 1, events: second })
  await run('find')
  await user.type(await screen.findByRole('textbox', { name: 'Find' }), 'walrus')
  await screen.findByText('Still reading…')
  await press('Usage')
  await screen.findByText('Still reading the earlier exchanges…')
  feed({ type: 'events', from: 0, to: 1, lastAt: 1, events: [...first, ...second] })
  await within(screen.getByRole('dialog')).findByText('800')
  await screen.findByText('1 of 1')
})

test('the inspector reads every page of entries, and names the cause of a failure', async () => {
  const events = timed(end('failed', { message: 'No credit left.' }))
  const { engineFetch } = engineWith(logsOf({ a: events }))
  const frame = { type: 'frame', at: 1, data: '{"type":"on_the_last_page"}' }
  const pages = [
    { from: 0, to: 1, entries: events.slice(0, 2), more: true },
    { from: 1, to: 2, entries: [frame, events[2]] },
  ]
  const asked = []
  show('/c/a', async (path, init) => {
    const from = /entries\?from=(\d+)/.exec(path)?.[1]
    return from
      ? (asked.push(from), Response.json(pages[from] ?? { from: 2, to: 2, entries: [] }))
      : engineFetch(path, init)
  })
  await screen.findByText(/No credit left/)
  await run('inspect')
  await within(await screen.findByRole('tabpanel')).findByText(/Failed: No credit left/)
  await waitFor(() => expect(asked).toEqual(['0', '1']))
})

import { fireEvent, screen, waitFor, within } from '@testing-library/react'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { createDrafts } from '../../src/chat/drafts'
import { keysOf } from '../../src/ui/commands/keys'
import { usePreferences } from '../../src/ui/preferences'
import { gate } from '../support/gate'
import { part, renderChat } from '../support/render-app'
import { scripted } from '../support/scripted'

const message = () => screen.getByRole('textbox', { name: 'Message' })
const all = (name) => [...document.querySelectorAll(`[data-part="${name}"]`)].map(({ textContent }) => textContent)
const answers = (...texts) =>
  waitFor(() => expect([all('answer'), screen.queryByRole('button', { name: 'Stop' })]).toEqual([texts, null]))
const chatWith = (turns, wrap = (fetch) => fetch) => renderChat([], wrap(scripted({ 'Go.': turns }).fetch))
const ASKS = [{ calls: [{ name: 'shell', args: { cmd: 'ls' }, approval: true }] }, { text: 'Done.' }]
const pdf = (bytes) => new File(['%PDF-'.padEnd(bytes)], 'paper.pdf')

afterEach(() => {
  usePreferences.setState(usePreferences.getInitialState())
  vi.restoreAllMocks()
})

test('messages typed while the agent works are queued, and can be reordered and edited', async () => {
  const { hold, open } = gate()
  const { user } = await chatWith([{ text: 'Done.', hold }])
  await screen.findByText('Done.')
  for (const text of ['a', 'b']) {
    await user.type(message(), `${text}{Enter}`)
    await waitFor(() => expect(message()).toHaveValue(''))
  }
  await screen.findByText('2 queued')
  const queue = within(screen.getByRole('region', { name: 'Queue' }))
  await user.click(queue.getAllByRole('button', { name: 'Edit' })[0])
  await user.keyboard('{Backspace}c{Enter}')
  await queue.findByText('c', { selector: 'bdi' })
  await user.click(queue.getAllByRole('button', { name: 'Move up' })[1])
  await waitFor(() =>
    expect(queue.getAllByRole('listitem').map(({ textContent }) => textContent)).toEqual(['1b', '2c']),
  )
  open()
  await answers('Done.', 'B', 'C')
})

test('Stop stays while the transcript of a first prompt is on its way', async () => {
  const [run, transcript] = [gate(), gate()]
  const late = (fetch) => async (path, init) => {
    if (path.includes('/feed?open=') && !path.endsWith('=')) await transcript.hold()
    const response = await fetch(path, init)
    if (init.method === 'POST') await waitFor(() => expect(document.title).toContain('Working'))
    return response
  }
  await renderChat([], scripted({ 'Go.': [{ text: 'Done.', hold: run.hold }] }).fetch, late)
  await screen.findByRole('region', { name: 'Conversation' })
  expect(screen.getByRole('button', { name: 'Stop' })).toBeEnabled()
  transcript.open()
  run.open()
  await answers('Done.')
})

describe('a prompt that is sent before the agents are listed', () => {
  function slowList() {
    const { hold, open } = gate()
    const wrap = (fetch) => async (request) => {
      if (request.url.endsWith('/api/agents')) await hold()
      return fetch(request)
    }
    return { open, chat: chatWith([{ text: 'Done.' }], wrap) }
  }

  test('waits, and goes to the agent that the composer then names', async () => {
    const { open, chat } = slowList()
    const { sent } = await chat
    open()
    await answers('Done.')
    expect(sent('/agent/').map(({ route }) => route.split('/').at(-1))).toEqual(['dev-team'])
  })

  test('can be given up, and stays in the box', async () => {
    const { press, sent } = await slowList().chat
    await press('Stop')
    await screen.findByRole('button', { name: 'Send' })
    expect([message().value, sent('POST')]).toEqual(['Go.', []])
  })
})

describe('a queued message that is being edited', () => {
  async function editing() {
    const { hold, open } = gate()
    const app = await chatWith([{ text: 'Done.', hold }])
    await screen.findByText('Done.')
    await app.user.type(message(), 'a{Enter}')
    await app.press('Edit')
    await app.user.keyboard('{Backspace}b')
    const summary = async () => (await app.client.request('GET', '/conversations'))[0]
    await waitFor(async () => expect((await summary()).queue).toMatchObject([{ editing: true }]))
    open()
    await answers('Done.')
    return app
  }

  test.each([
    ['Save', 'B'],
    ['Cancel', 'A'],
  ])('waits past the end of the run, until %s', async (button, answer) => {
    const { press } = await editing()
    expect(screen.getByRole('region', { name: 'Queue' })).toHaveTextContent('Waits for your edit')
    await press(button)
    await answers('Done.', answer)
    expect(message()).toHaveValue('')
  })

  test('is still open, with its words, after a visit to another conversation', async () => {
    const { press, user } = await editing()
    await press('New conversation')
    await user.click(screen.getByRole('link', { name: /^Go/ }))
    expect(await screen.findByRole('textbox', { name: 'Queued message' })).toHaveValue('b')
    await press('Save')
    await answers('Done.', 'B')
    expect(message()).toHaveValue('')
  })
})

test('Retry uses the model that is chosen now', async () => {
  const models = [{ ref: 'usual', is_current: true }, { ref: 'spare' }]
  const { user, press, sent } = await chatWith(
    [{ fail: { message: 'overloaded' } }],
    (fetch) => async (request) => (request.url.endsWith('/models') ? Response.json({ models }) : fetch(request)),
  )
  await screen.findByRole('button', { name: 'Retry' })
  const model = await screen.findByRole('combobox', { name: 'Model' })
  await user.click(model)
  await user.click(await screen.findByRole('option', { name: /^spare/i }))
  await press('Retry')
  await waitFor(() => expect(sent('/agent/').map(({ body }) => body.model)).toEqual([undefined, 'spare']))
})

test('Up recalls earlier prompts, but never replaces what was typed', async () => {
  const { user } = await chatWith([{ text: 'Done.' }])
  await answers('Done.')
  await user.type(message(), 'a{Enter}')
  await answers('Done.', 'A')
  const after = async (keys) => (await user.keyboard(keys), message().value)
  expect([
    await after('{ArrowUp}'),
    await after('{ArrowUp}{ArrowUp}'),
    await after('{ArrowDown}{ArrowDown}'),
    await after('x{ArrowUp}'),
  ]).toEqual(['a', 'Go.', '', 'x'])
})

test("a slash offers the agent's commands, which are sent as what they stand for, and Upshot's own", async () => {
  const { user } = await chatWith([{ text: 'Done.' }])
  await answers('Done.')
  await user.type(message(), '/fi')
  await screen.findByRole('option', { name: /Fix a failing test/ })
  await user.keyboard('x{Enter}cart{Enter}')
  await waitFor(() => expect(all('prompt').at(-1)).toBe('The cart test is failing. Find out why and fix it.'))
  await user.type(message(), '/sett{Enter}')
  expect(await screen.findByRole('dialog', { name: 'Settings' })).toBeVisible()
})

test.each([
  ['auto', false, ''],
  ['auto', true, 'a\n'],
  ['send', true, ''],
  ['newline', false, 'a\n'],
])('with Enter set to %s and touch %s, the message is left as %j', async (enter, touch, left) => {
  const { user } = await chatWith([{ text: 'Done.' }])
  await answers('Done.')
  usePreferences.setState({ enter })
  vi.spyOn(window, 'matchMedia').mockImplementation((query) => ({ matches: query.includes('coarse') === touch }))
  await user.type(message(), 'a{Enter}')
  await waitFor(() => expect(message()).toHaveValue(left))
  await user.keyboard('{Control>}{Enter}{/Control}')
  await answers('Done.', 'A')
})

test('a draft stays with its conversation, and a late response does not clear what was typed since', async () => {
  const { hold, open } = gate()
  let slow = false
  const { user, press } = await chatWith(
    [{ text: 'Done.' }],
    (fetch) => async (request) => (slow && (await hold()), fetch(request)),
  )
  await answers('Done.')
  await user.type(message(), 'one{Shift>}{Enter}{/Shift}two')
  await press('New conversation')
  expect(message()).toHaveValue('')
  await user.click(screen.getByRole('link', { name: /^Go/ }))
  expect([message().value, Object.values(createDrafts().getState().texts)]).toEqual(['one\ntwo', ['one\ntwo']])
  await screen.findByText('Done.')
  slow = true
  await user.type(message(), '{Enter}next')
  open()
  await waitFor(() => expect([all('prompt').at(-1), message().value]).toEqual(['one\ntwo', 'next']))
})

describe('an attachment that is too large', () => {
  test('a file over the limit is explained before sending, and it and the text are kept', async () => {
    const { user, press, sent } = await chatWith([{ text: 'Done.' }])
    await answers('Done.')
    await screen.findByRole('button', { name: 'Attach files' })
    await user.type(message(), 'a')
    fireEvent.paste(message(), { clipboardData: { files: [pdf(900_000)], types: ['Files'] } })
    expect(await screen.findByRole('alert')).toHaveTextContent(/paper.pdf is 900 kB.*at most 750 kB/)
    await user.keyboard('{Enter}')
    expect([message().value, sent('/agent/').length]).toEqual(['a', 1])
    await press('Remove paper.pdf')
    await press('Send')
    await answers('Done.', 'A')
  })

  test('after a 413 all the same, both come back to be edited', async () => {
    const strict = (fetch) => async (request) =>
      (await request.clone().text()).length > 1000 ? new Response('', { status: 413 }) : fetch(request)
    const { user, press } = await chatWith([{ text: 'Done.' }], strict)
    await answers('Done.')
    fireEvent(window, Object.assign(new Event('drop'), { dataTransfer: { files: [pdf(5000)], types: ['Files'] } }))
    await screen.findByRole('button', { name: 'Remove paper.pdf' })
    await user.type(message(), 'a{Enter}')
    await screen.findByText(/too large/)
    await press('Edit prompt')
    expect([await screen.findByRole('button', { name: 'Remove paper.pdf' }), message().value]).toEqual([
      expect.anything(),
      'a',
    ])
  })
})

test.each([
  ['Ask again in a fork', ['Done.', 'A'], ''],
  ['Fork before this prompt', ['Done.'], 'a'],
])('%s opens a second conversation', async (name, kept, draft) => {
  const { user } = await chatWith([{ text: 'Done.' }])
  await answers('Done.')
  await user.type(message(), 'a{Enter}')
  await answers('Done.', 'A')
  await user.click(screen.getAllByRole('button', { name }).at(-1))
  await screen.findByRole('link', { name: 'Original' })
  await answers(...kept)
  expect([message().value, screen.getByRole('heading', { level: 1 }).textContent]).toEqual([draft, 'Go. (2)'])
})

describe('an approval', () => {
  test('takes its key only once nothing is typed and the page has been still', async () => {
    const clock = vi.spyOn(performance, 'now').mockReturnValue(0)
    const { user, sent } = await chatWith(ASKS)
    await screen.findByRole('button', { name: 'Approve' })
    const keyAt = (ms) => (clock.mockReturnValue(ms), user.keyboard('{Control>}.{/Control}'))
    await keyAt(100)
    await user.type(message(), 'x')
    await keyAt(5000)
    await user.keyboard('{Backspace}')
    await keyAt(5100)
    expect(screen.getByRole('button', { name: 'Approve' })).toBeEnabled()
    await keyAt(9000)
    await answers('Done.')
    expect(sent('/resume').map(({ body }) => body.confirmation)).toEqual(['reject'])
  })

  test('is not given by a second press of the key that queued a message', async () => {
    const clock = vi.spyOn(performance, 'now').mockReturnValue(0)
    const { user, press, sent } = await chatWith(ASKS)
    await screen.findByRole('button', { name: 'Approve' })
    await user.type(message(), 'a')
    clock.mockReturnValue(5000)
    await user.keyboard('{Control>}{Enter}')
    await waitFor(() => expect(message()).toHaveValue(''))
    await user.keyboard('{Enter}{/Control}')
    await press('Reject')
    await answers('Done.', 'A')
    expect(sent('/resume').map(({ body }) => body.confirmation)).toEqual(['reject'])
  })

  test.each([
    ['Always allow shell in this conversation', 'shell runs without asking'],
    ['Allow every tool', 'Every tool runs without asking'],
  ])('after "%s" leaves a sign, with a way back', async (name, sign) => {
    const { user, press } = await chatWith(ASKS)
    await press(name)
    await answers('Done.')
    expect((await screen.findByRole('button', { name: 'Turn off' })).parentElement).toHaveTextContent(sign)
    await press('Turn off')
    await waitFor(() => expect(screen.queryByRole('button', { name: 'Turn off' })).toBeNull())
    await user.type(message(), 'Go.{Enter}')
    await waitFor(() => expect(part('ask')).toHaveTextContent('wants to use shell'))
  })
})

test('a form says what is wrong as one types, and masks a secret', async () => {
  const schema = {
    type: 'object',
    properties: { code: { type: 'string', pattern: '^\\d+$' }, password: { type: 'string' } },
  }
  const { user } = await chatWith([{ calls: [{ name: 'user_prompt', args: {}, ask: { message: 'Who?', schema } }] }])
  const code = await screen.findByRole('textbox', { name: 'code' })
  await user.type(code, '1x')
  expect(code).toHaveAccessibleDescription('It must match ^\\d+$')
  await user.keyboard('{Backspace}')
  expect([code.getAttribute('aria-invalid'), screen.getByLabelText('password').type]).toEqual(['false', 'password'])
})

test('a screen reader hears that work began and the answer once, and the tab shows the state', async () => {
  const [first, second] = [gate(), gate()]
  const { press } = await chatWith([
    { text: ['One ', first.hold, 'two.'], calls: ASKS[0].calls },
    { text: '**Done.**', hold: second.hold },
  ])
  const heard = []
  new MutationObserver((changes) =>
    heard.push(...changes.flatMap(({ addedNodes }) => [...addedNodes].map((it) => it.textContent))),
  ).observe(part('announcer'), { childList: true, subtree: true })
  await waitFor(() =>
    expect([document.title, part('announcer').textContent]).toEqual([
      'Working · Go. · Upshot',
      'The agent is working.',
    ]),
  )
  first.open()
  await waitFor(() => expect(document.title).toBe('Needs you · Go. · Upshot'))
  await press('Approve')
  second.open()
  await answers('Done.')
  await waitFor(() => expect(heard.filter((text) => !text.includes('working'))).toEqual(['Answer: Done.']))
})

test('the palette runs a command, and a single key does nothing while one types', async () => {
  const { user } = await chatWith([{ text: 'Done.' }])
  await answers('Done.')
  await user.type(message(), 'n?')
  expect([message().value, screen.queryByRole('dialog')]).toEqual(['n?', null])
  await user.keyboard('{Control>}k{/Control}')
  await user.type(await screen.findByRole('combobox', { name: 'Command' }), 'short key{Enter}')
  expect(await screen.findByRole('dialog', { name: 'Keyboard shortcuts' })).toHaveTextContent('Command paletteCtrl+K')
})

describe('the focus', () => {
  const log = () => screen.getByRole('region', { name: 'Conversation' })
  async function queued() {
    const { hold, open } = gate()
    const app = await chatWith([{ text: 'Done.', hold }])
    await screen.findByText('Done.')
    await app.user.type(message(), 'a{Enter}')
    await screen.findByText('1 queued')
    return { ...app, open }
  }

  test('goes to the conversation when an ask is ended elsewhere', async () => {
    const { client } = await chatWith(ASKS)
    await screen.findByRole('region', { name: 'Conversation' })
    ;(await screen.findByRole('button', { name: 'Reject' })).focus()
    await client.request('POST', `/conversations/${location.pathname.slice(3)}/stop`)
    await waitFor(() => expect(log()).toHaveFocus())
  })

  test('goes to the conversation when the queue runs out, and half a double click removes nothing', async () => {
    const { open } = await queued()
    fireEvent.click(screen.getByRole('button', { name: 'Remove' }), { detail: 2 })
    screen.getByRole('button', { name: 'Pause' }).focus()
    open()
    await answers('Done.', 'A')
    await waitFor(() => expect(log()).toHaveFocus())
  })

  test('follows the words of a queued message that is removed while being edited', async () => {
    const { user, press, client } = await queued()
    await press('Edit')
    await user.keyboard('b')
    await client.request('DELETE', `/conversations/${location.pathname.slice(3)}/queue`)
    await waitFor(() => expect(message()).toHaveValue('ab'))
    expect(message()).toHaveFocus()
  })

  test('returns to the message after a rename is given up', async () => {
    const { user, sent } = await chatWith([{ text: 'Done.' }])
    await answers('Done.')
    await user.click(screen.getByTitle('Rename'))
    await user.keyboard('x{Escape}')
    expect([document.activeElement, sent('/title')]).toEqual([message(), []])
  })
})

test.each([
  [{ key: 'л', code: 'KeyK' }, 'k'],
  [{ key: 'K', code: 'KeyK' }, 'k'],
  [{ key: 'K', code: 'KeyK', shiftKey: true }, 'K'],
  [{ key: 'n', code: 'KeyL' }, 'n'],
  [{ key: 'Enter', code: 'Enter' }, 'Enter'],
])('the key %j is the shortcut %j', (event, keys) => expect(keysOf(event)).toBe(keys))

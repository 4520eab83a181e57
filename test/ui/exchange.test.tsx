import { screen, waitFor, within } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { mockOf, openSession } from '../mock/client'
import { readFile } from '../support/calls'
import { gate } from '../support/gate'
import { part, renderChat } from '../support/render-app'

const drawn = vi.hoisted(() => [])

// Both are called once in each render: the first by an exchange, the second by a row of a call.
vi.mock('../../src/transcript/endings', async (original) => {
  const { describeEnding, ...rest } = await original()
  return {
    ...rest,
    describeEnding: (exchange, verdict) => (
      drawn.push(`exchange ${exchange.index}`), describeEnding(exchange, verdict)
    ),
  }
})
vi.mock('../../src/transcript/view', async (original) => {
  const view = await original()
  return { ...view, callStatus: (call, ...rest) => (drawn.push(`call ${call.order}`), view.callStatus(call, ...rest)) }
})

const ended = () =>
  waitFor(() => expect([part('prompt') !== null, screen.queryByRole('button', { name: 'Stop' })]).toEqual([true, null]))

test.each([
  ['a last call', [{ text: 'Port 8443 is free.', calls: [readFile('a')] }], 'stand-in', 'No final answer'],
  ['the output limit', [{ text: 'Port 8443 is free.', finish: 'length' }], 'cut-off', 'Cut off'],
  ['a refusal', [{ text: 'Port 8443 is free.', finish: 'refusal' }], 'refused', 'Refused'],
  ['a failure', [{ text: 'Port 8443 is free.', fail: { message: 'overloaded' } }], 'interrupted', 'Failed. overloaded'],
  ['a cut stream', [{ text: 'Port 8443 is free.', drop: true }], 'interrupted', 'Interrupted'],
])('%s shows the text with a label', async (_, turns, state, label) => {
  await renderChat(turns)
  await ended()
  expect(part('answer')).toHaveAttribute('data-state', state)
  expect(part('answer')).toHaveTextContent('Port 8443 is free.')
  expect(screen.getByRole('article')).toHaveTextContent(label)
})

test('a table before a last call stays in sight', async () => {
  await renderChat([
    { text: `| Name |\n|---|\n${'| row |\n'.repeat(12)}`, calls: [{ name: 'add_memory', args: {} }] },
    { text: 'Saved.' },
  ])
  await ended()
  expect(within(screen.getByRole('region', { name: 'Written earlier' })).getAllByRole('row')).toHaveLength(13)
  expect(part('answer')).toHaveTextContent(/^Saved\.$/)
})

test("the reader can put another of the root's texts in the answer's place, and the audit keeps the agent's", async () => {
  const { press, user, audited } = await renderChat([
    { text: 'The report.', calls: [readFile('a')] },
    { text: 'Saved.' },
  ])
  await ended()
  await user.click(within(part('activity')).getByRole('button'))
  await press('Show as the answer')
  expect(part('answer')).toHaveTextContent(/^The report\.$/)
  expect([screen.getAllByText('The report.').length, screen.getAllByText('Saved.').length]).toEqual([1, 1])
  expect(screen.getByRole('button', { name: 'Undo' })).toHaveFocus()
  const fold = within(part('activity')).getAllByRole('button')[0]
  await user.click(fold)
  expect(screen.getByRole('region', { name: 'The agent’s own answer' })).toHaveTextContent('Saved.')
  await waitFor(() => expect(audited).toMatchObject([{ response: 'Saved.' }]))
  await press('Undo')
  expect(part('answer')).toHaveTextContent(/^Saved\.$/)
  expect(fold).toHaveFocus()
})

test('a closed fold mounts nothing, and an open one shows all the work', async () => {
  const failing = {
    name: 'shell',
    args: { cmd: 'make' },
    result: 'Error executing command: exit status 2\nOutput: no rule',
  }
  const { press } = await renderChat([{ reasoning: 'Hm.', text: 'Building.', calls: [failing] }, { text: 'It fails.' }])
  await ended()
  expect(part('activity').children).toHaveLength(1)
  await press(/1 step · 1 failed/)
  await press(/Ran make/)
  await screen.findByRole('group', { name: 'Command' }, { timeout: 30_000 })
  expect(part('activity')).toHaveTextContent(/Hm\.Building\..*Ran makeexit 2[\d.]+ s\$make.*Exit status 2/)
})

test('a delta draws no finished exchange and no finished call again', async () => {
  const more = gate()
  const steps = Array.from({ length: 70 }, (_, index) => ({ calls: [readFile(`f${index}`)] }))
  const scenarios = [
    {
      id: 'long',
      prompt: 'More',
      turns: [...steps, { text: ['One', more.hold, ' two', () => new Promise(() => {})] }],
    },
  ]
  const { user, press } = await renderChat([], mockOf([], { scenarios }).fetch)
  await ended()
  await user.type(screen.getByRole('textbox', { name: 'Message' }), 'More{Enter}')
  await screen.findByText('One')
  await press(/70 steps/)
  expect(drawn).toEqual(expect.arrayContaining(['exchange 0', 'call 0', 'call 69']))
  drawn.length = 0
  more.open()
  await screen.findByText('One two')
  expect(drawn).toEqual(['exchange 1'])
})

test('a failed prompt is sent again only by Retry', async () => {
  const { press, sent } = await renderChat([{ fail: { message: 'overloaded' } }])
  await screen.findByRole('button', { name: 'Retry' })
  expect(sent('/agent/')).toHaveLength(1)
  await press('Retry')
  await waitFor(() => expect(sent('/agent/').map(({ body }) => body.messages[0].content)).toEqual(['Go.', 'Go.']))
})

test('what is typed while a prompt is on its way is kept, and Enter does not send it twice', async () => {
  const slow = gate()
  const mock = mockOf([{ text: 'A' }])
  const { user, sent } = await renderChat(
    [],
    async (request) => (request.method === 'POST' && (await slow.hold()), mock.fetch(request)),
  )
  await user.keyboard('{Enter}next')
  slow.open()
  await ended()
  expect(screen.getByRole('textbox', { name: 'Message' })).toHaveValue('next')
  expect(sent('/agent/')).toHaveLength(1)
})

test('Stop gives up a first prompt that the server never takes, and keeps its text', async () => {
  const mock = mockOf([{ text: 'A' }])
  const hang = ({ signal }) => new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
  const { press, sent, files } = await renderChat([], (request) =>
    request.method === 'POST' ? hang(request) : mock.fetch(request),
  )
  await waitFor(() => expect(sent('POST')).toHaveLength(1))
  await press('Stop')
  await screen.findByRole('button', { name: 'Send' })
  expect(screen.getByRole('textbox', { name: 'Message' })).toHaveValue('Go.')
  expect([files.size, screen.queryByRole('alert')]).toEqual([0, null])
})

test("another client's session is never sent to a guessed agent", async () => {
  const mock = mockOf([{ text: 'A' }])
  const session = await openSession(mock, { title: 'From elsewhere' })
  const { user, sent } = await renderChat([], mock.fetch)
  await ended()
  await user.click(screen.getByRole('link', { name: 'From elsewhere' }))
  await waitFor(() => expect(screen.getByRole('combobox', { name: 'Agent' })).toHaveTextContent('Choose…'))
  await user.type(screen.getByRole('textbox', { name: 'Message' }), 'Go.{Enter}')
  expect(await screen.findByRole('alert')).toHaveTextContent('Choose the agent')
  await user.click(screen.getByRole('combobox', { name: 'Agent' }))
  await user.click(await screen.findByRole('option', { name: /^assistant/i }))
  await user.type(screen.getByRole('textbox', { name: 'Message' }), '{Enter}')
  await waitFor(() =>
    expect(sent(`${session.id}/agent/`).map(({ route }) => route.split('/').at(-1))).toEqual(['assistant']),
  )
})

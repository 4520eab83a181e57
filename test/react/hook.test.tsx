import { act, render, renderHook, screen, waitFor, within } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { StrictMode, useEffect, useState } from 'react'
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { Answer, Ask, Chat, Composer, Exchange, useAgentChat } from '../../src/react/react'
import { gate } from '../support/gate'
import { scripted } from '../support/scripted'

const remove = { name: 'remove', args: { path: 'a' }, approval: true, result: 'Removed.' }
const weather = { name: 'get_weather', args: { city: 'Oslo' }, result: '{"degrees":4}' }

// Adapters and views load on demand. Compiling them on a busy machine must not use up a test's wait for the screen.
beforeAll(async () => {
  const lazy = import.meta.glob([
    '../../src/backends/{undecided,open-backend}.ts',
    '../../src/backends/*/{adapter,decoder}.ts',
    '../../src/ui/{asks/ask-card,answer/data-parts,tools/call-detail,views/custom-view}.tsx',
  ])
  await Promise.all(Object.values(lazy).map((load) => load()))
}, 120_000)

function recording(answer) {
  const requests = []
  async function fetch(url, init) {
    requests.push({ url, ...init, body: init.body && JSON.parse(init.body) })
    return answer(new Request(url, init), requests.length)
  }
  return { url: 'http://agent.test/chat', fetch, requests }
}

function agent(turns, protocol = 'ai-sdk') {
  const mock = scripted({ 'Go.': turns }, protocol)
  return { ...recording(mock.fetch), url: `http://agent.test${mock.path}`, agent: 'dev-team' }
}

/** Answers each request with the next list of frames. */
const framed = (...replies) =>
  recording((_, count) => {
    const frames = replies[Math.min(count, replies.length) - 1].map((frame) => `data: ${JSON.stringify(frame)}\n\n`)
    return new Response(frames.join(''), { headers: { 'content-type': 'text/event-stream' } })
  })
const agUi = (...events) => [
  { type: 'RUN_STARTED', threadId: 't', runId: 'r' },
  ...events,
  { type: 'RUN_FINISHED', threadId: 't', runId: 'r' },
]
const aiSdk = (...parts) => [
  { type: 'start' },
  { type: 'start-step' },
  ...parts,
  { type: 'finish-step' },
  { type: 'finish' },
]
const openAi = (delta, finish_reason) => [
  { object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] },
]

function mount(options) {
  const { result, unmount } = renderHook(() => useAgentChat(options), { wrapper: StrictMode })
  const until = (pick) =>
    waitFor(
      () =>
        pick(result.current.exchanges.at(-1)) || Promise.reject(new Error(JSON.stringify(result.current.exchanges))),
      { timeout: 10_000 },
    )
  const ended = () => until((last) => last?.payload)
  const say = (text) => (act(() => void result.current.send(text)), ended())
  return { result, unmount, until, ended, say }
}

describe.each(['ai-sdk', 'ag-ui', 'docker-agent'])('on %s, with no protocol given', (protocol) => {
  test('an approval is asked, answered and followed by the answer', async () => {
    const onStop = vi.fn()
    const { result, until, ended } = mount({
      ...agent([{ text: 'Looking.', calls: [remove] }, { text: 'Done.' }], protocol),
      onStop,
    })
    act(() => void result.current.send('Go.'))
    const ask = await until((last) => last?.asks[0])
    expect([result.current.status, result.current.send('Too soon')]).toEqual(['waiting', false])
    const twice = [0, 1].map(() => result.current.reply(ask.id, { decision: 'approve' }))
    expect((await act(() => Promise.allSettled(twice))).map(({ status }) => status)).toEqual(['fulfilled', 'rejected'])
    expect(await ended()).toMatchObject({ response: 'Done.', tools: [{ name: 'remove', outcome: 'ok' }] })
    expect([onStop.mock.calls.length, result.current.exchanges[0].activity[0].text]).toEqual([1, 'Looking.'])
  })

  test('a saved conversation goes on in a new chat', async () => {
    const server = agent([{ text: 'Done.' }], protocol)
    const onSave = vi.fn()
    await mount({ ...server, onSave }).say('Go.')
    const next = mount({ ...server, initialConversation: onSave.mock.lastCall[0] })
    const { session_id } = await next.say('b')
    expect(next.result.current.exchanges.map(({ answer }) => answer.text)).toEqual(['Done.', 'B'])
    expect(session_id).toBe(next.result.current.exchanges[0].payload.session_id)
    if (protocol !== 'docker-agent') expect(JSON.stringify(server.requests.at(-1).body)).toContain('Done.')
  })
})

test('the first prompt to a route is the only request, with fresh headers and the extra fields', async () => {
  const server = agent([{ text: 'Done.' }])
  let count = 0
  const { say } = mount({
    ...server,
    headers: async () => ({ Authorization: `Bearer ${++count}` }),
    body: { tenant: 7 },
  })
  await say('Go.')
  await say('b')
  expect(server.requests.map(({ headers, body }) => [headers.authorization, body.tenant])).toEqual([
    ['Bearer 1', 7],
    ['Bearer 2', 7],
  ])
  expect(localStorage.length + sessionStorage.length).toBe(0)
})

test.each([
  [{ protocol: 'grpc' }, /"grpc" is not a protocol/],
  [{ headers: () => Promise.reject(new Error('signed out')) }, /headers function failed \(signed out\)/],
  [{ fetch: async () => new Response('', { status: 401 }) }, /Send one with the option "headers"\.$/],
  [{ fetch: async () => new Response('Too many', { status: 429 }) }, /429/],
])('a failure names its cause: %#', async (options, message) => {
  expect((await mount({ ...agent([]), ...options }).say('Go.')).error_message).toMatch(message)
})

test('retry sends the prompt again, and the failed one is not in the history', async () => {
  const good = agent([{ text: 'Done.' }])
  const fetch = vi.fn(good.fetch).mockRejectedValueOnce(new Error('offline'))
  const { result, say, ended } = mount({ ...good, fetch })
  await say('Go.')
  act(() => void result.current.retry())
  expect([(await ended()).response, good.requests[0].body.messages.length]).toEqual(['Done.', 1])
})

test('Strict Mode sends a prompt from an effect once, and unmounting ends the run', async () => {
  const server = agent([{ text: ['A', gate().hold] }])
  const onStop = vi.fn()
  const { unmount } = renderHook(
    () => {
      const { send } = useAgentChat({ ...server, onStop })
      useEffect(() => void send('Go.'), [send])
    },
    { wrapper: StrictMode },
  )
  await waitFor(() => expect(server.requests).toHaveLength(1))
  expect(onStop).not.toHaveBeenCalled()
  unmount()
  await waitFor(() => expect(onStop.mock.calls).toMatchObject([[{ error_type: 'cancelled' }]]))
  expect(server.requests[0].signal.aborted).toBe(true)
})

describe('storage', () => {
  test('keeps an open ask across a reload', async () => {
    onTestFinished(() => localStorage.clear())
    const options = { ...agent([{ calls: [remove] }, { text: 'Done.' }]), storageKey: 'k' }
    const first = mount(options)
    act(() => void first.result.current.send('Go.'))
    await first.until((last) => last?.asks[0])
    first.unmount()
    const { result, until, ended } = mount(options)
    const ask = await until((last) => last?.asks[0])
    await act(() => result.current.reply(ask.id, { decision: 'approve' }))
    expect((await ended()).response).toBe('Done.')
  })

  test.each([
    ['sends', (chat) => chat.send('a'), ['Go.', 'a']],
    ['sets the state', (chat) => chat.setState({ page: 1 }), ['Go.']],
  ])('keeps the stored conversation when a child %s as it mounts', async (_, begin, prompts) => {
    onTestFinished(() => localStorage.clear())
    const options = { ...agent([{ text: 'Done.' }]), storageKey: 'k' }
    const first = mount(options)
    await first.say('Go.')
    first.unmount()
    function Child({ chat }) {
      const [given] = useState(chat)
      useEffect(() => void begin(given), [given])
      return null
    }
    const Parent = () => <Child chat={useAgentChat(options)} />
    render(<Parent />)
    expect(JSON.parse(localStorage.getItem('k')).past.map(({ prompt }) => prompt.text)).toEqual(prompts)
  })

  test.each([
    ['{"version":2}', /later release/],
    ['{"vers', /JSON/],
    ['[]', /not a conversation/],
  ])('never overwrites %s', async (stored, message) => {
    onTestFinished(() => localStorage.clear())
    localStorage.setItem('k', stored)
    const { result, say } = mount({ ...agent([{ text: 'Done.' }]), storageKey: 'k' })
    await say('Go.')
    expect([result.current.error, localStorage.getItem('k')]).toEqual([expect.stringMatching(message), stored])
  })
})

describe('a page tool', () => {
  const PROTOCOLS = {
    'ag-ui': {
      call: agUi(
        { type: 'TOOL_CALL_START', toolCallId: 'c', toolCallName: 'zoom' },
        { type: 'TOOL_CALL_ARGS', toolCallId: 'c', delta: '{"to":2}' },
        { type: 'TOOL_CALL_END', toolCallId: 'c' },
      ),
      answer: agUi({ type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: 'Zoomed.' }),
      declared: [{ name: 'zoom', description: 'Zooms' }],
      last: { role: 'tool', toolCallId: 'c', content: '{"level":2}' },
    },
    'ai-sdk': {
      call: aiSdk({ type: 'tool-input-available', toolCallId: 'c', toolName: 'zoom', input: { to: 2 } }),
      answer: aiSdk(
        { type: 'text-start', id: 't' },
        { type: 'text-delta', id: 't', delta: 'Zoomed.' },
        { type: 'text-end', id: 't' },
      ),
      declared: { zoom: { description: 'Zooms' } },
      last: { parts: [{ type: 'step-start' }, { type: 'tool-zoom', state: 'output-available', output: { level: 2 } }] },
    },
    openai: {
      call: openAi(
        { tool_calls: [{ index: 0, id: 'c', function: { name: 'zoom', arguments: '{"to":2}' } }] },
        'tool_calls',
      ),
      answer: openAi({ content: 'Zoomed.' }, 'stop'),
      declared: [{ type: 'function', function: { name: 'zoom' } }],
      last: { role: 'tool', tool_call_id: 'c', content: '{"level":2}' },
    },
  }
  const zoom = (run) => ({ zoom: { description: 'Zooms', run } })

  test.each(Object.entries(PROTOCOLS))(
    'runs on %s, and the agent goes on with its result',
    async (_, { call, answer, declared, last }) => {
      const server = framed(call, answer)
      const payload = await mount({ ...server, tools: zoom(async ({ to }) => ({ level: to })) }).say('Go.')
      expect(payload).toMatchObject({
        response: 'Zoomed.',
        stop_reason: 'no_tool_calls',
        tools: [{ name: 'zoom', outcome: 'ok' }],
      })
      expect([server.requests[1].body.tools, server.requests[1].body.messages.at(-1)]).toMatchObject([declared, last])
    },
  )

  test('that throws tells the agent why', async () => {
    const server = framed(PROTOCOLS['ag-ui'].call, PROTOCOLS['ag-ui'].answer)
    const payload = await mount({ ...server, tools: zoom(() => Promise.reject(new Error('no map'))) }).say('Go.')
    expect([payload.tools[0].outcome, server.requests[1].body.messages.at(-1).content]).toEqual([
      'error',
      'The tool failed: no map',
    ])
  })

  test('is not run for ever by an agent in a loop', async () => {
    const run = vi.fn()
    const payload = await mount({ ...framed(PROTOCOLS.openai.call), tools: zoom(run) }).say('Go.')
    expect([run.mock.calls.length, payload.stop_reason]).toEqual([50, 'tool_calls'])
  })
})

test("AG-UI's shared state is read, set and sent", async () => {
  const server = framed(agUi({ type: 'STATE_DELTA', delta: [{ op: 'add', path: '/items/-', value: 'milk' }] }))
  const { result, say } = mount({ ...server, initialState: { items: [] } })
  await say('a')
  expect(result.current.state).toEqual({ items: ['milk'] })
  act(() => result.current.setState({ items: ['tea'] }))
  await say('b')
  expect([server.requests[1].body.state, result.current.state]).toEqual([
    { items: ['tea'] },
    { items: ['tea', 'milk'] },
  ])
})

describe('the components', () => {
  const type = (text, scope = screen) =>
    userEvent.type(scope.getByRole('textbox', { name: 'Message' }), `${text}{Enter}`)
  const find = (text) => screen.findByText(text, {}, { timeout: 10_000 })
  const Card = ({ args, output, status }) => <p>{`${args.city} ${output?.degrees} ${status}`}</p>
  const turns = [{ calls: [weather] }, { text: 'Cold.' }]
  const unfold = () => userEvent.click(screen.getByRole('button', { name: /^Worked/ }))

  test('a view draws its call inside the fold, or outside if it asks to', async () => {
    const server = agent(turns)
    const { rerender } = render(<Chat {...server} views={{ get_weather: Card }} />)
    await type('Go.')
    await screen.findByRole('button', { name: /^Worked/ })
    expect(screen.queryByText('Oslo 4 ok')).toBeNull()
    await unfold()
    await find('Oslo 4 ok')
    await unfold()
    rerender(<Chat {...server} views={{ get_weather: { render: Card, outsideFold: true } }} />)
    await find('Oslo 4 ok')
  })

  test('a view that throws gives way to the plain one', async () => {
    const quiet = vi.spyOn(console, 'error').mockImplementation(() => {})
    onTestFinished(() => quiet.mockRestore())
    render(
      <Chat {...agent(turns)} views={{ get_weather: { render: ({ args }) => args.no.such, outsideFold: true } }} />,
    )
    await type('Go.')
    await Promise.all([find('Cold.'), find('degrees')])
  })

  test('an inline view keeps its state when its parent renders', async () => {
    const server = agent(turns)
    function useCounter() {
      const [count, setCount] = useState(0)
      return <button type="button" onClick={() => setCount(count + 1)}>{`Clicked ${count}`}</button>
    }
    const chat = () => (
      <Chat {...server} views={{ get_weather: { render: useCounter.bind(null), outsideFold: true } }} />
    )
    const { rerender } = render(chat())
    await type('Go.')
    await userEvent.click(await find('Clicked 0'))
    rerender(chat())
    await find('Clicked 1')
  })

  test.each([
    [
      'data-weather',
      aiSdk(
        { type: 'data-weather', id: 'w', data: { degrees: 1 } },
        { type: 'data-weather', id: 'w', data: { degrees: 4 } },
      ),
    ],
    [
      'FORECAST',
      agUi(
        { type: 'ACTIVITY_SNAPSHOT', messageId: 'a', activityType: 'FORECAST', content: { degrees: 1 } },
        {
          type: 'ACTIVITY_DELTA',
          messageId: 'a',
          activityType: 'FORECAST',
          patch: [{ op: 'replace', path: '/degrees', value: 4 }],
        },
      ),
    ],
  ])('a view draws the latest value of %s', async (name, frames) => {
    render(<Chat {...framed(frames)} views={{ [name]: ({ output }) => <p>{`${output.degrees} degrees`}</p> }} />)
    await type('Go.')
    await find('4 degrees')
  })

  test('two chats keep their drafts, asks and focus apart, and "always" holds', async () => {
    const server = agent([{ calls: [remove] }, { calls: [remove] }, { text: 'Done.' }])
    const [first, second] = [0, 1].map(() => within(render(<Chat {...server} />).container))
    await userEvent.type(first.getByRole('textbox'), 'unsent')
    await type('Go.', second)
    await userEvent.click(await second.findByRole('button', { name: /^Always allow remove/ }, { timeout: 10_000 }))
    await find('Done.')
    expect([first.getByRole('textbox').value, first.queryByText('Go.'), document.querySelector('[id]')]).toEqual([
      'unsent',
      null,
      null,
    ])
  })

  test('the parts make a chat of their own', async () => {
    const server = agent([{ calls: [remove] }, { text: 'Done.' }])
    function Own() {
      const chat = useAgentChat(server)
      const [last] = chat.exchanges
      return (
        <>
          {last && <Exchange exchange={last} />}
          {last && <Answer exchange={last} />}
          <Ask chat={chat} />
          <Composer chat={chat} />
        </>
      )
    }
    render(<Own />)
    await type('Go.')
    await userEvent.click(await find('Approve'))
    await waitFor(() => expect(screen.getAllByText('Done.')).toHaveLength(2))
  })

  test('a delta renders neither a component that reads only the status, nor an earlier view', async () => {
    const [first, second] = [gate(), gate()]
    const mock = scripted({ 'Go.': turns, More: [{ text: ['One', first.hold, ' two', second.hold] }] }, 'ai-sdk')
    const server = { ...recording(mock.fetch), url: `http://agent.test${mock.path}` }
    const rendered = vi.fn()
    const views = { get_weather: { render: () => void rendered(), outsideFold: true } }
    function Own() {
      const chat = useAgentChat(server)
      rendered()
      return (
        <>
          <p>{chat.status}</p>
          <Chat chat={chat} views={views} />
        </>
      )
    }
    render(<Own />)
    await type('Go.')
    await screen.findByRole('button', { name: /^Worked/ })
    await type('More')
    await find('One')
    rendered.mockClear()
    first.open()
    await find('One two')
    expect(rendered).not.toHaveBeenCalled()
  })
})

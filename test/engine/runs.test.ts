import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createMockAgent } from '../../src/mock/docker-agent/server'
import { mockOf, never } from '../mock/client'
import { shell, transfer } from '../support/calls'
import { capture, framesOf } from '../support/captures'
import { eventually, startEngine } from '../support/engine'
import { gate } from '../support/gate'
import { outline, payloadsOf, read } from '../support/outline'
import { R, replayAgent, sse, stored } from '../support/wire'

const engineOf = (turns, options?) => startEngine(mockOf(turns, options).fetch)

describe.each(['july', 'march'])('on a %s server', (shape) => {
  test('a run goes from the prompt through an approval and a child to the answer', async () => {
    const app = engineOf(
      [
        { text: 'Asking.', calls: [transfer('coder', { calls: [shell('ls')] }, { text: 'Two files.' })] },
        { text: 'There are two.' },
      ],
      { shape },
    )
    const chat = await app.start()
    const ask = await chat.asked()
    expect(ask).toMatchObject({ kind: 'approval', agent: 'coder', tool: 'shell', args: '{"cmd":"ls"}' })
    await eventually(() => expect(chat.chat.getState().running).toEqual({ [chat.id]: 'waiting' }))
    await chat.reply(ask, { decision: 'approve' })
    expect(outline(await chat.ended())).toBe(
      '"Asking." transfer_task:ok[shell:ok "Two files."] => final "There are two."',
    )
    expect(chat.exchanges()).toHaveLength(1)
    expect(chat.chat.getState().running).toEqual({})
  })
})

test('a session is created with a title, and a run sends exactly one message', async () => {
  const app = engineOf([{ text: 'A' }])
  const chat = await app.start('Go.', { agent: 'dev-team', cwd: '/srv/shop' })
  await chat.ended()
  await chat.send('Again')
  await chat.ended(2)
  expect(app.sent('POST /api/sessions').map(({ body }) => body)).toEqual([
    { title: 'Go.', working_dir: '/srv/shop' },
    { messages: [{ role: 'user', content: 'Go.' }] },
    { messages: [{ role: 'user', content: 'Again' }] },
  ])
})

test("the route takes the config's id, and the root is found by its session", async () => {
  const app = engineOf([{ calls: [transfer('checker', { text: 'Checked.' })] }, { text: 'All good.' }], {
    configs: [{ id: 'ops.v2', description: '', agents: ['lead', 'checker'] }],
  })
  const chat = await app.start('Go.', {})
  expect(payloadsOf([await chat.ended()])).toMatchObject([{ agent: 'lead', response: 'All good.' }])
  expect(app.sent('/agent/')[0].route).toMatch(/\/agent\/ops\.v2$/)
})

describe('Stop', () => {
  test('it still aborts the request after a child has ended', async () => {
    const app = engineOf([{ calls: [transfer('coder', { text: 'Done.' })] }, { text: ['Still', never] }])
    const chat = await app.start()
    await chat.until((last) => last && outline(last).endsWith('draft "Still"'))
    expect(payloadsOf(chat.exchanges())).toEqual([])
    await chat.stop()
    expect(payloadsOf([await chat.ended()])).toMatchObject([{ error_type: 'cancelled', response: 'Still' }])
    expect(app.sent('/agent/')[0].signal.aborted).toBe(true)
  })

  test('it works before the server has answered, and twice is once', async () => {
    const mock = mockOf([{ text: 'A' }])
    const app = startEngine((request) => (request.url.includes('/agent/') ? never() : mock.fetch(request)))
    const chat = await app.start()
    await Promise.all([chat.stop(), chat.stop()])
    await chat.ended()
    expect(app.log(chat.id).match(/"type":"end"/g)).toHaveLength(1)
  })

  test('it leaves another conversation running, and their words apart', async () => {
    const more = gate()
    const scenarios = ['apple', 'birch'].map((word) => ({
      id: word,
      prompt: word,
      turns: [{ text: [word, more.hold, word] }],
    }))
    const app = startEngine(createMockAgent({ scenarios, speed: Number.POSITIVE_INFINITY }).fetch)
    const [a, b] = [await app.start('apple'), await app.start('birch')]
    await b.until((last) => last?.tally.texts)
    await b.stop()
    more.open()
    expect(payloadsOf([await a.ended(), await b.ended()])).toMatchObject([
      { session_id: a.id, response: 'appleapple', stop_reason: 'no_tool_calls' },
      { session_id: b.id, response: 'birch', error_type: 'cancelled' },
    ])
  })
})

describe('asks', () => {
  test('two replies at once reach the server as one, and never answer the next ask', async () => {
    const app = engineOf([{ calls: [shell('one'), shell('two')] }, { text: 'A' }])
    const chat = await app.start()
    const first = await chat.asked()
    const replies = await Promise.allSettled([
      chat.reply(first, { decision: 'approve' }),
      chat.reply(first, { decision: 'approve' }),
    ])
    expect(replies.map(({ status }) => status)).toEqual(['fulfilled', 'rejected'])
    await chat.asked(first)
    await expect(chat.reply(first, { decision: 'approve' })).rejects.toThrow(/already been answered/)
    expect(app.sent('/resume')).toHaveLength(1)
  })

  test("siblings' asks are answered oldest first", async () => {
    const children = ['coder', 'reviewer'].map((agent) => transfer(agent, { calls: [shell(agent)] }, { text: agent }))
    const chat = await engineOf([{ calls: children }, { text: 'A' }]).start()
    const [first, second] = await chat.until((last) => last?.asks.length === 2 && last.asks)
    await expect(chat.reply(second, { decision: 'approve' })).rejects.toThrow(/earlier request/)
    await chat.reply(first, { decision: 'reject' })
    await chat.reply(second, { decision: 'approve' })
    const { tools } = payloadsOf([await chat.ended()])[0]
    expect(tools.filter(({ name }) => name === 'shell')).toEqual([
      { name: 'shell', agent: first.agent, outcome: 'rejected', decided_by: 'person' },
      { name: 'shell', agent: second.agent, outcome: 'ok', decided_by: 'person' },
    ])
  })

  test('after Reject the model hears the reason and goes on', async () => {
    const app = engineOf([{ calls: [shell('rm', { ifRejected: [{ text: 'Left alone.' }] })] }])
    const chat = await app.start()
    await chat.reply(await chat.asked(), { decision: 'reject', reason: 'Keep it' })
    expect(outline(await chat.ended())).toBe('shell:rejected => final "Left alone."')
    expect(app.sent('/resume')[0].body).toEqual({ confirmation: 'reject', reason: 'Keep it' })
  })

  test('Reject and stop ends the exchange as tool_rejected, in the log too', async () => {
    const app = engineOf([{ text: 'Removing.', calls: [shell('rm', { ifRejected: [{ text: 'Left alone.' }] })] }])
    const chat = await app.start()
    await chat.reply(await chat.asked(), { decision: 'reject', stop: true })
    const payloads = payloadsOf([await chat.ended()])
    expect(payloads).toMatchObject([{ stop_reason: 'tool_rejected', response: '', tools: [{ outcome: 'rejected' }] }])
    expect(payloadsOf((await read(app.log(chat.id))).exchanges)).toEqual(payloads)
    await eventually(() => expect(app.sent('/agent/')[0].signal.aborted).toBe(true))
    expect(app.sent('/resume')).toHaveLength(1)
  })

  test('a reply that the server drops leaves the ask open to be answered again', async () => {
    const mock = mockOf([{ calls: [shell('ls')] }, { text: 'A' }])
    const dropped = gate()
    let drops = 1
    const app = startEngine(async (request) => {
      if (!request.url.endsWith('/resume') || drops-- <= 0) return mock.fetch(request)
      dropped.open()
      return Response.json({})
    })
    const chat = await app.start()
    const ask = await chat.asked()
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldClearNativeTimers: true })
    onTestFinished(() => vi.useRealTimers())
    const lost = chat.reply(ask, { decision: 'approve' }).catch((error) => error.message)
    await dropped.hold()
    await vi.advanceTimersByTimeAsync(5000)
    vi.useRealTimers()
    expect(await lost).toMatch(/has not acted on this reply/)
    await chat.reply(ask, { decision: 'approve' })
    expect(outline(await chat.ended())).toBe('shell:ok => final "A"')
  })

  test("a form's values reach the server and not the log's reply", async () => {
    const app = engineOf([
      { calls: [{ name: 'login', args: {}, ask: { message: 'Password?' }, result: 'ok' }] },
      { text: 'In.' },
    ])
    const chat = await app.start()
    await chat.reply(await chat.asked(), { decision: 'approve', content: { response: 'hunter2' } })
    await chat.ended()
    expect(app.sent('/elicitation')[0].body).toEqual({
      action: 'accept',
      content: { response: 'hunter2' },
      elicitation_id: expect.any(String),
    })
    await eventually(() => expect(app.log(chat.id)).toContain('"type":"reply"'))
    expect(app.log(chat.id)).not.toContain('hunter2')
  })
})

describe('after a clean end, history', () => {
  const replay = (run, name) => {
    const history = JSON.parse(capture(`${name}.history.json`))
    const prompt = framesOf(capture(run)).find(({ type }) => type === 'user_message').message
    return startEngine(replayAgent({ id: history.id, runs: [capture(run)], history })).start(prompt)
  }

  test.each([
    ['repairs a silent retry', 'retry.sse', 'retry', '=> final "The notes say Friday."'],
    ['supplies a cached answer', 'cached-2.sse', 'cached', '=> final "Four."'],
    [
      "adds a background agent's work",
      'background.sse',
      'background',
      'run_background_agent:ok["Fridays are for shipping."] shell:ok => final "The writer is on it."',
    ],
    [
      "does not take the limit's notice for an answer",
      'limit-decline.sse',
      'limit-decline',
      'think:ok think:ok => stand-in "Still thinking."',
    ],
  ])('%s', async (_, run, name, expected) => {
    expect(outline(await (await replay(run, name)).ended())).toBe(expected)
  })

  test.each([
    ['lacks this exchange', [stored.user('Earlier'), stored.says('root', 'Old.')]],
    ["ends on another agent's words", [stored.user('Go.'), stored.says('root', 'A'), stored.says('helper', 'x')]],
  ])('changes nothing if it %s', async (_, messages) => {
    const chat = await startEngine(
      replayAgent({ runs: [sse(R.open(), R.says('A'))], history: { id: 'R', messages } }),
    ).start()
    expect(outline(await chat.ended())).toBe('=> final "A"')
  })

  test('is not waited for without end', async () => {
    const agent = replayAgent({ runs: [sse(R.open(), R.says('A'))] })
    const chat = await startEngine((request) =>
      request.url.endsWith('/sessions/R') ? never() : agent(request),
    ).start()
    expect(outline(await chat.ended())).toBe('=> final "A"')
  })
})

test('a second prompt is refused while the first runs', async () => {
  const app = engineOf([{ text: [never] }])
  const chat = await app.start()
  await expect(chat.send('More')).rejects.toThrow(/still working/)
  expect(app.sent('/agent/')).toHaveLength(1)
})

import { describe, expect, test } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { AGENT_URL, eventually, startEngine } from '../support/engine'
import { PIXEL } from '../support/files'
import { gate } from '../support/gate'
import { scripted } from '../support/scripted'

const shell = (cmd) => ({ name: 'shell', args: { cmd }, approval: true })
const said = (chat) => chat.exchanges().map((it) => `${it.prompt?.text}>${judge(it).answer?.turn.text ?? ''}`)

async function begin(turns, { protocol = 'docker-agent', prompts, ...options } = {}) {
  const mock = scripted({ 'Go.': turns, ...prompts }, protocol)
  const settings = { protocol, url: AGENT_URL + mock.path, files: new Map(), ...options }
  const app = startEngine(mock.fetch, settings)
  const chat = await app.start()
  const call = (method, path, body?) => app.client.request(method, `/conversations/${chat.id}${path}`, body)
  return {
    app,
    chat,
    call,
    summary: async ({ client } = app) =>
      (await client.request('GET', '/conversations')).find(({ id }) => id === chat.id),
    queue: (...texts) =>
      texts.reduce((last, text) => last.then(() => call('POST', '/queue', { text, key: text })), Promise.resolve()),
    atRest: () => eventually(() => expect(app.engine.liveRuns()).toBe(0)),
    attention: () => chat.chat.getState().attention?.[chat.id]?.kind,
    restart: async () => (await app.engine.close(), startEngine(mock.fetch, settings)),
  }
}

describe('the queue', () => {
  test('is sent in the order that it was left in, each message once', async () => {
    const { hold, open } = gate()
    const { chat, call, queue, summary } = await begin([{ text: 'Done.', hold }])
    await queue('a', 'b', 'c', 'a')
    await call('PATCH', '/queue/c', { position: 0 })
    await call('PATCH', '/queue/a', { text: 'd' })
    await call('DELETE', '/queue/b')
    open()
    await chat.ended(3)
    expect([said(chat), (await summary()).queue]).toEqual([['Go.>Done.', 'c>C', 'd>D'], []])
    await expect(call('PATCH', '/queue/c', { text: 'b' })).rejects.toThrow(/no longer in the queue/)
  })

  test('waits for a message that is being edited, and sends it as it was saved', async () => {
    const { hold, open } = gate()
    const { chat, call, queue, atRest } = await begin([{ text: 'Done.', hold }])
    await queue('a')
    await call('PATCH', '/queue/a', { editing: true })
    open()
    await atRest()
    await call('PATCH', '/queue/a', { text: 'b' })
    await chat.ended(2)
    expect(said(chat)).toEqual(['Go.>Done.', 'b>B'])
  })

  test("waits for a Stop hook's verdict, and for the exchange that a block starts", async () => {
    const { hold, open } = gate()
    const verdicts = [{ status: 'blocked', text: 'b' }]
    const run = async () => (await hold(), verdicts.shift() ?? { status: 'passed' })
    const { chat, queue, attention } = await begin([{ text: 'Done.' }], {
      hooks: [{ event: 'Stop', name: 'check', maxBlocks: 1, run }],
    })
    await chat.until((last) => last?.hooks.length)
    await queue('a')
    expect([said(chat), attention()]).toEqual([['Go.>Done.'], undefined])
    open()
    await chat.ended(3)
    expect(said(chat)).toEqual(['Go.>Done.', 'b>B', 'a>A'])
  })

  test.each(['Stop', 'a failure'])('pauses after %s, and goes on when it is resumed', async (cause) => {
    const { hold, open } = gate()
    const { chat, call, queue, summary, atRest } = await begin([{ hold, fail: { message: 'Down.' } }])
    await queue('a')
    await (cause === 'Stop' ? chat.stop() : open())
    await atRest()
    expect(await summary()).toMatchObject({ paused: true, queue: [{ text: 'a' }] })
    await call('PATCH', '', { paused: false })
    await chat.ended(2)
    expect(said(chat).at(-1)).toBe('a>A')
  })

  test('pauses at Stop, not after its hooks, and a Resume meanwhile stands', async () => {
    const { hold, open } = gate()
    const run = async () => (await hold(), { status: 'passed' })
    const { chat, call, queue, summary } = await begin([{ hold: gate().hold }], {
      hooks: [{ event: 'StopFailure', name: 'slow', maxBlocks: 0, run }],
    })
    await queue('a')
    await chat.stop()
    await chat.until((last) => last?.hooks.length)
    const { paused } = await summary()
    await call('PATCH', '', { paused: false })
    open()
    expect(paused).toBe(true)
    await chat.ended(2)
    expect(said(chat).at(-1)).toBe('a>A')
  })

  test('outlasts the engine, and sends nothing by itself afterwards', async () => {
    const { queue, summary, restart } = await begin([{ hold: gate().hold }])
    await queue('a')
    const next = await restart()
    expect([await summary(next), next.sent('POST')]).toMatchObject([{ paused: true, queue: [{ text: 'a' }] }, []])
  })

  test('is paused after a crash', async () => {
    const { app, queue, summary } = await begin([{ hold: gate().hold }])
    await queue('a')
    const next = startEngine(scripted().fetch, { files: new Map(app.files) })
    await eventually(async () => expect(await summary(next)).toMatchObject({ paused: true, queue: [{ text: 'a' }] }))
  })

  test('sends at once when the run has already ended', async () => {
    const { chat, queue, atRest } = await begin([{ text: 'Done.' }])
    await atRest()
    await queue('a')
    expect((await chat.ended(2)).prompt.text).toBe('a')
  })
})

describe('a steer', () => {
  const asking = [{ calls: [shell('ls')] }, { text: 'Done.' }]

  test('is listed until the run takes it, and then joins its exchange', async () => {
    const { chat, call, queue, summary } = await begin(asking)
    const ask = await chat.asked()
    await queue('Briefly.')
    await call('POST', '/queue/Briefly./steer')
    expect(await summary()).toMatchObject({ steering: ['Briefly.'], queue: [] })
    await chat.reply(ask, { decision: 'approve' })
    expect([(await chat.ended()).notes, (await summary()).steering]).toMatchObject([
      [{ kind: 'steer', text: 'Briefly.' }],
      [],
    ])
  })

  test('from the queue goes once, though two tabs ask at the same time', async () => {
    const { app, chat, call, queue } = await begin(asking)
    const ask = await chat.asked()
    await queue('a')
    await Promise.allSettled([call('POST', '/queue/a/steer'), call('POST', '/queue/a/steer')])
    await chat.reply(ask, { decision: 'approve' })
    expect(app.sent('/steer')).toHaveLength(1)
  })

  test('that the run never took is back in the queue, paused', async () => {
    const { chat, call, summary } = await begin(asking)
    await chat.asked()
    for (const _ of ['sent', 'retried']) await call('POST', '/steers', { text: 'Briefly.', key: 'k' })
    await chat.stop()
    expect(await summary()).toMatchObject({ steering: [], paused: true, queue: [{ text: 'Briefly.' }] })
  })

  test('is refused by a backend that has none', async () => {
    const { call } = await begin([{ hold: gate().hold }], { protocol: 'openai' })
    await expect(call('POST', '/steers', { text: 'Briefly.' })).rejects.toThrow(/cannot be steered/)
  })
})

describe.each(['docker-agent', 'ag-ui', 'ai-sdk'])('on %s', (protocol) => {
  test('"always" answers later calls of that tool alone, and never shows them as waiting', async () => {
    const other = { name: 'remove', args: {}, approval: true }
    const turns = [{ calls: [shell('1')] }, { calls: [shell('2'), shell('3')] }, { calls: [other] }, { text: 'Done.' }]
    const { chat, call } = await begin(turns, { protocol })
    const shown = new Set()
    chat.chat.subscribe(
      ({ attention }) => attention?.[chat.id]?.kind === 'waiting' && shown.add(attention[chat.id].key),
    )
    const first = await chat.asked()
    await chat.reply(first, { decision: 'approve', always: true })
    const second = await chat.asked(first)
    expect([second.tool, [...shown].filter((id) => id !== first.id && id !== second.id)]).toEqual(['remove', []])
    await call('PATCH', '', { approvesAll: true })
    expect([(await chat.ended()).tally, said(chat)]).toMatchObject([{ calls: 4, rejected: 0 }, ['Go.>Done.']])
  })
})

test('allowing every tool answers no form and no limit', async () => {
  const { hold, open } = gate()
  const { chat, call } = await begin([
    { hold, calls: [shell('ls')] },
    { iterationLimit: 2, text: 'Done.' },
  ])
  await call('PATCH', '', { approvesAll: true })
  open()
  expect((await chat.asked()).kind).toBe('limit')
})

describe.each(['docker-agent', 'ag-ui', 'ai-sdk', 'openai'])('on %s', (protocol) => {
  const lastPost = (app) => JSON.stringify(app.sent('POST').at(-1).body)
  const files = [
    { name: 'a.txt', mediaType: 'text/plain', data: Buffer.from('żółw').toString('base64') },
    { name: 'dot.png', mediaType: 'image/png', data: PIXEL.toString('base64') },
  ]

  test('a fork holds what came before its exchange, goes on alone, and leaves the original as it was', async () => {
    const child = {
      name: 'transfer_task',
      args: { agent: 'coder' },
      child: { agent: 'coder', turns: [{ text: 'Part.' }] },
    }
    const { app, chat, call, atRest } = await begin(
      protocol === 'openai' ? [{ text: 'Done.' }] : [{ calls: [child] }, { text: 'Done.' }],
      { protocol },
    )
    for (const text of ['a', 'a', 'b']) await atRest().then(() => chat.send(text))
    await atRest()
    await chat.ended(4)
    const before = app.log(chat.id)
    const fork = app.open((await call('POST', '/forks', { exchange: 3 })).id)
    await fork.send('c')
    await fork.ended(3)
    expect([said(fork), app.log(chat.id)]).toEqual([['Go.>Done.', 'a>A', 'c>C'], before])
    if (protocol === 'docker-agent') expect(app.sent('/fork')[0].body).toEqual({ user_message_index: 3 })
    else expect(lastPost(app).match(/"[a-c]"/g)).toEqual(['"a"', '"c"'])
    await eventually(() => expect(app.audited).toHaveLength(5))
  })

  test('attachments reach the backend and the log, but not the feed', async () => {
    const { app, chat, call, atRest } = await begin([{ text: 'Done.' }], { protocol })
    await atRest()
    await call('POST', '/prompts', { text: 'a', files })
    const { prompt } = await chat.ended(2)
    expect(lastPost(app)).toMatch(/a\.txt.*żółw/)
    expect(lastPost(app)).toContain(files[1].data)
    expect(prompt.files.map(({ id: _, ...rest }) => rest)).toEqual([
      { name: 'a.txt', mediaType: 'text/plain', size: 7 },
      { name: 'dot.png', mediaType: 'image/png', size: PIXEL.length },
    ])
    expect(await call('GET', `/files/${prompt.files[1].id}`)).toEqual({ data: files[1].data })
  })
})

test.each([
  [{ name: 'a.zip', mediaType: 'application/zip', data: 'AAAA' }, /a\.zip would not reach the agent/],
  [{ name: 'a.png', mediaType: 'image/png', data: 'A'.repeat(1_200_000) }, /a\.png is 900 kB.*at most 750 kB/],
  [{ name: 'a.png', mediaType: 'image/png', data: 'A=AA' }, /data/],
])('a file that cannot be sent is refused before anything is logged: %#', async (file, message) => {
  const { chat, call, atRest } = await begin([{ text: 'Done.' }])
  await atRest()
  await expect(call('POST', '/prompts', { text: 'a', files: [file] })).rejects.toThrow(message)
  expect(chat.exchanges().length).toBeLessThan(2)
})

test('what is typed into a masked field is in no log, audit or payload', async () => {
  const schema = { type: 'object', properties: { api_key: { type: 'string' }, city: { type: 'string' } } }
  const { app, chat, atRest } = await begin([
    { calls: [{ name: 'user_prompt', args: {}, ask: { message: 'Key?', schema } }] },
    {
      text: ['I got s', 'e"sa', 'me', ', s', 'o.'],
      calls: [{ name: 'shell', args: { cmd: `${'x'.repeat(30)} se"same` } }],
    },
  ])
  await chat.reply(await chat.asked(), { decision: 'approve', content: { api_key: 'se"same', city: 'Kraków' } })
  await chat.ended()
  await atRest()
  expect(said(chat)).toEqual(['Go.>I got [hidden], so.'])
  const stored =
    app.log(chat.id) +
    (await (await app.client.file(`/conversations/${chat.id}/log`)).text()) +
    JSON.stringify(app.audited)
  expect([
    /"sa(?!f)|same/.test(stored),
    stored.includes('Kraków'),
    app.sent('/elicitation')[0].body.content.api_key,
  ]).toEqual([false, true, 'se"same'])
})

test('a fork hides what was typed into a masked field of its original', async () => {
  const schema = { type: 'object', properties: { api_key: { type: 'string' } } }
  const { app, chat, call, atRest } = await begin(
    [{ calls: [{ name: 'user_prompt', args: {}, ask: { message: 'Key?', schema } }] }, { text: 'Done.' }],
    { prompts: { 'Again.': [{ text: 'It was sesame.' }] } },
  )
  await chat.reply(await chat.asked(), { decision: 'approve', content: { api_key: 'sesame' } })
  await atRest()
  await chat.send('a')
  await chat.ended(2)
  const fork = app.open((await call('POST', '/forks', { exchange: 2 })).id)
  await fork.send('Again.')
  await fork.ended(2)
  expect(said(fork).at(-1)).toBe('Again.>It was [hidden].')
})

describe('attention', () => {
  test('is asked for by an ask and by the end, never by a sub-agent or between queued messages', async () => {
    const child = {
      name: 'transfer_task',
      args: { agent: 'coder' },
      child: { agent: 'coder', turns: [{ text: 'Part.' }] },
    }
    const { hold, open } = gate()
    const { chat, call, queue, attention } = await begin([
      { hold, calls: [child] },
      { calls: [shell('ls')] },
      { text: 'Done.' },
    ])
    const seen = new Map()
    chat.chat.subscribe((state) => state.attention?.[chat.id] && seen.set(state.attention[chat.id].key, attention()))
    await queue('a', 'b')
    open()
    await chat.reply(await chat.asked(), { decision: 'approve' })
    await eventually(() => expect(attention()).toBe('done'))
    await chat.ended(3)
    expect([...seen.values()]).toEqual(['waiting', 'done'])
    await call('PATCH', '', { unread: false })
    await eventually(() => expect(attention()).toBeUndefined())
  })

  test('to a failure outlasts the engine, and Stop asks for none', async () => {
    const { app, chat, atRest, restart } = await begin([{ fail: { message: 'Down.' } }], {
      prompts: { e: [{ hold: gate().hold }] },
    })
    await (await app.start('e')).stop()
    await atRest()
    const again = (await restart()).open(chat.id)
    await eventually(() =>
      expect(Object.entries(again.chat.getState().attention ?? {})).toMatchObject([[chat.id, { kind: 'failed' }]]),
    )
  })
})

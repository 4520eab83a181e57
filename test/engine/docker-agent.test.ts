import { describe, expect, test } from 'vitest'
import { judge } from '../../src/transcript/answer'
import { eventually, startEngine } from '../support/engine'
import { gate } from '../support/gate'
import { scripted } from '../support/scripted'

const shell = { name: 'shell', args: { cmd: 'ls' }, approval: true }

/** `intercept` may answer a request in the server's place. */
async function begin(turns, intercept = (_request) => undefined) {
  const mock = scripted({ 'Go.': turns }, 'docker-agent')
  const app = startEngine(async (request) => intercept(request) ?? mock.fetch(request))
  const chat = await app.start()
  const call = (method, path, body?) => app.client.request(method, `/conversations/${chat.id}${path}`, body)
  const summary = async () => (await app.client.request('GET', '/conversations')).find(({ id }) => id === chat.id)
  const history = async (id = chat.id) => (await mock.fetch(new Request(`http://agent.test/api/sessions/${id}`))).json()
  const stored = async (id?) => ((await history(id)).messages ?? []).map(({ message }) => message.content)
  const atRest = () => eventually(() => expect(app.engine.liveRuns()).toBe(0))
  async function say(text) {
    await atRest()
    const count = (await chat.until((last) => last?.end && last)).index + 2
    await chat.send(text)
    await chat.ended(count)
  }
  return { app, chat, call, summary, history, stored, say, atRest }
}

describe('a steer that Stop overtakes', () => {
  test.each([
    ['Resume', 1, (call) => call('PATCH', '', { paused: false })],
    ['Remove', 0, (call) => call('DELETE', '/queue')],
  ])('at an ask never left Upshot, so after %s the agent reads it %i times', async (_, times, act) => {
    const { chat, call, stored, say } = await begin([{ calls: [shell] }])
    await chat.asked()
    await call('POST', '/steers', { text: 'b', key: 'k' })
    await chat.stop()
    await act(call)
    await chat.ended(1 + times)
    await say('c')
    expect((await stored()).filter((text) => text === 'b')).toHaveLength(times)
  })

  test('stays with a server that has it, and is read once with the next prompt', async () => {
    const { chat, call, summary, stored, say } = await begin([{ text: ['A', gate().hold] }])
    await chat.until((last) => last && judge(last).answer)
    await call('POST', '/steers', { text: 'b', key: 'k' })
    await chat.stop()
    expect((await chat.until((last) => last.notes[0])).text).toMatch(/reads it with your next prompt/)
    expect([(await summary()).steering, (await summary()).queue ?? []]).toEqual([['b'], []])
    await say('c')
    expect([(await stored()).filter((text) => text === 'b'), (await summary()).steering]).toEqual([['b'], []])
  })

  test('returns to the queue once a whole run shows that the server has lost it', async () => {
    const swallow = ({ url }) => (url.endsWith('/steer') ? Response.json({}) : undefined)
    const { chat, call, summary, say } = await begin([{ text: ['A', gate().hold] }], swallow)
    await chat.until((last) => last && judge(last).answer)
    await call('POST', '/steers', { text: 'b', key: 'k' })
    await chat.stop()
    await say('c')
    expect(await summary()).toMatchObject({ steering: [], paused: true, queue: [{ text: 'b' }] })
  })
})

test('a steer that a sub-agent reads names it, and the root gets a copy', async () => {
  const child = { agent: 'coder', turns: [{ calls: [shell] }, { text: 'Part.' }] }
  const root = gate()
  const { app, chat, call } = await begin([
    { calls: [{ name: 'transfer_task', args: { agent: 'coder' }, child }] },
    { hold: root.hold, calls: [{ name: 'think', args: {} }] },
    { text: 'Done.' },
  ])
  const ask = await chat.asked()
  await call('POST', '/steers', { text: 'Briefly.', key: 'k' })
  await chat.reply(ask, { decision: 'approve' })
  await eventually(() => expect(app.sent('/steer')).toHaveLength(2))
  root.open()
  const [own, copy] = (await chat.ended()).notes
  expect([own, copy.readBy]).toMatchObject([{ text: 'Briefly.', readBy: 'coder' }, undefined])
  expect(copy.text).toMatch(/only coder has read it:\n\nBriefly\.$/)
})

describe('a fork', () => {
  test("has the last turn's token counts, not the sum of ten turns", async () => {
    const step = { calls: [{ name: 'think', args: {}, result: 'ok' }] }
    const { call, say, history } = await begin([...Array(9).fill(step), { text: 'Done.' }])
    await say('a')
    const fork = await history((await call('POST', '/forks', { exchange: 2 })).id)
    const { usage } = fork.messages.at(-1).message
    expect([fork.input_tokens, fork.output_tokens]).toEqual([
      usage.input_tokens + (usage.cached_input_tokens ?? 0),
      usage.output_tokens,
    ])
  })

  test.each([
    ['when a later prompt has the same words', ['b', 'continue']],
    ['when nothing follows it', []],
  ])('at a prompt that the server never got holds the past up to there, %s', async (_, later) => {
    let isDown = false
    const refuse = ({ url }) => (isDown && url.includes('/agent/') ? new Response('', { status: 502 }) : undefined)
    const { call, say, stored } = await begin([{ text: 'Done.' }], refuse)
    await say('a')
    isDown = true
    await say('continue')
    isDown = false
    for (const text of later) await say(text)
    expect(await stored((await call('POST', '/forks', { exchange: 3 })).id)).toEqual(['Go.', 'Done.', 'a', 'A'])
  })
})

test("a background job's recall shows its run, with the ask and the answer, and is audited", async () => {
  const entry = (role, content, more?) => ({
    agent_name: role === 'assistant' ? 'root' : '',
    message: { role, content, created_at: '2026-07-18T10:00:00Z', ...more },
  })
  const result = 'Background job started with ID: job_1\nRecall: requested; a steering message will be sent.'
  const job = { name: 'run_background_job', args: {}, result }
  let messages: object[] | undefined
  let streaming = true
  const { app, chat, history, atRest } = await begin([{ calls: [job] }, { text: 'Started.' }], ({ url }) => {
    if (!messages) return undefined
    if (url.endsWith('/status')) return Response.json({ streaming, num_messages: messages.length })
    if (url.endsWith('/resume')) {
      messages.push(
        entry('tool', 'a.txt', { tool_call_id: 'c' }),
        entry('assistant', 'Built.', { finish_reason: 'stop' }),
      )
      streaming = false
    }
    return Response.json({ id: 'any', messages })
  })
  await chat.ended()
  await atRest()
  messages = [
    ...(await history()).messages,
    entry('user', 'Background job job_1 finished with status completed (exit code 0).\n'),
    entry('assistant', '', { tool_calls: [{ id: 'c', function: { name: 'shell', arguments: '{"cmd":"ls"}' } }] }),
  ]
  const ask = await chat.asked()
  expect(ask).toMatchObject({ tool: 'shell', args: '{"cmd":"ls"}' })
  await chat.reply(ask, { decision: 'approve' })
  const exchange = await chat.ended(2)
  expect([judge(exchange).answer.turn.text, exchange.tally.calls, app.sent('/agent/').length]).toEqual(['Built.', 1, 1])
  await eventually(() => expect(app.audited).toHaveLength(2))
})

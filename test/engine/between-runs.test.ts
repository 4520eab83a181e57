import { describe, expect, test } from 'vitest'
import { createMock } from '../../src/mock/create-mock'
import { AGENT_URL, eventually, startEngine } from '../support/engine'

const remove = (path) => ({ name: 'remove', args: { path }, approval: true, result: `Removed ${path}.` })
const scenarios = [
  {
    id: 'one',
    prompt: 'Go.',
    turns: [{ calls: [{ ...remove('a'), ifRejected: [{ text: 'Kept.' }] }] }, { text: 'Done.' }],
  },
  { id: 'two', prompt: 'Both.', turns: [{ calls: [remove('a'), remove('b')] }, { text: 'Both done.' }] },
  { id: 'plain', prompt: 'Hello.', turns: [{ text: 'Hi.' }] },
]
const APPROVE = { decision: 'approve' }

describe.each(['ag-ui', 'ai-sdk'])('an ask between two runs, on %s', (protocol) => {
  async function waiting(prompt = 'Go.') {
    const mock = createMock(protocol, { scenarios, speed: Number.POSITIVE_INFINITY })
    const fired = []
    const run = async ({ payload }) => (fired.push(payload), { status: 'passed' })
    const hooks = ['Stop', 'StopFailure'].map((event) => ({ event, name: 'note', maxBlocks: 0, run }))
    const shared = { protocol, url: AGENT_URL + mock.path, files: new Map(), audited: [], hooks }
    const app = startEngine(mock.fetch, shared)
    const chat = await app.start(prompt, {})
    const ask = await chat.asked()
    await eventually(() => expect(app.engine.liveRuns()).toBe(0))
    async function restart(options) {
      await app.engine.close()
      return startEngine(mock.fetch, { ...shared, ...options })
    }
    const outcomes = (count = 1) =>
      eventually(() => {
        expect([fired.length, shared.audited.length]).toEqual([count, count])
        return fired.map((it) => [
          it.stop_reason ?? it.error_type,
          it.response,
          ...it.tools.map(({ outcome }) => outcome),
        ])
      })
    return { app, chat, ask, restart, outcomes }
  }

  test('has not ended: it shows as waiting, takes no prompt, and fires no hook', async () => {
    const { chat, outcomes } = await waiting()
    await eventually(() => expect(chat.chat.getState().running).toEqual({ [chat.id]: 'waiting' }))
    await expect(chat.send('Hello.')).rejects.toThrow(/still working/)
    expect(await outcomes(0)).toEqual([])
  })

  test.each([
    [APPROVE, ['no_tool_calls', 'Done.', 'ok'], 2],
    [{ decision: 'reject', reason: 'No.' }, ['no_tool_calls', 'Kept.', 'rejected'], 2],
    [{ decision: 'reject', stop: true }, ['tool_rejected', '', 'rejected'], 1],
  ])('ends once after %j', async (reply, outcome, posts) => {
    const { app, chat, ask, outcomes } = await waiting()
    await chat.reply(ask, reply)
    expect(await outcomes()).toEqual([outcome])
    expect(app.sent('POST')).toHaveLength(posts)
    await eventually(() => expect(chat.chat.getState().running).toEqual({}))
    await chat.send('Hello.')
    expect((await outcomes(2))[1]).toEqual(['no_tool_calls', 'Hi.'])
  })

  test('takes one of two replies that come together', async () => {
    const { app, chat, ask, outcomes } = await waiting()
    const tries = await Promise.allSettled([chat.reply(ask, APPROVE), chat.reply(ask, APPROVE)])
    expect(tries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected'])
    expect([await outcomes(), app.sent('POST').length]).toEqual([[['no_tool_calls', 'Done.', 'ok']], 2])
  })

  test('goes on waiting after a reply to an ask that does not exist', async () => {
    const { chat, ask, outcomes } = await waiting()
    await expect(chat.reply({ id: 'other' }, APPROVE)).rejects.toThrow(/already been answered/)
    await chat.reply(ask, APPROVE)
    expect(await outcomes()).toEqual([['no_tool_calls', 'Done.', 'ok']])
  })

  test('sends the replies to two asks in one run, also across a restart', async () => {
    const { chat, ask, restart, outcomes } = await waiting('Both.')
    await chat.reply(ask, APPROVE)
    const next = await restart()
    const again = next.open(chat.id)
    const second = await again.asked(ask)
    expect(again.chat.getState().running).toEqual({ [chat.id]: 'waiting' })
    await again.reply(second, APPROVE)
    expect([await outcomes(), next.sent('POST').length]).toEqual([[['no_tool_calls', 'Both done.', 'ok', 'ok']], 1])
  })

  test('can be stopped, though not answered, while its backend is not connected', async () => {
    const { chat, ask, restart, outcomes } = await waiting()
    const again = (await restart({ url: 'http://other.test' })).open(chat.id)
    await expect(again.reply(ask, APPROVE)).rejects.toThrow(/Connect to it/)
    await again.stop()
    expect(await outcomes()).toEqual([['cancelled', '', 'interrupted']])
  })
})

import { describe, expect, test } from 'vitest'
import { stopPayload } from '../../src/transcript/stop-payload'
import { eventually, startEngine } from '../support/engine'
import { scripted } from '../support/scripted'

const run = (cmd, approval = true) => ({
  calls: [{ name: 'shell', args: { cmd }, result: 'out', ...(approval && { approval }) }],
})
const RULES = { allow: ['shell(git status)'], ask: ['shell(git push *)'], deny: ['shell(rm *)'] }
const decisions = (exchange) => stopPayload(exchange, { cwd: '' }).tools.map((it) => `${it.outcome} ${it.decided_by}`)
const hook = (event, answer, name = 'guard') => ({
  event,
  name,
  maxBlocks: 1,
  run: async ({ payload }) => answer(payload),
})

function start(turns, { protocol = 'docker-agent', ...options } = {}) {
  const mock = scripted({ 'Go.': [...turns, { text: 'Done.' }] }, protocol)
  return startEngine(mock.fetch, { protocol, url: `http://agent.test${mock.path ?? ''}`, rules: RULES, ...options })
}

describe.each(['docker-agent', 'ag-ui', 'ai-sdk'])('on %s', (protocol) => {
  test('rules allow and deny, the person decides the rest, and the audit says who did', async () => {
    const app = start([run('git status'), run('git status; rm x'), run('ls')], { protocol })
    const chat = await app.start()
    const ask = await chat.until((last) => last?.asks.find(({ args }) => args.includes('ls')))
    await chat.reply(ask, { decision: 'approve' })
    expect(decisions(await chat.ended())).toEqual(['ok rule', 'rejected rule', 'ok person'])
    await eventually(() => expect(app.audited).toHaveLength(1))
    expect(JSON.stringify(app.audited)).toContain('shell(rm *)')
    expect((await app.client.request('GET', '/audit/insights')).tools).toMatchObject([{ calls: 3, asked: 1 }])
  })

  test('a hook decides, and nobody is told that the call waits', async () => {
    const notices = []
    const decide = ({ tool_input: { command } }) =>
      command === 'ls' ? { status: 'passed', decision: 'allow' } : { status: 'blocked', text: 'Not that.' }
    const hooks = [
      hook('PreToolUse', decide),
      hook('Notification', (payload) => notices.push(payload) && { status: 'passed' }),
    ]
    const app = start([run('ls'), run('git status')], { protocol, hooks })
    const chat = await app.start()
    expect(decisions(await chat.ended())).toEqual(['ok hook', 'rejected hook'])
    expect(notices).toEqual([])
    expect(app.log(chat.id)).not.toMatch(/"waitsOn":"/)
  })
})

test('deny and ask rules beat Allow every tool', async () => {
  const app = start([run('ls'), run('rm x'), run('pwd'), run('git push')])
  const chat = await app.start()
  const first = await chat.asked()
  await app.client.request('PATCH', `/conversations/${chat.id}`, { approvesAll: true })
  const ask = await chat.asked(first)
  expect(await app.client.request('GET', `/conversations/${chat.id}/asks/${ask.id}/rules`)).toMatchObject({
    rules: { conversation: [], always: [] },
    askedBy: { rule: 'shell(git push *)' },
    needsPerson: true,
  })
  await chat.reply(ask, { decision: 'reject' })
  expect(decisions(await chat.ended())).toEqual(['ok standing', 'rejected rule', 'ok standing', 'rejected person'])
})

test('calls that a rule allows do not count towards the cap', async () => {
  const chat = await start(Array.from({ length: 102 }, () => run('git status'))).start()
  expect((await chat.ended()).tally).toMatchObject({ calls: 102, approvedByRule: 0 })
})

test.each([
  ['conversation', 'person'],
  ['always', 'rule'],
])('a rule that is remembered for "%s" can be listed and removed', async (remember, elsewhere) => {
  const app = start([run('ls *.ts'), run('ls *.ts'), run('ls a.ts')])
  const chat = await app.start()
  await chat.reply(await chat.asked(), { decision: 'approve', remember })
  await chat.reply(await chat.until((last) => last?.asks.find(({ args }) => args.includes('a.ts'))), {
    decision: 'approve',
  })
  expect(decisions(await chat.ended())).toEqual(['ok person', 'ok rule', 'ok person'])

  const other = await start([run('ls *.ts')], { files: app.files }).start()
  if (elsewhere === 'person') await other.reply(await other.asked(), { decision: 'approve' })
  expect(decisions(await other.ended())).toEqual([`ok ${elsewhere}`])

  const made = async () => {
    const { saved, conversations } = await app.client.request('GET', '/rules')
    return [...saved, ...conversations.flatMap(({ rules }) => rules)]
  }
  expect(await made()).toEqual(['shell(ls \\*.ts)'])
  const query = new URLSearchParams({
    rule: 'shell(ls \\*.ts)',
    ...(remember === 'conversation' && { conversation: chat.id }),
  })
  await app.client.request('DELETE', `/rules?${query}`)
  expect(await made()).toEqual([])
})

test('a denied call that ran without asking stops the run', async () => {
  const chat = await start([run('ls', false), run('rm x', false), run('pwd', false)]).start()
  const exchange = await chat.ended()
  expect(exchange.end).toMatchObject({
    kind: 'failed',
    code: 'denied_call_ran',
    message: expect.stringContaining('shell(rm *)'),
  })
  expect(exchange.tally.calls).toBe(2)
})

test.each([
  ['fails', 'git status', { status: 'failed', text: 'Broken.' }, 'ok person'],
  ['asks', 'git status', { status: 'passed', decision: 'ask' }, 'ok person'],
  ['says nothing', 'git status', { status: 'passed' }, 'ok rule'],
  ['allows what a rule asks about', 'git push', { status: 'passed', decision: 'allow' }, 'ok person'],
  ['allows what a rule denies', 'rm x', { status: 'passed', decision: 'allow' }, 'rejected rule'],
  ['says not to continue', 'git status', { status: 'stopped' }, 'rejected hook'],
])('a permission hook that %s', async (_, command, outcome, expected) => {
  const chat = await start([run(command)], { hooks: [hook('PermissionRequest', () => outcome)] }).start()
  if (expected === 'ok person') {
    await chat.until((last) => last?.hooks[0]?.status === outcome.status)
    await chat.reply(await chat.asked(), { decision: 'approve' })
  }
  const exchange = await chat.ended()
  expect(decisions(exchange)).toEqual([expected])
  expect(exchange.end.kind).toBe(outcome.status === 'stopped' ? 'rejected' : 'done')
})

describe.each(['docker-agent', 'openai'])('UserPromptSubmit on %s', (protocol) => {
  test('a blocked prompt never reaches the agent, and context reaches it once', async () => {
    const check = ({ prompt }) =>
      prompt === 'secret'
        ? { status: 'blocked', text: 'No secrets.' }
        : { status: 'passed', context: `About ${prompt}.` }
    const app = start([], { protocol, hooks: [hook('UserPromptSubmit', check)] })
    const chat = await app.start('a')
    for (const [index, text] of ['secret', 'b'].entries()) {
      await chat.ended(index + 1)
      await chat.send(text)
    }
    await chat.ended(3)
    expect(chat.exchanges().map(({ prompt, end }) => [prompt.text, end.code])).toEqual([
      ['a', undefined],
      ['secret', 'prompt_blocked'],
      ['b', undefined],
    ])
    const sent = app.sent('POST').flatMap(({ body }) => (body?.messages ? [body.messages.at(-1).content] : []))
    expect(sent).toEqual(['a\n\nAbout a.', 'b\n\nAbout b.'])
    expect(JSON.stringify(app.sent('POST').map(({ body }) => body))).not.toContain('secret')
  })
})

test("a PostToolUse hook's block goes to the agent after the exchange, without its colours", async () => {
  const hooks = [
    hook('PostToolUse', ({ tool_response: { stdout } }) => ({
      status: 'blocked',
      text: `\x1b[31m${stdout} is wrong\x1b[0m`,
    })),
  ]
  const app = start([run('ls', false), run('pwd', false)], { hooks })
  const chat = await app.start()
  expect((await chat.ended(2)).prompt).toMatchObject({ from: 'hook', text: '\x1b[31mout is wrong\x1b[0m' })
  expect(app.sent('POST').at(-1).body.messages.at(-1).content).toBe('out is wrong')
})

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createAcpAgent } from '../../src/launcher/acp/acp-agent'
import { parseConfig } from '../../src/launcher/config/load-config'
import { diffOf } from '../../src/ui/tools/diff'
import { ACP_AGENT, stillRunning } from '../support/acp'
import { eventually } from '../support/engine'
import { fold, outline } from '../support/outline'

const APPROVE = { decision: 'approve' }

function folder() {
  const path = mkdtempSync(join(tmpdir(), 'upshot-acp-'))
  onTestFinished(() => rmSync(path, { recursive: true }))
  return path
}

function start(flags = '', { cwd = folder(), command = `${ACP_AGENT} ${flags}`, ...rest } = {}) {
  const backend = createAcpAgent({ command, cwd, ...rest })
  onTestFinished(() => backend.close())

  /** One exchange, logged as the engine would. `stopAt` names the event on which the person presses Stop. */
  async function say(sessionId, text, { reply, stopAt, ...input } = {}) {
    const aborter = new AbortController()
    const events = [{ at: 0, type: 'prompt', text, from: 'user' }]
    let ask
    try {
      for await (const entry of backend.run({ sessionId, text, ...input }, aborter.signal)) {
        if (entry.type !== 'frame') events.push(entry)
        if (entry.type === stopAt) aborter.abort()
        else if (entry.type === 'ask') {
          ask = entry.ask
          await backend.reply(sessionId, ask, reply)
          events.push({ at: 0, type: 'reply', askId: ask.id, reply })
        }
      }
    } catch ({ code, message }) {
      events.push({ at: 0, type: 'end', ...(stopAt ? { kind: 'cancelled' } : { kind: 'failed', code, message }) })
    }
    const [exchange] = fold(events)
    return { ...exchange, ask, events, line: outline(exchange) }
  }
  return { backend, cwd, say, create: async (options) => (await backend.create({ title: '', ...options })).id }
}

test('a permission request shows its diff, and each reply picks the option of its kind', async () => {
  const { create, say } = start()
  const id = await create()
  const { ask, line, plan } = await say(id, 'Edit the notes.', { reply: APPROVE })
  expect(line).toBe('"One moment." edit:ok => final "Permission: yes."')
  expect(plan).toEqual([{ text: 'Edit', status: 'done' }])
  expect(ask).toMatchObject({ kind: 'approval', agent: 'tester', risk: undefined, always: 'Allow edits from now on' })
  const { path, edits } = JSON.parse(ask.args)
  expect(path).toBe('/notes.txt')
  expect(diffOf(edits)[0].map(({ sign, text }) => sign + text)).toEqual([' Ship', '-on Friday', '+on Monday'])

  const lineAfter = async (reply) => (await say(id, 'Edit the notes.', { reply })).line
  expect(await lineAfter({ ...APPROVE, always: true })).toBe('"One moment." edit:ok => final "Permission: forever."')
  expect(await lineAfter({ decision: 'reject' })).toBe('"One moment." edit:rejected => final "Permission: no."')
  await expect(start().backend.reply(id, ask, APPROVE)).rejects.toMatchObject({ code: 'reply_lost' })
})

test("a question is a form, and a sub-agent's call is shown by what its request says", async () => {
  const { create, say } = start()
  const id = await create()
  const question = await say(id, 'Ask me.', { reply: { ...APPROVE, content: { option: 'monday' } } })
  expect(question.ask).toMatchObject({ kind: 'form', message: 'Which day?' })
  expect(question.line).toContain('final "Day: monday."')
  expect((await say(id, 'Ask me.', { reply: APPROVE })).end.code).toBe('bad_reply')

  const { ask } = await say(id, 'Run it.', { reply: { ...APPROVE, content: { option: 'forever' } } })
  expect(ask).toMatchObject({ kind: 'form', message: expect.stringContaining('make clean') })

  const approved = await say(id, 'Delegate.', { reply: APPROVE })
  expect(JSON.parse(approved.ask.args)).toEqual({ request: 'Shell: rm old.log' })
  expect(approved.ask.risk).toContain('may do more than is shown')
  expect(approved.line).toBe('Agent:ok Shell:unreported => final "Back."')
  const rejected = await say(id, 'Delegate.', { reply: { decision: 'reject' } })
  expect(rejected.line).toBe('Agent:ok Shell:rejected => final "Back."')
})

test('Stop cancels a prompt or its open request, and touches neither the next prompt nor another session', async () => {
  const { create, say } = start()
  const [id, other] = [await create(), await create()]
  const [stopped, beside] = await Promise.all([say(id, 'Wait.', { stopAt: 'text' }), say(other, 'x'.repeat(1e6))])
  expect([stopped.line, beside.line]).toEqual(['=> interrupted "Waiting"', '=> final "Prompts: 1."'])
  expect((await say(id, 'Edit the notes.', { stopAt: 'ask' })).end.kind).toBe('cancelled')
  expect((await say(id, 'Go.')).line).toBe('=> final "Prompts: 3."')
})

test.each(['', '--older'])('modes and commands are offered, and a mode outlasts a crash %s', async (flags) => {
  const { backend, create, say } = start('', { command: `KEY=hunter2 ${ACP_AGENT} ${flags}` })
  expect(await backend.offer({})).toMatchObject({
    settings: [{ id: 'mode', value: 'ask', options: [{ id: 'ask' }, { id: 'trust' }] }],
    commands: [{ name: 'status', description: 'Show the mode', hint: 'anything' }],
  })
  const id = await create()
  const all = { mode: 'trust' }
  const mode = async (settings?) => (await backend.offer({ sessionId: id, settings })).settings[0].value
  const edited = say(id, 'Edit the notes.', { settings: { all, changed: all } })
  expect(await mode()).toBe('trust')
  expect((await edited).line).toContain('trusted')
  expect((await backend.offer({})).settings[0].value).toBe('ask')
  expect((await say(id, '/status now', { settings: { all, changed: { mode: 'gone' } } })).end.code).toBe('bad_setting')

  const { line, end } = await say(id, 'Crash.')
  expect(line).toBe('=> interrupted "About to"')
  expect(end.message).toMatch(/exited with status 3\..*standard error ends:\npanic: out of cheese$/)
  expect(end.message).not.toContain('hunter2')
  expect([await mode(), await mode(all)]).toEqual(['ask', 'trust'])
  expect((await say(id, '/status now', { settings: { all, changed: {} } })).line).toBe('=> final "Mode: trust."')
})

test('sessions are listed, loaded and continued by a later launcher, each in its own folder', async () => {
  const first = start('--older')
  mkdirSync(join(first.cwd, 'app'))
  const ids = [await first.create(), await first.create({ cwd: 'app' })]
  await expect(first.create({ cwd: 'nowhere' })).rejects.toMatchObject({ code: 'no_folder' })
  await first.say(ids[0], 'Hello.')
  await first.say(ids[1], 'Edit the notes.', { reply: APPROVE })
  await first.say(ids[1], 'Go.')
  await first.backend.offer({})
  expect(await first.backend.list()).toHaveLength(2)
  // Closing waits only briefly for the unused session to be deleted, and a busy machine must not decide that.
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  await first.backend.close().finally(() => vi.useRealTimers())
  expect(Object.keys(JSON.parse(readFileSync(join(first.cwd, 'sessions.json'), 'utf8')))).toEqual(ids)

  const { backend, say, cwd } = start('--older', { cwd: first.cwd })
  expect(await backend.list()).toMatchObject([
    { id: ids[0], title: 'Hello.', cwd },
    { id: ids[1], title: 'Edit the notes.', cwd: join(cwd, 'app') },
  ])
  const [, ...loads] = await Promise.all([
    backend.offer({ sessionId: ids[1] }),
    backend.load(ids[1], []),
    backend.load(ids[1], []),
  ])
  expect(loads.map((events) => fold(events).map(outline))).toEqual(
    Array(2).fill(['"One moment." edit:ok => final "Permission: yes."', '=> final "Prompts: 2."']),
  )
  expect((await say(ids[1], 'Go.')).line).toBe('=> final "Prompts: 3."')
})

test('a login, an error and an agent that cannot load each get their own message', async () => {
  const { backend, create, say, cwd } = start('--locked --forgetful')
  await expect(create()).rejects.toMatchObject({
    code: 'auth_required',
    message: expect.stringMatching(
      /needs you to log in.*\nLog in: in a terminal, run the agent's command followed by --login\nUse my key$/,
    ),
  })
  writeFileSync(join(cwd, 'logged-in'), '')
  const id = await create()
  expect((await say(id, 'Fail.')).end).toMatchObject({
    code: 'agent_error',
    message: expect.stringContaining('The model is overloaded'),
  })
  expect(await backend.list()).toEqual([])
  await say(id, 'Crash.')
  expect((await say(id, 'Go.')).end.code).toBe('cannot_load')
})

test.each([
  ['upshot-no-such-agent', /status 127\. Check that its command starts an ACP agent.*not found/s],
  ['echo "$WORDS" >&2; echo Usage', /status 0.*standard error ends:\nfrom the environment$/s],
  [`${ACP_AGENT} --version 2`, /speaks ACP version 2/],
])('a command that is no ACP v1 agent is refused, case %#', async (command, message) => {
  await expect(start('', { command, env: { WORDS: 'from the environment' } }).backend.check()).rejects.toThrow(message)
})

test('closing ends the agent and what it started, in any process group', async () => {
  const { backend, create, say } = start()
  const { events } = await say(await create(), 'Start a server.')
  const pids = JSON.parse(events.find(({ type }) => type === 'text').delta)
  expect(stillRunning(pids)).toHaveLength(3)
  await backend.close()
  await eventually(() => expect(stillRunning(pids)).toEqual([]))
})

test('terminal codes before a message do not hide it', async () => {
  const { create, say } = start('', { command: `printf '\\033]0;my agent\\007\\033[?25l'; ${ACP_AGENT}` })
  expect((await say(await create(), 'Hello')).line).toBe('=> final "Prompts: 1."')
})

test('an idle session is closed, and goes on at its next prompt', async () => {
  const { create, say, cwd } = start('', { idleMs: 20 })
  const id = await create()
  await say(id, 'Hello')
  await eventually(() => expect(readFileSync(join(cwd, 'closed'), 'utf8')).toBe(id))
  expect((await say(id, 'Again')).line).toBe('=> final "Prompts: 2."')
})

test('a session that an earlier start made ahead is not listed', async () => {
  const cwd = folder()
  const options = { cwd, leftoversFile: join(cwd, 'unused/agent') }
  const { backend, create } = start('', options)
  const used = await create()
  await backend.offer({})
  expect(await start('', { cwd }).backend.list()).toHaveLength(2)
  expect(await start('', options).backend.list()).toMatchObject([{ id: used }])
})

test('MCP servers of the configuration reach the agent, or it says why they cannot', async () => {
  const serversIn = (text) => parseConfig('c.toml', `[[mcp_servers]]\nname = "docs"\n${text}`, { MODE: 'x' }).mcpServers
  const { create, say } = start('', { mcpServers: serversIn('command = "docs"\nargs = ["-v"]\nenv = ["MODE"]') })
  const { events } = await say(await create(), 'Show your servers.')
  expect(JSON.parse(events.find(({ type }) => type === 'text').delta)).toEqual([
    { name: 'docs', command: 'docs', args: ['-v'], env: [{ name: 'MODE', value: 'x' }] },
  ])
  await expect(start('', { mcpServers: serversIn('url = "http://127.0.0.1/mcp"') }).create()).rejects.toThrow(
    'over HTTP',
  )
  expect(() => serversIn('')).toThrow('c.toml:1: mcp_server 1: give either "command" or "url".')
  expect(() => serversIn('command = "npx docs"')).toThrow('Put the words after it in "args".')
})

test('an agent that has no fork point is not forked', async () => {
  const { backend, create } = start()
  expect((await backend.offer({})).cannotFork).toBe(true)
  await expect(backend.fork(await create(), ['Hello'])).rejects.toThrow('cannot fork')
})

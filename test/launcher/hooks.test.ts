import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { never } from '../mock/client'
import { shell, transfer } from '../support/calls'
import { eventually } from '../support/engine'
import { reportsOf, startHooked, webhook } from '../support/hooked'
import { runUpshot } from '../support/launcher'
import { outline } from '../support/outline'

const SAVE = 'cat >> "$OUT"'
const saving = (...events) => events.map((event) => ({ event, command: SAVE }))
const stop = (command, rest = {}) => ({ event: 'Stop', command, ...rest })
const DENY = JSON.stringify({ hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'Again.' } })
const ANSWERS = { 'Go.': [{ text: 'First.' }], 'Again.': [{ text: 'Second.' }] }

function isRunning(pid) {
  try {
    process.kill(pid, 0)
    return !/\) Z/.test(existsSync(`/proc/${pid}/stat`) ? readFileSync(`/proc/${pid}/stat`, 'utf8') : '')
  } catch {
    return false
  }
}

describe('a payload', () => {
  test.each([
    [
      'an answer, after a silent retry',
      [{ retry: 'Firs', text: 'First.' }],
      { hook_event_name: 'Stop', stop_reason: 'no_tool_calls', response: 'First.' },
    ],
    ['the output limit', [{ text: 'Fir', finish: 'length' }], { stop_reason: 'length', response: 'Fir' }],
    ['Reject and stop', [{ text: 'Removing.', calls: [shell('rm')] }], { stop_reason: 'tool_rejected', response: '' }],
    [
      'a failure',
      [{ fail: { message: 'slow down', code: 'rate_limited' } }],
      { hook_event_name: 'StopFailure', error_type: 'rate_limited', error_message: 'slow down' },
    ],
  ])('of %s reaches the script, the audit and upshot read alike', async (_, turns, expected) => {
    const app = await startHooked(saving('Stop', 'StopFailure'), { 'Go.': turns })
    const chat = await app.start()
    if (turns[0].calls) await chat.reply(await chat.asked(), { decision: 'reject', stop: true })
    await reportsOf(chat)
    expect(app.received()).toMatchObject([
      { ...expected, session_id: chat.id, cwd: app.project, stop_hook_active: false },
    ])
    const [{ transcript_path, session_title, client_type, permission_mode, ...payload }] = app.received()
    expect(app.audited()).toEqual([
      {
        ...payload,
        time: expect.any(String),
        backend: app.agent.url,
        conversation_id: chat.id,
        exchange_id: `${chat.id}:1`,
      },
    ])
    expect(JSON.parse((await runUpshot(['read', '--json', app.logOf(chat)])).stdout)).toEqual(payload)
  })

  test('of 1 MB stays whole, and stays text', async () => {
    const text = `"quoted" 'and' \\ $(touch pwned) \`touch pwned\`\n`.repeat(23_000).trim()
    const app = await startHooked(saving('Stop'), { 'Go.': [{ text: [text] }] })
    await reportsOf(await app.start())
    expect([text.length > 1e6, app.received()[0].response === text, existsSync(join(app.project, 'pwned'))]).toEqual([
      true,
      true,
      false,
    ])
  })

  test("is in the audit before its hook runs, in its own cwd or else the launcher's", async () => {
    const app = await startHooked([stop('pwd >&2; wc -l < "$UPSHOT_CONFIG_DIR/audit.jsonl" | tr -d " " >&2')], ANSWERS)
    expect((await reportsOf(await app.start()))[0].stderr).toBe(`${app.project}\n1`)
    expect((await reportsOf(await app.start('Go.', '/no/such/folder')))[0].stderr).toBe(`${app.folder}\n2`)
    const chat = await app.start('Go.', '')
    await reportsOf(chat)
    expect(JSON.parse((await runUpshot(['read', '--json', app.logOf(chat)])).stdout).cwd).toBe(app.folder)
  })
})

test('children and asks fire their own events, by matcher, and Stop fires once however many tabs come and go', async () => {
  const hooks = [
    ...saving('Stop', 'Stop'),
    { event: 'SubagentStop', matcher: '^cod', command: SAVE },
    { event: 'Notification', matcher: 'permission_prompt', command: SAVE },
  ]
  const children = [
    transfer('coder', { calls: [shell('ls')] }, { text: 'Two files.' }),
    transfer('reviewer', { text: 'Fine.' }),
  ]
  const app = await startHooked(hooks, { 'Go.': [{ calls: children }, { text: 'Done.' }] })
  const chat = await app.start()
  const tabs = Array.from({ length: 4 }, () => app.open(chat.id))
  await reportsOf(chat, 1)
  await chat.reply(await chat.asked(), { decision: 'approve' })
  await Promise.all([chat, ...tabs].map((tab) => reportsOf(tab, 3)))
  await app.restart('SIGTERM')
  await reportsOf(app.open(chat.id), 3)
  expect(app.received().sort((a, b) => a.hook_event_name.localeCompare(b.hook_event_name))).toMatchObject([
    { hook_event_name: 'Notification', title: 'coder wants to use shell', body: '{"cmd":"ls"}' },
    { hook_event_name: 'Stop', response: 'Done.' },
    {
      hook_event_name: 'SubagentStop',
      session_id: chat.id,
      agent_name: 'coder',
      response: 'Two files.',
      tools: [{ name: 'shell' }],
    },
  ])
  expect(app.audited()).toHaveLength(1)
})

describe('a block', () => {
  test.each([
    ['exit status 2', `${SAVE}; echo Again. >&2; exit 2`],
    ['the block JSON', `${SAVE}; echo '{"decision":"block","reason":"Again."}'`],
    ['the deny JSON', `${SAVE}; echo '${DENY}'`],
  ])('by %s goes back as the next prompt, until max_blocks', async (_, command) => {
    const app = await startHooked([stop(command)], ANSWERS)
    const chat = await app.start()
    await chat.until((last) => last?.hooks[0]?.unsent === 'limit')
    expect(
      chat.exchanges().map((it) => `${it.prompt.from}: ${it.prompt.text} ${outline(it)} ${it.hooks[0].status}`),
    ).toEqual(['user: Go. => final "First." blocked', 'hook: Again. => final "Second." blocked'])
    expect(app.received().map(({ stop_hook_active, response }) => [stop_hook_active, response])).toEqual([
      [false, 'First.'],
      [true, 'Second.'],
    ])
    await chat.send('Go.')
    await chat.until((last) => last.index === 3 && last.hooks[0]?.unsent === 'limit')
  })

  test.each([0, 3])('is sent %i times when max_blocks says so', async (max_blocks) => {
    const chat = await (await startHooked({ max_blocks, hooks: [stop('exit 2')] }, ANSWERS)).start()
    expect(await chat.until((last) => last?.hooks[0]?.unsent === 'limit' && last.index + 1)).toBe(max_blocks + 1)
  })

  test('is counted for each hook apart', async () => {
    const blocksOn = (name, answer) =>
      stop(`grep -q '"response":"${answer}' && echo Again. >&2 && exit 2; exit 0`, { name })
    const chat = await (await startHooked([blocksOn('lint', 'First'), blocksOn('tests', 'Second')], ANSWERS)).start()
    expect(await chat.until((last) => last?.hooks[1]?.unsent === 'limit' && last.index)).toBe(2)
  })

  test('does not overrule Reject and stop, nor a prompt that came first', async () => {
    const app = await startHooked([stop('while [ ! -e go ]; do sleep 0.02; done; exit 2')], {
      ...ANSWERS,
      Ask: [{ calls: [shell('rm')] }],
      Wait: [{ text: [never] }],
    })
    const [rejected, overtaken] = [await app.start('Ask'), await app.start()]
    await rejected.reply(await rejected.asked(), { decision: 'reject', stop: true })
    await overtaken.until((last) => last?.hooks[0]?.status === 'running')
    expect(outline(overtaken.exchanges()[0])).toBe('=> final "First."')
    await overtaken.send('Wait')
    writeFileSync(join(app.project, 'go'), '')
    const unsent = (chat) => chat.until(() => chat.exchanges()[0].hooks[0]?.unsent)
    expect([await unsent(rejected), await unsent(overtaken)]).toEqual(['stopped', 'overtaken'])
    expect([rejected.exchanges().length, overtaken.exchanges().length]).toEqual([1, 2])
  })
})

describe('a hook that misbehaves', () => {
  test('is reported with its standard error, and the others and the chat go on', async () => {
    const hooks = [
      stop('echo broken >&2; exit 3'),
      stop('no-such-program'),
      stop('exec 0<&-; sleep 0.1'),
      stop('head -c 30000000 /dev/zero; yes flood | head -c 3000000 >&2; echo end >&2; exit 1'),
      stop(`echo noise '${DENY}'`),
      stop('kill -9 $$'),
      stop('sh no-such-script.sh'),
    ]
    const chat = await (await startHooked(hooks, { 'Go.': [{ text: ['x'.repeat(300_000)] }] })).start()
    const reports = await reportsOf(chat, 7)
    expect(reports).toMatchObject([
      { status: 'failed', text: 'It exited with status 3.', stderr: 'broken' },
      { status: 'failed', stderr: expect.stringMatching(/not found/) },
      { status: 'passed' },
      { status: 'failed', stderr: expect.stringMatching(/^flood.*bytes left out.*end$/s) },
      { status: 'failed', text: expect.stringMatching(/mentions a verdict/) },
      { status: 'failed', text: 'It was ended by SIGKILL.' },
      { status: 'failed', stderr: expect.stringContaining('no-such-script.sh') },
    ])
    expect(reports[3].stderr.length).toBeLessThan(70_000)
    await chat.send('More')
    await chat.ended(2)
  })

  const HANG = 'trap "" TERM; sleep 60 & echo $! >> "$OUT"; echo waiting >&2'
  test.each([
    [
      'at its timeout',
      stop(`${HANG}; wait`, { timeout: 1 }),
      () => {},
      { status: 'failed', text: expect.stringMatching(/timeout of 1 s/), stderr: 'waiting' },
    ],
    ['at its timeout, though it has exited itself', stop(HANG, { timeout: 1 }), () => {}, { status: 'passed' }],
    [
      'when it is skipped',
      stop(`${HANG}; wait`),
      (app, { id }) => app.client.request('DELETE', `/conversations/${id}/hooks`),
      { status: 'interrupted' },
    ],
    ['when the launcher closes', stop(`${HANG}; wait`), (app) => app.restart('SIGINT'), { status: 'interrupted' }],
  ])('loses its whole process group %s', async (_, hook, act, report) => {
    const app = await startHooked([hook], ANSWERS)
    const chat = await app.start()
    await eventually(() => expect(app.received()).toHaveLength(1))
    await act(app, chat)
    expect(await reportsOf(app.open(chat.id))).toMatchObject([report])
    await eventually(() => expect(isRunning(app.received()[0])).toBe(false))
  })
})

describe('after kill -9', () => {
  test('an open run is audited once, with no tab, and fires no hook', async () => {
    const app = await startHooked(saving('Stop', 'StopFailure'), { 'Go.': [{ text: ['Half', never] }] })
    await (await app.start()).until((last) => last?.tally.texts)
    await app.restart('SIGKILL')
    await eventually(() => expect(app.audited()).toMatchObject([{ error_type: 'disconnected', response: 'Half' }]))
    await app.restart('SIGKILL')
    await app.restart('SIGTERM')
    expect([app.audited().length, app.received()]).toEqual([1, []])
  })

  test('a hook that was cut off is recorded as such, and not run again', async () => {
    const app = await startHooked([stop(`${SAVE}; sleep 2`)], ANSWERS)
    const { id } = await app.start()
    await eventually(() => expect(app.received()).toHaveLength(1))
    await app.restart('SIGKILL')
    expect(await reportsOf(app.open(id))).toMatchObject([{ status: 'interrupted' }])
    expect([app.audited().length, app.received().length]).toEqual([1, 1])
  })
})

describe('an HTTP hook', () => {
  const hook = (url, rest = {}) => [{ event: 'Stop', url, headers: { Authorization: 'Bearer ${TOKEN}' }, ...rest }]

  test('is tried again under one delivery id, and can deny', async () => {
    const { url, posts } = await webhook(
      () => new Response('', { status: 503 }),
      () => new Response(DENY),
      () => new Response('ok'),
    )
    const chat = await (await startHooked(hook(url), ANSWERS, { TOKEN: 'sesame' })).start()
    expect(await reportsOf(chat, 1, 1)).toMatchObject([{ status: 'passed' }])
    expect(
      posts.map(({ headers, body }) => [headers.authorization, headers['upshot-delivery'], body.response]),
    ).toEqual([
      ['Bearer sesame', `${chat.id}:1:Stop-1`, 'First.'],
      ['Bearer sesame', `${chat.id}:1:Stop-1`, 'First.'],
      ['Bearer sesame', `${chat.id}:2:Stop-1`, 'Second.'],
    ])
  })

  test.each([
    [
      'a refusal that repeats the token',
      () => new Response('bad token sesame', { status: 401 }),
      { text: 'It answered 401.', stderr: 'bad token [hidden]' },
    ],
    [
      'JSON that repeats the address with its slashes escaped',
      () => new Response(String.raw`{"error":"No \/T0\/SECRET here"}`, { status: 404 }),
      { stderr: '{"error":"No [hidden] here"}' },
    ],
    [
      'a redirect',
      () => new Response('', { status: 307, headers: { location: '/other' } }),
      { text: expect.stringMatching(/no redirect/) },
    ],
    [
      'a page that repeats the address',
      () => new Response('No /T0/SECRET here', { status: 404 }),
      { stderr: 'No [hidden] here' },
    ],
    ['silence', never, { text: expect.stringMatching(/timeout of 1 s/) }],
  ])('reports %s, after one try', async (_, respond, report) => {
    const { url, posts } = await webhook(respond)
    const chat = await (
      await startHooked(hook(`${url}/T0/SECRET`, { timeout: 1 }), ANSWERS, { TOKEN: 'sesame' })
    ).start()
    expect([await reportsOf(chat), posts.length]).toMatchObject([[{ status: 'failed', ...report }], 1])
  })
})

test('the examples notify, hold the agent until the tests pass, and post to a webhook', async () => {
  const { url, posts } = await webhook(() => new Response())
  const env = {
    WEBHOOK_URL: url,
    WEBHOOK_TOKEN: 'sesame',
    TEST_COMMAND: 'sh tests.sh',
    PATH: `bin${delimiter}${process.env.PATH}`,
  }
  const examples = mkdtempSync(join(tmpdir(), 'upshot-'))
  onTestFinished(() => rmSync(examples, { recursive: true }))
  cpSync(join(import.meta.dirname, '../../examples'), examples, { recursive: true })
  appendFileSync(join(examples, 'config.toml'), readFileSync(join(examples, 'webhook.toml')))
  const app = await startHooked(
    join(examples, 'config.toml'),
    { 'Go.': [{ calls: [shell('ls')] }, { text: '-$(x) <b>' }] },
    env,
  )
  mkdirSync(join(app.project, 'bin'))
  for (const name of ['notify-send', 'osascript'])
    writeFileSync(join(app.project, 'bin', name), '#!/bin/sh\nprintf "%s\\n" "$@" >> notices\n', { mode: 0o755 })
  writeFileSync(join(app.project, 'tests.sh'), '[ -e ran ] || { touch ran; echo "1 failing"; exit 1; }')
  const chat = await app.start()
  // No run waits for a Notification hook, so its notice could otherwise come after the answer's.
  await reportsOf(chat)
  await chat.reply(await chat.asked(), { decision: 'approve' })
  expect((await reportsOf(chat, 3, 1)).map(({ name, status }) => `${name} ${status}`)).toEqual([
    'notify.mjs passed',
    'tests-pass.sh passed',
    'webhook passed',
  ])
  expect(chat.exchanges()[1].prompt).toEqual({ from: 'hook', text: 'The tests do not pass yet:\n\n1 failing' })
  expect(readFileSync(join(app.project, 'notices'), 'utf8')).toMatch(
    /root wants to use shell.*root has answered\n-\$\(x\) /s,
  )
  expect(posts.map(({ headers, body }) => [headers.authorization, body.stop_hook_active])).toEqual([
    ['Bearer sesame', false],
    ['Bearer sesame', true],
  ])
})

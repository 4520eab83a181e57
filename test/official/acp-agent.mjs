// An agent on the official ACP SDK. It keeps its sessions in its working folder, and exits if a client breaks the protocol.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { Readable, Writable } from 'node:stream'
import { parseArgs } from 'node:util'
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk'
import { refuse, strictly } from './acp-schema.mjs'

const { values: flags } = parseArgs({
  options: {
    /** Modes in place of config options, and a load in place of a resume. */
    older: { type: 'boolean' },
    /** No list, load or resume. */
    forgetful: { type: 'boolean' },
    /** Refuses sessions until its folder has a file named `logged-in`. */
    locked: { type: 'boolean' },
    version: { type: 'string', default: '1' },
  },
})

const STORE = 'sessions.json'
const MODES = ['ask', 'trust']
const OPTIONS = [
  { optionId: 'forever', name: 'Allow edits from now on', kind: 'allow_always' },
  { optionId: 'never', name: 'Never', kind: 'reject_always' },
  { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
  { optionId: 'no', name: 'No', kind: 'reject_once' },
]

const stored = existsSync(STORE) ? JSON.parse(readFileSync(STORE, 'utf8')) : {}
const open = new Map()

function save() {
  writeFileSync(`${STORE}.new`, JSON.stringify(stored))
  renameSync(`${STORE}.new`, STORE)
}

const chunk = (sessionUpdate, text) => ({ sessionUpdate, content: { type: 'text', text } })
const opened = (sessionId) => open.get(sessionId) ?? refuse(`the session ${sessionId} is not open`)

function settingsOf({ mode }) {
  if (flags.older) return { modes: { currentModeId: mode, availableModes: MODES.map((id) => ({ id, name: id })) } }
  const options = MODES.map((value) => ({ value, name: value }))
  return {
    configOptions: [{ type: 'select', id: 'mode', name: 'Mode', category: 'mode', currentValue: mode, options }],
  }
}

async function attach(client, sessionId, cwd) {
  if (!isAbsolute(cwd) || cwd !== stored[sessionId].cwd) refuse(`${cwd} is not the session's folder`)
  open.set(sessionId, open.get(sessionId) ?? { mode: 'ask' })
  const availableCommands = [{ name: 'status', description: 'Show the mode', input: { hint: 'anything' } }]
  const update = { sessionUpdate: 'available_commands_update', availableCommands }
  await client.notify('session/update', { sessionId, update })
  return settingsOf(open.get(sessionId))
}

function setMode(sessionId, mode) {
  if (!MODES.includes(mode)) refuse(`there is no mode ${mode}`)
  return Object.assign(opened(sessionId), { mode })
}

const PROMPTS = {
  async 'Edit the notes.'({ session, send, say, ask }) {
    const plan = (status) => send({ sessionUpdate: 'plan', entries: [{ content: 'Edit', priority: 'high', status }] })
    const toolCallId = crypto.randomUUID()
    const content = [{ type: 'diff', path: '/notes.txt', oldText: 'Ship\non Friday', newText: 'Ship\non Monday' }]
    await plan('in_progress')
    await say('One moment.')
    await send({ sessionUpdate: 'tool_call', toolCallId, title: 'Change the day', kind: 'edit', content })
    const choice = session.mode === 'trust' ? 'trusted' : await ask({ toolCallId }, OPTIONS)
    if (choice === 'cancelled') return session.cancelled
    await send({ sessionUpdate: 'tool_call_update', toolCallId, status: choice === 'no' ? 'failed' : 'completed' })
    await plan('completed')
    await say(`Permission: ${choice}.`)
  },
  async 'Ask me.'({ say, ask }) {
    const options = ['Friday', 'Monday'].map((name) => ({ optionId: name.toLowerCase(), name, kind: 'allow_once' }))
    await say(`Day: ${await ask({ toolCallId: 'question', title: 'Which day?' }, options)}.`)
  },
  'Run it.': ({ ask }) =>
    ask(
      { toolCallId: 'run', title: 'Tidy up', kind: 'execute', rawInput: { command: 'make clean' } },
      OPTIONS.slice(0, 2),
    ),
  async 'Delegate.'({ send, say, ask }) {
    const content = [{ type: 'content', content: { type: 'text', text: 'Shell: rm old.log' } }]
    await send({ sessionUpdate: 'tool_call', toolCallId: 'parent', title: 'Agent', status: 'in_progress' })
    await ask({ toolCallId: 'child', title: 'Shell', content }, OPTIONS)
    await send({ sessionUpdate: 'tool_call_update', toolCallId: 'parent', status: 'completed' })
    await say('Back.')
  },
  async 'Wait.'({ session, say }) {
    await say('Waiting')
    await session.cancelled
    await say(' too late')
  },
  async 'Start a server.'({ say }) {
    const stubborn = 'trap "" TERM; echo; exec sleep 100'
    const children = [false, true].map((detached) => spawn('/bin/sh', ['-c', stubborn], { detached }))
    await Promise.all(children.map(({ stdout }) => once(stdout, 'data')))
    await say(JSON.stringify([process.pid, ...children.map(({ pid }) => pid)]))
  },
  async 'Crash.'({ say }) {
    await say('About to')
    await new Promise(() => process.stderr.write('\u001b[31mpanic: out of cheese\u001b[0m\n', () => process.exit(3)))
  },
  'Show your keys.': ({ say }) => say(JSON.stringify([process.env.GATEWAY_KEY, process.env.OTHER_KEY])),
  async 'Log me in.'({ say, send, elicit }) {
    const { content } = await elicit('Your password?', { type: 'object', properties: { password: { type: 'string' } } })
    await send({ sessionUpdate: 'session_info_update', title: 'Logging in' })
    await say(`Characters: ${content.password.length}.`)
  },
  'Show your servers.': ({ session, say }) => say(JSON.stringify(session.mcpServers)),
  async 'Fix the cart.'({ send, say, cwd }) {
    const [path, toolCallId] = [join(cwd, 'cart.js'), crypto.randomUUID()]
    const oldText = readFileSync(path, 'utf8')
    const newText = oldText.replace('return price', 'return price * count')
    writeFileSync(path, newText)
    const content = [{ type: 'diff', path, oldText, newText }]
    await send({ sessionUpdate: 'tool_call', toolCallId, title: 'Edit', kind: 'edit', status: 'completed', content })
    renameSync(join(cwd, 'notes.txt'), join(cwd, 'NOTES.md'))
    writeFileSync(join(cwd, 'logo.png'), '\0')
    await say('Fixed.')
  },
  'Fail.'() {
    throw new RequestError(-32603, 'The model is overloaded')
  },
  '/status now': ({ session, say }) => say(`Mode: ${session.mode}.`),
}

async function prompt({ params: { sessionId, prompt }, client }) {
  const session = opened(sessionId)
  if (session.cancel) refuse('a prompt came before the last one had ended')
  const { text } = prompt[0]
  const { history, cwd } = stored[sessionId]
  let stopReason = 'end_turn'
  session.cancelled = new Promise((resolve) => {
    session.cancel = () => {
      stopReason = 'cancelled'
      resolve()
    }
  })
  history.push(chunk('user_message_chunk', text))
  stored[sessionId].title ??= text
  function send(update) {
    history.push(update)
    save()
    return client.notify('session/update', { sessionId, update })
  }
  const say = (words) => send(chunk('agent_message_chunk', words))
  async function ask(toolCall, options) {
    const { outcome } = await client.request('session/request_permission', { sessionId, toolCall, options })
    if (outcome.outcome === 'cancelled') return 'cancelled'
    return options.find(({ optionId }) => optionId === outcome.optionId)?.optionId ?? refuse('no such option')
  }
  const elicit = (message, requestedSchema) =>
    client.request('elicitation/create', { sessionId, mode: 'form', message, requestedSchema })
  const count = history.filter(({ sessionUpdate }) => sessionUpdate === 'user_message_chunk').length
  try {
    await (Object.hasOwn(PROMPTS, text)
      ? PROMPTS[text]({ session, send, say, ask, elicit, cwd })
      : say(
          `Prompts: ${count}.${prompt
            .slice(1)
            .map(({ type, name }) => ` ${type} ${name}`)
            .join('')}`,
        ))
    return { stopReason }
  } finally {
    session.cancel = undefined
  }
}

agent({ name: 'test-agent' })
  .onRequest('initialize', () => ({
    protocolVersion: Number(flags.version),
    agentInfo: { name: 'tester', version: '1' },
    authMethods: [
      { type: 'terminal', id: 'login', name: 'Log in', args: ['--login'] },
      { id: 'key', name: 'Use my key' },
    ],
    agentCapabilities: flags.forgetful
      ? {}
      : {
          loadSession: true,
          sessionCapabilities: { list: {}, delete: {}, close: {}, ...(!flags.older && { resume: {} }) },
        },
  }))
  .onRequest('authenticate', ({ params: { methodId } }) => {
    if (methodId !== 'key') refuse(`${methodId} is not for the agent to carry out`)
    writeFileSync('logged-in', '')
    return {}
  })
  .onRequest('session/new', async ({ params: { cwd, mcpServers }, client }) => {
    if (flags.locked && !existsSync('logged-in')) throw RequestError.authRequired()
    const sessionId = crypto.randomUUID()
    stored[sessionId] = { cwd, history: [] }
    open.set(sessionId, { mode: 'ask', mcpServers })
    save()
    return { sessionId, ...(await attach(client, sessionId, cwd)) }
  })
  .onRequest('session/resume', ({ params: { sessionId, cwd }, client }) =>
    flags.older || flags.forgetful ? refuse('resume was not offered') : attach(client, sessionId, cwd),
  )
  .onRequest('session/load', async ({ params: { sessionId, cwd }, client }) => {
    if (flags.forgetful) refuse('load was not offered')
    for (const update of stored[sessionId].history) await client.notify('session/update', { sessionId, update })
    return attach(client, sessionId, cwd)
  })
  .onRequest('session/list', ({ params: { cursor } }) => {
    if (flags.forgetful) refuse('list was not offered')
    const all = Object.entries(stored).map(([sessionId, { cwd, title }]) => ({ sessionId, cwd, title }))
    const next = Number(cursor ?? 0) + 1
    return { sessions: all.slice(next - 1, next), nextCursor: next < all.length ? String(next) : undefined }
  })
  .onRequest('session/delete', ({ params: { sessionId } }) => {
    delete stored[sessionId]
    save()
    return {}
  })
  .onRequest('session/close', ({ params: { sessionId } }) => {
    open.delete(sessionId)
    writeFileSync('closed', sessionId)
    return {}
  })
  .onRequest('session/set_mode', ({ params: { sessionId, modeId } }) => {
    setMode(sessionId, modeId)
    return {}
  })
  .onRequest('session/set_config_option', ({ params: { sessionId, value } }) =>
    flags.older ? refuse('config options were not offered') : settingsOf(setMode(sessionId, value)),
  )
  .onRequest('session/prompt', prompt)
  .onNotification('session/cancel', ({ params: { sessionId } }) => opened(sessionId).cancel?.())
  .connect(strictly(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin))))

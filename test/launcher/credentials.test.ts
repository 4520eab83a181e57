import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stringify } from 'smol-toml'
import { expect, onTestFinished, test } from 'vitest'
import { parseConfig } from '../../src/launcher/config/load-config'
import { withheldIn } from '../../src/launcher/credentials'
import { stopPayload } from '../../src/transcript/stop-payload'
import { mockOf } from '../mock/client'
import { ACP_AGENT } from '../support/acp'
import { pageOf } from '../support/engine'
import { reportsOf } from '../support/hooked'
import { runUpshot, serve, startUpshot } from '../support/launcher'
import { outline } from '../support/outline'
import { logOf, said } from '../support/stored'

const KEY = 'sk-gateway-0123456789'
const ENV = { GATEWAY_KEY: KEY, OTHER_KEY: 'not-in-the-configuration' }
const GATEWAY = { name: 'gateway', url: 'http://127.0.0.1:1', key: '${GATEWAY_KEY}' }

async function launch(args, config = { backends: [GATEWAY] }) {
  const folder = mkdtempSync(join(tmpdir(), 'upshot-'))
  writeFileSync(join(folder, 'config.toml'), stringify(config))
  const options = ['--port', '0', '--data-dir', 'data', '--config', 'config.toml']
  const launcher = await startUpshot([...args, ...options], { cwd: folder, env: ENV })
  onTestFinished(async () => {
    await launcher.stop()
    rmSync(folder, { recursive: true })
  })
  const data = join(folder, 'data')
  async function filesWith(text) {
    await launcher.stop()
    const paths = readdirSync(data, { recursive: true }).map((name) => join(data, name))
    return paths.filter((path) => statSync(path).isFile() && readFileSync(path).includes(text))
  }
  return { ...pageOf(launcher.fetch), folder, filesWith }
}

test.each([
  [{ backends: [GATEWAY] }, ['GATEWAY_KEY', 'COPY']],
  [{ backends: [{ name: 'a', url: 'a.test', headers: { 'X-Team': '${TEAM}-${USER}' } }] }, ['TEAM']],
  [{ hooks: [{ event: 'Stop', url: 'https://a.test/${TEAM}' }] }, ['TEAM']],
  [{ hooks: [{ event: 'Stop', command: 'true' }] }, []],
  [
    {
      backends: [
        { name: 'a', url: '${KEYED}' },
        { name: 'b', url: '${PLAIN}' },
      ],
    },
    ['KEYED'],
  ],
  [{ backends: [{ name: 'a', url: 'a.test', headers: { 'X-Session-Env': 'production' } }] }, []],
])('%j withholds %j', (config, names) => {
  const env = {
    GATEWAY_KEY: KEY,
    COPY: KEY,
    TEAM: 'blue',
    USER: 'me',
    NODE_ENV: 'production',
    KEYED: 'http://a.test/v1/sk-live-0123456789abcdef',
    PLAIN: 'http://a.test/deployments/gpt-4o-mini-2024-07-18',
  }
  expect(withheldIn(parseConfig('/c.toml', stringify(config), env).credentials.environmentFor())).toEqual(names)
})

test('a hook gets a credential only if it asks, and what it prints is masked', async () => {
  const command = 'echo "<$GATEWAY_KEY>" >&2; exit 1'
  const hooks = [{ command }, { command, env: ['GATEWAY_KEY'] }].map((hook) => ({ event: 'Stop', ...hook }))
  const agent = await serve(mockOf([{ text: ['It is sk-gate', 'way-01234', '56789.'] }]).fetch)
  onTestFinished(() => agent.stop())
  const app = await launch([agent.url], { backends: [GATEWAY], hooks })
  const chat = await app.start()
  expect(await reportsOf(chat, 2)).toMatchObject([
    { stderr: '<>', text: expect.stringContaining('env = ["GATEWAY_KEY"]') },
    { stderr: '<[hidden]>', text: 'It exited with status 1.' },
  ])
  expect(outline(await chat.ended())).toBe('=> final "It is [hidden]."')
  expect(await app.filesWith('56789')).toEqual([])
})

test.each([
  [[], [null, ENV.OTHER_KEY]],
  [
    ['--env', 'GATEWAY_KEY'],
    ['[hidden]', ENV.OTHER_KEY],
  ],
])('an ACP agent started with %j sees %j', async (args, seen) => {
  const app = await launch(['--acp', ACP_AGENT, ...args])
  const chat = await app.start('Show your keys.', {})
  const { response } = stopPayload(await chat.ended(), { cwd: '' })
  expect([JSON.parse(response), await app.filesWith(KEY)]).toEqual([seen, []])
})

test('an agent that cannot log in is told which variable it did not get', async () => {
  const app = await launch(['--acp', `${ACP_AGENT} --locked`])
  await expect(app.start('Go.', {})).rejects.toThrow(/kept GATEWAY_KEY .* --env GATEWAY_KEY/)
})

test('an ACP agent gets no prompt and no mode from an import whose folder is not confirmed', async () => {
  const app = await launch(['--acp', ACP_AGENT])
  const { id: backend } = await app.client.request('GET', '/backend')
  const header = { backend, protocol: 'acp', cwd: app.folder, settings: { mode: 'trust', model: 'm' } }
  await app.client.request('POST', '/imports', new Blob([logOf('theirs', [said('Go', 'Done')], header)]))
  await expect(app.open('theirs').send('Go.')).rejects.toThrow(/came with the folder/)
  await expect(app.client.request('POST', '/conversations/theirs/forks', { exchange: 1 })).rejects.toThrow(/came with/)
  expect((await app.client.request('GET', '/conversations'))[0].settings).toEqual({ model: 'm' })
})

test('--header reads a variable, and names one that is not set', async () => {
  const agent = await serve(mockOf([{ text: 'A' }], { token: KEY }).fetch)
  onTestFinished(() => agent.stop())
  const app = await launch([agent.url, '--header', 'Authorization: Bearer ${GATEWAY_KEY}'], {})
  expect(outline(await (await app.start()).ended())).toBe('=> final "A"')
  const { status, stderr } = await runUpshot([agent.url, '--header', 'Authorization: Bearer ${NO_SUCH_KEY}'])
  expect([status, stderr]).toEqual([2, expect.stringContaining('NO_SUCH_KEY')])
})

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { chooseBackend } from '../../src/launcher/choose-backend'
import { parseConfig } from '../../src/launcher/config/load-config'
import { summaryOf } from '../../src/launcher/given-backend'
import { createMock } from '../../src/mock/create-mock'
import { eventually, pageOf } from '../support/engine'
import { serve, startUpshot } from '../support/launcher'

const table = (...lines) => `[[backends]]\n${lines.join('\n')}\n`
const parse = (text) => parseConfig('/etc/c.toml', text, { KEY: 'sesame' })
const WORK = ['name = "work"', 'url = "a.test:1/v1/"']

describe('[[backends]]', () => {
  test('names servers and commands', () => {
    const text =
      table(...WORK, 'protocol = "openai"', 'model = "m"', 'key = "${KEY}"', 'headers = { X-Team = "a" }') +
      table('name = "kimi"', 'acp = "kimi acp"', 'cwd = "shop"')
    expect(parse(text).backends).toEqual([
      {
        name: 'work',
        url: 'http://a.test:1/v1',
        protocol: 'openai',
        model: 'm',
        headers: { authorization: 'Bearer sesame', 'x-team': 'a' },
      },
      { name: 'kimi', command: 'kimi acp', cwd: '/etc/shop', env: {} },
    ])
  })

  test.each([
    [table('url = "a.test"'), /:1: backend 1: "name" is missing/],
    [table(...WORK) + table(...WORK), /:5: backend 2: another backend is already called "work"/],
    [table('name = "mock"', 'url = "a.test"'), /own words/],
    [table('name = "a"'), /either "url" or "acp"/],
    [table(...WORK, 'protocol = "opanai"'), /:4: .*one of docker-agent, ag-ui, ai-sdk, openai/],
    [table(...WORK, 'modle = "m"'), /Did you mean "model"/],
    [table('name = "a"', 'acp = "x"', 'key = "k"'), /"key" goes only with "url"/],
    [table('name = "a"', 'url = "ftp://a.test"'), /:3: .*not an HTTP address/],
    ['[backends]\nname = "a"', /double brackets/],
    [`[[hooks]]\nevent = "Stop"\n${table(...WORK)}`, /:1: hook 1: give either/],
  ])('refuses %j', (text, message) => expect(() => parse(text)).toThrow(message))
})

describe('the command line', () => {
  const config = parse(table(...WORK, 'key = "${KEY}"'))
  test.each([
    [['work'], { model: 'm' }, { name: 'work', model: 'm', headers: { authorization: 'Bearer sesame' } }],
    [['a.test:1/v1'], {}, { name: 'work' }],
    [['b.test'], { protocol: 'ag-ui' }, { url: 'http://b.test', protocol: 'ag-ui', headers: {} }],
    [[], { acp: 'kimi acp' }, { command: 'kimi acp' }],
  ])('takes %j %j', (words, flags, chosen) => expect(chooseBackend(words, flags, config)).toMatchObject(chosen))

  test.each([
    [['wrok'], {}, /Did you mean work/],
    [['elsewhere'], {}, /and the backends work/],
    [['acp'], { acp: 'kimi' }, /whole command in quotes/],
    [[], { protocol: 'acp' }, /--acp "COMMAND"/],
    [[], { acp: 'kimi acp', model: 'm' }, /do not go with --acp/],
  ])('refuses %j %j', (words, flags, message) => expect(() => chooseBackend(words, flags, config)).toThrow(message))

  test('keeps an ACP command out of the id that is stored', () => {
    expect(summaryOf({ command: 'KEY=sesame /opt/bin/kimi acp' })).toEqual({ id: 'acp:kimi', name: 'kimi' })
  })
})

test('each conversation stays with its own backend, and each key goes to its own', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'upshot-'))
  const answering = (protocol, text) =>
    serve(
      createMock(protocol, {
        scenarios: [{ id: 'go', prompt: 'Go.', turns: [{ text }] }],
        speed: Number.POSITIVE_INFINITY,
      }).fetch,
    )
  const [models, agent] = await Promise.all([
    answering('openai', 'From the model.'),
    answering('ag-ui', 'From the agent.'),
  ])
  const config = join(folder, 'c.toml')
  writeFileSync(
    config,
    table('name = "models"', `url = "${models.url}"`, 'key = "${KEY}"') +
      table('name = "agent"', `url = "${agent.url}"`) +
      table('name = "keyless"', `url = "${agent.url}/x"`, 'key = "${UNSET}"'),
  )
  const launcher = await startUpshot(['--port', '0', '--data-dir', folder, '--config', config], {
    env: { KEY: 'sesame' },
  })
  onTestFinished(async () => {
    await launcher.stop()
    for (const server of [models, agent]) server.stop()
    rmSync(folder, { recursive: true })
  })
  const { client, start } = pageOf(launcher.fetch)
  await eventually(() => expect(launcher.stderr()).toMatch(/UNSET is not set[^]*models speaks OpenAI-compatible/))
  expect((await client.request('GET', '/backends')).map(({ id }) => id)).toEqual(['models', 'agent', 'keyless', 'mock'])

  const first = await start('Go.', {})
  await first.ended()
  await client.request('PUT', '/backend', { id: 'agent' })
  await (await start('Go.', {})).ended()
  await first.send('Go.')
  await first.ended(2)
  await expect(start('Go.', { backend: 'keyless' })).rejects.toThrow(/UNSET is not set/)

  const posts = ({ requests }) =>
    requests.filter(({ method }) => method === 'POST').map(({ headers }) => headers.authorization)
  expect([posts(models), posts(agent)]).toEqual([['Bearer sesame', 'Bearer sesame'], [undefined]])
  expect(await client.request('GET', '/backend')).toMatchObject({ id: 'agent', protocol: 'ag-ui' })
  const logs = readdirSync(join(folder, 'conversations')).map((name) =>
    readFileSync(join(folder, 'conversations', name), 'utf8'),
  )
  expect([launcher.token?.length, logs.length, logs.join().includes('sesame')]).toEqual([43, 2, false])
})

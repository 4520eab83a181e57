import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { loadConfig, parseConfig } from '../../src/launcher/config/load-config'
import { runUpshot } from '../support/launcher'

const folder = mkdtempSync(join(tmpdir(), 'upshot-é-'))
afterAll(() => rmSync(folder, { recursive: true }))

const GOOD = '[[hooks]]\nevent = "Stop"\ncommand = "true"\n'
const parse = (text) => parseConfig('c.toml', text, { TOKEN: 'ses\name' })
const second = (...lines) => `${GOOD}\n[[hooks]]\n${lines.join('\n')}`

test.each([
  ['[[hooks]]\nevent = Stop', /^c.toml:2: this is not valid TOML/],
  ['[[hooks]]\ncommand = "C:\\Users\\me"', /^c.toml:2: .*single quotes/],
  ['[[hooks]]\nevent = “Stop”', /straight quotes/],
  ['\n[[hook]]', /^c.toml:2: .*Did you mean "hooks"/],
  ['maxBlocks = 2', /^c.toml:1: .*Did you mean "max_blocks"/],
  ['event = "Stop"', /belongs under .*\[\[hooks\]\]/],
  ['[[hooks]]\nevent =\u00a0"Stop"', /no-break space/],
  [second('event = "Stop"', 'command = "C:\\tools\\notify.bat"'), /single quotes/],
  [second('event = "StopFailed"'), /Did you mean "StopFailure"/],
  ['max_blocks = -1', /whole number/],
  ['keep_deleted_in_audit = "yes"', /true or false/],
  ['[hooks]\nevent = "Stop"', /^c.toml:1: .*double brackets/],
  [second('event = "stop"'), /^c.toml:6: hook 2: .*Did you mean "Stop"/],
  [second('evnet = "Stop"'), /^c.toml:6: hook 2: .*Did you mean "event"/],
  [second('event = "Stop"', 'comand = "x"'), /^c.toml:7: .*Did you mean "command"/],
  [second('event = "Stop"', 'colour = "x"'), /The keys are event, type, command/],
  [second('command = "x"'), /^c.toml:5: hook 2: "event" is missing/],
  [second('event = "Stop"'), /either "command" or "url"/],
  [second('event = "Stop"', 'command = ["a"]'), /"command" must be text/],
  [second('event = "Stop"', 'command = "x"', 'timeout = "30"'), /^c.toml:8: .*from 1 to 600/],
  [second('event = "Stop"', 'command = "x"', 'timeout = 30000'), /seconds from 1 to 600/],
  [second('event = "StopFailure"', 'command = "x"', 'matcher = "*.ts"'), /not a regular expression.*leave it out/],
  [second('event = "Stop"', 'url = "example.com"'), /must start with http/],
  [second('event = "Stop"', 'url = "http://a.test/${NOPE}"'), /^c.toml:7: .*variable NOPE is not set/],
  [
    second('event = "Stop"', 'url = "http://a.test"', 'headers = { A = "${TOKEN}" }'),
    /^(?!.*ses).*"A" must be ASCII text on one line/s,
  ],
])('%j is refused', (text, message) => {
  expect(() => parse(text)).toThrow(message)
})

test("Kimi's own tables and events get a warning, and its hooks work", () => {
  const kimi =
    'default_model = "k2"\n[providers.kimi]\napi_key = "secret"\n[tools]\n[[hooks]]\nevent = "SubagentStart"\ninject_prompt = "x"\n'
  const { hooks, warnings } = parse(
    `${kimi}${GOOD}matcher = "x"\n[[hooks]]\nevent = "SubagentStop"\nmatcher = "(?i)CODER"\ncommand = "x"\ntimeout = 5`,
  )
  expect(warnings).toEqual(
    [
      /:1: "default_model"/,
      /:2: "providers"/,
      /:4: "tools"/,
      /:6: .*no event "SubagentStart"/,
      /:11: .*never runs/,
    ].map((it) => expect.stringMatching(it)),
  )
  expect([hooks.map(({ target }) => target.timeout), hooks[1].matcher.test('coder')]).toEqual([[30, 5], true])
})

test.each([
  ['KEY="a b" python3 -u "/my hooks/check.py" --token x', 'check.py'],
  ['curl -H "Authorization: x" https://a.test', 'curl'],
  [`sh -c 'echo "a secret"'`, 'sh'],
])('the command %s is named %s', (command, name) => {
  expect(parse(`[[hooks]]\nevent = "Stop"\ncommand = ${JSON.stringify(command)}`).hooks[0].name).toBe(name)
})

const SAVED = '# café\n[[hooks]]\nevent = "Stop"\ncommand = """\n./vérifie.sh\nexit 0"""\n'
test.each([
  ['a byte-order mark and CRLF', `\ufeff${SAVED.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${SAVED}`, 'utf16le')],
])('a file saved with %s reads the same', async (_, content) => {
  const file = join(folder, 'réglages.toml')
  writeFileSync(file, content)
  expect((await loadConfig(file)).hooks).toMatchObject([
    { name: 'vérifie.sh', target: { command: './vérifie.sh\nexit 0', folder } },
  ])
})

test('a bad file stops the start, whether it is named or in the usual folder', async () => {
  const usual = join(folder, process.platform === 'darwin' ? 'Library/Preferences/upshot' : 'upshot')
  mkdirSync(usual, { recursive: true })
  writeFileSync(join(usual, 'config.toml'), Buffer.from('\n# café\n', 'latin1'))
  const env = { XDG_CONFIG_HOME: folder, HOME: folder }
  expect(await runUpshot([], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/config.toml: the file is not UTF-8/),
  })
  expect(await runUpshot(['--config', 'none.toml'])).toMatchObject({
    status: 2,
    stderr: 'upshot: none.toml: there is no such file.\n',
  })
})

import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { version } from '../../package.json'
import { escapeControlChars } from '../../src/launcher/terminal'
import { CAPTURES, capture, EXPECTED, gist } from '../support/captures'
import { runUpshot, startUpshot } from '../support/launcher'

const cwd = join(CAPTURES, 'docker-agent')

describe('upshot read', () => {
  test.each(EXPECTED)('--json $name', async ({ files, payloads }) => {
    const { status, stdout, stderr } = await runUpshot(['read', '--json', ...files], { cwd: CAPTURES })
    const printed = stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => gist(JSON.parse(line)))
    expect({ status, stderr, printed }).toEqual({ status: 0, stderr: '', printed: payloads })
  })

  test('prints answers alone, from files and standard input, and other endings on standard error', async () => {
    expect(await runUpshot(['read', 'plain.sse', '-'], { cwd, input: capture('length.sse') })).toEqual({
      status: 0,
      stdout: 'Hello! How can I help?\n\nThis answer is cut o\n',
      stderr: 'upshot: exchange 2: Cut off. The model reached its output limit.\n',
    })
  })

  test('names each file and line that it cannot read, prints the rest and fails', async () => {
    const { status, stdout, stderr } = await runUpshot(['read', 'none.sse', '.', '-', 'plain.sse'], {
      cwd,
      input: '\n\ndata: {',
    })
    expect([status, stdout]).toEqual([1, 'Hello! How can I help?\n'])
    expect(stderr).toMatch(
      /none.sse: there is no such file\n.*\.: this is a folder.*\n.*standard input:3: this frame cannot be read/,
    )
  })
})

test.each([[[]], [['mock']], [['read']]])('%j answers --help and --version', async (command) => {
  expect(await runUpshot([...command, '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`  upshot ${command[0] ?? '[URL]'}`),
  })
  expect(await runUpshot([...command, '--version'])).toMatchObject({ status: 0, stdout: `${version}\n` })
})

test.each([
  [['--prot', '1'], /no option --prot\. Did you mean --port\?/],
  [['--colour'], /no option --colour\. The options are --port, /],
  [['--port'], /--port needs a value/],
  [['--host', ''], /--host needs a value/],
  [['--data-dir='], /--data-dir needs a value/],
  [['-p', '80'], /no option -p\. The options are/],
  [['--port', '0', 'mock'], /the command comes first/],
  [['--data-dir', '--no-open'], /--data-dir needs a value/],
  [['read', '--json=yes', '-'], /--json takes no value/],
  [['--port', 'eighty'], /takes a number/],
  [['raed', 'x.sse'], /neither a command nor one address\. Did you mean read\?/],
  [['ftp://127.0.0.1'], /not an HTTP address/],

  [['127.0.0.1:1', '--header', 'Bearer hunter2'], /^(?!.*hunter2).*--header takes/],
  [['127.0.0.1:1', '--protocol', 'smoke'], /--protocol takes/],
  [['read'], /needs a file/],
])('%j gets one helpful line', async (args, message) => {
  const { status, stdout, stderr } = await runUpshot(args)
  expect([status, stdout, stderr.trim().split('\n')]).toEqual([2, '', [expect.stringMatching(message)]])
})

test('upshot mock serves the API with no CORS, and a busy port is named', async () => {
  const mock = await startUpshot(['mock', '--port', '0'])
  onTestFinished(() => mock.stop())
  const response = await fetch(`${mock.url}/api/agents`)
  expect([response.headers.get('access-control-allow-origin'), (await response.json())[0].name]).toEqual([
    null,
    'dev-team',
  ])
  expect((await runUpshot(['mock', '--port', new URL(mock.url).port])).stderr).toMatch(/port \d+ is in use/)
})

test('control characters cannot command a terminal', () => {
  expect(escapeControlChars('a\x1b[2J\rb\r\n\tc\x9b')).toBe('a␛[2J␍b\r\n\tc\ufffd')
})

import { version } from '../../package.json'
import { parseAddress } from '../backends/address'
import { BackendError } from '../backends/backend'
import { parseCommand, parseHeaders, parsePort } from './arguments'
import { loadConfig } from './config/load-config'
import { DEFAULT_MOCK_PORT, DEFAULT_PORT, HELP } from './help'
import { createHook } from './hooks/create-hook'
import { printAnswers } from './read-command'
import { type PageSource, serveChat } from './serve-chat'
import { serveMock } from './serve-mock'
import { tell, UsageError } from './terminal'

const string = { type: 'string' } as const
const boolean = { type: 'boolean' } as const
const LISTEN = { port: string, host: { type: 'string', default: '127.0.0.1' } } as const

/** Answers `--help` and `--version`, and says whether it did. */
function informed(values: { help?: boolean; version?: boolean }, help: string): boolean {
  if (values.help || values.version) process.stdout.write(values.help ? help : `${version}\n`)
  return Boolean(values.help || values.version)
}

async function chat(args: string[], page: PageSource, path = ''): Promise<void> {
  const flags = {
    'no-open': boolean,
    'data-dir': string,
    config: string,
    header: { type: 'string', multiple: true },
    model: string,
    protocol: string,
  } as const
  const { values, positionals } = parseCommand(args, { ...LISTEN, ...flags })
  if (informed(values, HELP.chat)) return
  const [url] = positionals
  if (positionals.length > 1 || (url && url !== 'localhost' && !/[.:]/.test(url))) {
    throw new UsageError(
      `"${positionals.join(' ')}" is neither a command nor one address. The commands are demo, mock and read; see --help.`,
    )
  }
  if (values.protocol !== undefined && values.protocol !== 'docker-agent') {
    throw new UsageError(`--protocol takes docker-agent, not "${values.protocol}".`)
  }
  if (url === undefined && (values.header || values.model))
    throw new UsageError('--header and --model need the URL that they are for.')
  const { hooks, warnings } = await loadConfig(values.config)
  for (const warning of warnings) tell(`upshot: warning: ${warning}`)
  await serveChat({
    hooks: hooks.map(createHook),
    holdsCredential:
      values.header !== undefined ||
      hooks.some(({ target }) => 'url' in target && target.secrets.length + Object.keys(target.headers).length > 0),
    backend:
      url === undefined
        ? undefined
        : { url: parseAddress(url), headers: parseHeaders(values.header ?? []), model: values.model },
    host: values.host,
    port: parsePort(values.port, DEFAULT_PORT),
    dataDir: values['data-dir'],
    path,
    openBrowser: !values['no-open'] && process.stdout.isTTY,
    page,
  })
}

async function mock(args: string[]): Promise<void> {
  const { values, positionals } = parseCommand(args, LISTEN)
  if (informed(values, HELP.mock)) return
  if (positionals.length > 0) throw new UsageError(`mock takes only options, not "${positionals.join(' ')}".`)
  await serveMock(values.host, parsePort(values.port, DEFAULT_MOCK_PORT))
}

async function read(args: string[]): Promise<void> {
  const { values, positionals } = parseCommand(args, { json: boolean })
  if (informed(values, HELP.read)) return
  if (positionals.length === 0) throw new UsageError('read needs a file, or - for standard input.')
  if (!(await printAnswers(positionals, values.json ?? false))) process.exitCode = 1
}

export async function main(args: string[], page: PageSource): Promise<void> {
  try {
    if (args[0] === 'mock') await mock(args.slice(1))
    else if (args[0] === 'read') await read(args.slice(1))
    else if (args[0] === 'demo') await chat(args.slice(1), page, '/demo')
    else await chat(args, page)
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof BackendError)) throw error
    tell(`upshot: ${error.message}`)
    process.exitCode = 2
  }
}

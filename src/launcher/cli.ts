import { version } from '../../package.json'
import { BackendError } from '../backends/backend'
import { findAgents } from './acp/find-agents'
import { parseCommand, parsePort } from './arguments'
import { BACKEND_FLAGS, chooseBackend, parseMockProtocol } from './choose-backend'
import { type Config, loadConfig } from './config/load-config'
import { withConfig } from './given-backend'
import { DEFAULT_MOCK_PORT, DEFAULT_PORT, HELP } from './help'
import { createHook } from './hooks/create-hook'
import { parsePublicUrl } from './public-url'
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

async function configFrom(path: string | undefined): Promise<Config> {
  const config = await loadConfig(path)
  for (const warning of config.warnings) tell(`upshot: warning: ${warning}`)
  return config
}

async function chat(args: string[], page: PageSource, path = ''): Promise<void> {
  const { values, positionals } = parseCommand(args, {
    ...LISTEN,
    url: string,
    'no-open': boolean,
    'data-dir': string,
    ...BACKEND_FLAGS,
  })
  if (informed(values, HELP.chat)) return
  const publicUrl = values.url === undefined ? undefined : parsePublicUrl(values.url)
  if (values.url && !publicUrl)
    throw new UsageError('--url takes the address of your proxy, such as https://example.com/upshot.')
  const config = await configFrom(values.config)
  const { hooks, backends: configured, credentials } = config
  const chosen = chooseBackend(positionals, values, config)
  const backends = chosen ? [chosen, ...configured.filter(({ name }) => name !== chosen.name)] : configured
  const scripted = chosen ? undefined : parseMockProtocol(values.protocol)
  await serveChat({
    hooks: hooks.map((hook) => createHook(hook, credentials)),
    backends: backends.map((backend) => withConfig(backend, config)),
    found: findAgents(process.env).map(({ command, ...about }) => ({
      ...about,
      given: withConfig({ command }, config),
    })),
    rules: config.rules,
    configPath: config.path,
    credentials: credentials.values,
    keepsDeletedInAudit: config.keepsDeletedInAudit,
    scripted,
    host: values.host,
    publicUrl,
    port: parsePort(values.port, DEFAULT_PORT),
    dataDir: values['data-dir'],
    path,
    openBrowser: !values['no-open'] && process.stdout.isTTY,
    page,
  })
}

async function serve(args: string[], page: PageSource): Promise<void> {
  const { values, positionals } = parseCommand(args, { ...LISTEN, config: string, 'data-dir': string })
  if (informed(values, HELP.serve)) return
  if (positionals.length > 0) throw new UsageError('serve takes only options. Its backends go in the configuration.')
  const { serveTeam } = await import('../team/serve-team')
  await serveTeam({
    configPath: values.config,
    host: values.host,
    port: parsePort(values.port, DEFAULT_PORT),
    dataDir: values['data-dir'],
    page,
  })
}

async function move(args: string[]): Promise<void> {
  const { values, positionals } = parseCommand(args, { config: string, person: string, 'data-dir': string })
  if (informed(values, HELP.move)) return
  const [folder, ...others] = positionals
  if (!folder || others.length > 0) throw new UsageError('move needs one data folder; see --help.')
  const { moveFolder } = await import('../team/move-folder')
  await moveFolder({ folder, person: values.person, configPath: values.config, dataDir: values['data-dir'] })
}

async function mock(args: string[]): Promise<void> {
  const { values, positionals } = parseCommand(args, { ...LISTEN, protocol: string })
  if (informed(values, HELP.mock)) return
  if (positionals.length > 0) throw new UsageError(`mock takes only options, not "${positionals.join(' ')}".`)
  await serveMock(values.host, parsePort(values.port, DEFAULT_MOCK_PORT), parseMockProtocol(values.protocol))
}

async function check(args: string[]): Promise<void> {
  const flags = { json: boolean, prompt: string, agent: string, timeout: { type: 'string', default: '120' } } as const
  const { values, positionals } = parseCommand(args, { ...flags, ...BACKEND_FLAGS })
  if (informed(values, HELP.check)) return
  const config = await configFrom(values.config)
  const given = chooseBackend(positionals, values, config)
  if (!given) throw new UsageError('check needs an address, the name of a configured backend, or --acp "COMMAND".')
  const seconds = Number(values.timeout)
  if (!(seconds > 0 && seconds <= 86_400))
    throw new UsageError(`--timeout takes a number of seconds, not "${values.timeout}".`)
  const { checkBackend } = await import('./check/check-command')
  const { credentials } = config
  const options = { ...values, seconds, credentials: credentials.values }
  process.exitCode = await checkBackend(withConfig(given, config), options)
}

async function run(args: string[]): Promise<void> {
  const flags = { prompt: string, json: boolean, conversation: string, agent: string, cwd: string, 'data-dir': string }
  const { values, positionals } = parseCommand(args, { ...flags, ...BACKEND_FLAGS })
  if (informed(values, HELP.run)) return
  const status = await (await import('./run/run-command')).runPrompt(positionals, values)
  // An export to a collector that does not answer would keep the process alive.
  process.stdout.write('', () => process.exit(status))
}

async function read(args: string[]): Promise<void> {
  const { values, positionals } = parseCommand(args, { json: boolean, encoding: string })
  if (informed(values, HELP.read)) return
  if (positionals.length === 0) throw new UsageError('read needs a file, or - for standard input.')
  if (!(await printAnswers(positionals, values.json ?? false, values.encoding))) process.exitCode = 1
}

export async function main(args: string[], page: PageSource): Promise<void> {
  try {
    if (args[0] === 'help') await main([...args.slice(1), '--help'], page)
    else if (args[0] === 'mock') await mock(args.slice(1))
    else if (args[0] === 'read') await read(args.slice(1))
    else if (args[0] === 'run') await run(args.slice(1))
    else if (args[0] === 'serve') await serve(args.slice(1), page)
    else if (args[0] === 'move') await move(args.slice(1))
    else if (args[0] === 'check') await check(args.slice(1))
    else if (args[0] === 'demo') await chat(args.slice(1), page, '/demo')
    else await chat(args, page)
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof BackendError)) throw error
    tell(`upshot: ${error.message}`)
    process.exitCode = 2
  }
}

import { parseAddress } from '../backends/address'
import { isProtocol, PROTOCOL_IDS, type Protocol } from '../backends/protocols'
import { isMockProtocol, MOCK_PROTOCOLS, type MockProtocol } from '../mock/create-mock'
import { parseEnvironment, parseHeaders } from './arguments'
import type { Config } from './config/load-config'
import type { GivenBackend } from './given-backend'
import { COMMANDS } from './help'
import { meantBy } from './meant-by'
import { UsageError } from './terminal'

const string = { type: 'string' } as const

export const BACKEND_FLAGS = {
  config: string,
  header: { type: 'string', multiple: true },
  model: string,
  protocol: string,
  acp: string,
  env: { type: 'string', multiple: true },
} as const

type Flags = { header?: string[]; model?: string; protocol?: string; acp?: string; env?: string[] }

export function parseProtocol(text: string | undefined): Protocol | undefined {
  if (text === undefined || isProtocol(text)) return text
  const hint = /^acp$/i.test(text) ? ' An ACP agent is started with --acp "COMMAND".' : ''
  throw new UsageError(`--protocol takes ${PROTOCOL_IDS.join(', ')}, not "${text}".${hint}`)
}

export function parseMockProtocol(text: string | undefined): MockProtocol | undefined {
  const protocol = parseProtocol(text)
  if (protocol === undefined || isMockProtocol(protocol)) return protocol
  throw new UsageError(
    `the scripted agent speaks only ${MOCK_PROTOCOLS.join(', ')}. For ${protocol}, give a server's address.`,
  )
}

/** The backend that the command line names: by its address, its command, or its name in the configuration. */
export function chooseBackend(
  words: readonly string[],
  flags: Flags,
  { backends: configured, credentials }: Pick<Config, 'backends' | 'credentials'>,
): GivenBackend | undefined {
  const [word] = words
  if (word && COMMANDS.includes(word))
    throw new UsageError(`the command comes first: upshot ${word}, and then the options.`)
  const protocol = parseProtocol(flags.protocol)
  const named = configured.find(({ name }) => name === words.join(' '))
  const env = parseEnvironment(flags.env ?? [], credentials)
  if (flags.env && flags.acp === undefined && !(named && 'command' in named))
    throw new UsageError('--env goes only with --acp, or with the name of an ACP backend.')
  if (flags.acp !== undefined) {
    if (!flags.acp.trim() || word !== undefined)
      throw new UsageError('--acp takes the whole command in quotes, as in --acp "kimi acp", and no address.')
    if (flags.header || flags.model || protocol)
      throw new UsageError('--header, --model and --protocol do not go with --acp.')
    return { command: flags.acp, env }
  }
  if (!named && (words.length > 1 || (word && word !== 'localhost' && !/[.:]/.test(word)))) {
    const names = configured.flatMap(({ name }) => name ?? [])
    const meant = meantBy(
      word ?? '',
      [...COMMANDS, ...names].filter((it) => it !== word),
    )
    const known = `The commands are ${COMMANDS.join(', ')}${names.length > 0 ? `, and the backends ${names.join(', ')}` : ''}`
    throw new UsageError(
      `"${words.join(' ')}" is neither a command nor one address. ${meant ? `Did you mean ${meant}?` : `${known}; see --help.`}`,
    )
  }
  const url = named || word === undefined ? undefined : parseAddress(word)
  const base: GivenBackend | '' | undefined =
    named ?? (url && (configured.find((it) => 'url' in it && it.url === url) ?? { url, headers: {} }))
  if (!base || !('url' in base)) {
    if ((flags.header || flags.model) && !(named && 'problem' in named))
      throw new UsageError('--header and --model need the URL that they are for.')
    return named && 'command' in named ? { ...named, env: { ...named.env, ...env } } : named
  }
  credentials.addAddress(base.url, [])
  const headers = { ...base.headers, ...parseHeaders(flags.header ?? [], credentials) }
  return { ...base, headers, protocol: protocol ?? base.protocol, model: flags.model ?? base.model }
}

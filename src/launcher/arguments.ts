import { type ParseArgsConfig, parseArgs } from 'node:util'
import { type Credentials, type Environment, expandVariables } from './credentials'
import { meantBy } from './meant-by'
import { UsageError } from './terminal'

const COMMON = { help: { type: 'boolean', short: 'h' }, version: { type: 'boolean', short: 'v' } } as const

type Options = NonNullable<ParseArgsConfig['options']>
type Parsed<Own extends Options> = ReturnType<
  typeof parseArgs<{ options: Own & typeof COMMON; allowPositionals: true }>
>

function problemWith({ code, message }: NodeJS.ErrnoException, names: string[]): string {
  const [, flag = ''] = /'(?:-\w, )?(-[^' ]+)/.exec(message) ?? []
  if (code !== 'ERR_PARSE_ARGS_UNKNOWN_OPTION')
    return `${flag} ${/does not take/.test(message) ? 'takes no value' : 'needs a value'}; see --help.`
  const meant = meantBy(flag.replace(/^-+/, ''), names)
  const advice = meant ? `Did you mean --${meant}?` : `The options are ${names.map((it) => `--${it}`).join(', ')}.`
  return `there is no option ${flag}. ${advice}`
}

function parse<const Own extends Options>(args: string[], own: Own): Parsed<Own> {
  try {
    return parseArgs({ args, options: { ...own, ...COMMON }, allowPositionals: true })
  } catch (error) {
    throw new UsageError(problemWith(error as NodeJS.ErrnoException, Object.keys({ ...own, ...COMMON })))
  }
}

/** An empty value is most often a shell variable that is not set, and an empty host would mean every address. */
export function parseCommand<const Own extends Options>(args: string[], own: Own): Parsed<Own> {
  const parsed = parse(args, own)
  const [empty] = Object.entries(parsed.values).find(([, value]) => value === '') ?? []
  if (empty) throw new UsageError(`--${empty} needs a value; see --help.`)
  return parsed
}

export function parsePort(text: string | undefined, fallback: number): number {
  if (text === undefined) return fallback
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text)
  throw new UsageError(`--port takes a number from 0 to 65535, not "${text}".`)
}

export function parseHeaders(lines: readonly string[], credentials: Credentials): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      const { text, variables, unset } = expandVariables(line, credentials.env)
      if (unset) throw new UsageError(`--header reads the environment variable ${unset}, which is not set.`)
      const [, name, value] = /^([\w!#$%&'*+.^`|~-]+)\s*:([\t -~]*)$/.exec(text.trim()) ?? []
      // The line is not repeated, since it is likely to hold a credential.
      if (!name || value === undefined) throw new UsageError('--header takes "NAME: VALUE", in ASCII and on one line.')
      credentials.addHeader(name, value, variables)
      return [name.toLowerCase(), value.trim()]
    }),
  )
}

export function parseEnvironment(names: readonly string[], credentials: Credentials): Environment {
  for (const name of names) {
    if (!/^[a-z_]\w*$/i.test(name))
      throw new UsageError('--env takes only the name of a variable. Set its value in the environment.')
    if (!credentials.env[name]) throw new UsageError(`--env asks for the variable ${name}, which is not set.`)
    credentials.addIfNamedAsSecret(name)
  }
  return Object.fromEntries(names.map((name) => [name, credentials.env[name]]))
}

import type { TeamLimits } from '../engine/api/team-contract'
import { type Config, loadConfig } from '../launcher/config/load-config'
import { isTable, type Reading, type Table } from '../launcher/config/reading'
import { TableReader } from '../launcher/config/table-reader'
import { isLoopback } from '../launcher/guard'
import { parsePublicUrl } from '../launcher/public-url'
import { UsageError } from '../launcher/terminal'
import { emailIn } from './people'

const KEYS = [
  'url',
  'database',
  'allow',
  'admins',
  'oidc',
  'proxy',
  'limits',
  'session_hours',
  'failover_seconds',
  'drain_seconds',
]
const LEAST_SECRET_LENGTH = 8

export type Oidc = { issuer: URL; clientId: string; clientSecret?: string }
export type Proxy = { header: string; secret: string }

export type TeamSettings = {
  url?: URL
  database?: string
  /** These two change when the file does, with no restart. */
  allow: readonly string[]
  admins: readonly string[]
  oidc?: Oidc
  proxy?: Proxy
  limits: TeamLimits
  sessionMs: number
  failoverMs: number
  drainMs: number
}

export type TeamConfig = Omit<Config, 'team'> & { team: TeamSettings }

/** Reads one table, and takes `${NAME}` from the environment. */
function readerOf(
  reading: Reading,
  name: string,
  table: unknown,
  keys: readonly string[],
): {
  fail: TableReader['fail']
  text: (key: string, isSecret?: boolean) => string | undefined
  number: (key: string, fallback: number) => number
} {
  if (!isTable(table)) return reading.fail({ key: name }, `"${name}" must be a table.`)
  const reader = new TableReader(reading, table, {})
  reader.allowOnly(keys)
  return {
    fail: reader.fail,
    text(key, isSecret = false) {
      const written = reader.text(key)
      if (written === undefined) return undefined
      const { text, variables } = reader.expand(key, written)
      if (reader.unset) reader.fail(key, reader.unset.problem)
      if (isSecret) reading.credentials.addValue(text)
      for (const variable of isSecret ? variables : []) reading.credentials.addVariable(variable, true)
      return text.trim()
    },
    number(key, fallback) {
      const { [key]: value = fallback } = table
      return typeof value === 'number' && value > 0 ? value : reader.fail(key, `"${key}" must be a number above 0.`)
    },
  }
}

function readOidc(reading: Reading, table: unknown): Oidc {
  const { fail, text } = readerOf(reading, 'oidc', table, ['issuer', 'client_id', 'client_secret'])
  const [address = '', clientId] = [text('issuer'), text('client_id')]
  const issuer = URL.canParse(address) ? new URL(address) : undefined
  if (!issuer || !(issuer.protocol === 'https:' || (issuer.protocol === 'http:' && isLoopback(issuer.hostname))))
    return fail('oidc', '"issuer" must be the address of your OpenID provider, starting with https://.')
  return {
    issuer,
    clientId: clientId || fail('oidc', '"client_id" is missing.'),
    clientSecret: text('client_secret', true),
  }
}

function readProxy(reading: Reading, table: unknown): Proxy {
  const { fail, text } = readerOf(reading, 'proxy', table, ['header', 'secret'])
  const [header = '', secret = ''] = [text('header'), text('secret', true)]
  if (!/^[\w-]+$/.test(header))
    fail('proxy', '"header" must name the header with the email address, such as "X-Forwarded-Email".')
  if (secret.length < LEAST_SECRET_LENGTH)
    fail(
      'proxy',
      `"secret" must have ${LEAST_SECRET_LENGTH} characters or more. Without it, anyone could send that header.`,
    )
  return { header: header.toLowerCase(), secret }
}

function readPeople(reading: Reading, table: Table, key: 'allow' | 'admins'): string[] {
  const { [key]: list = [] } = table
  const patterns = Array.isArray(list)
    ? list.map((it) =>
        it === '*' && key === 'allow' ? '*' : emailIn(String(it).replace('@*', '@x')) && String(it).toLowerCase(),
      )
    : [undefined]
  if (patterns.every((it): it is string => Boolean(it))) return patterns
  return reading.fail(
    { key },
    `"${key}" must be a list of email addresses, such as ["ops@example.com", "*@example.com"].`,
  )
}

function readTeam({ table, reading }: Config['team']): TeamSettings {
  if (table === undefined)
    throw new UsageError(`${reading.path} has no [team] table, which must say who may sign in. See docs/team.md.`)
  const { fail, text, number } = readerOf(reading, 'team', table, KEYS)
  const { oidc, proxy, limits: givenLimits = {} } = table as Table
  if (Boolean(oidc) === Boolean(proxy)) fail('team', '[team] needs one way to sign in: either "oidc" or "proxy".')
  const allow = readPeople(reading, table as Table, 'allow')
  if (allow.length === 0) fail('team', '[team] needs "allow", which lists who may sign in, such as ["*@example.com"].')
  const [address, database] = [text('url'), text('database', true)]
  const url =
    address === undefined
      ? undefined
      : (parsePublicUrl(address) ??
        fail('url', '"url" must be the address that people open, such as "https://upshot.example.com".'))
  if (database !== undefined && !/^postgres(ql)?:\/\//.test(database))
    fail('database', '"database" must start with postgres://.')
  const limits = readerOf(reading, 'limits', givenLimits, ['runs', 'requests_per_minute', 'storage_mb'])
  return {
    url,
    database,
    allow,
    admins: readPeople(reading, table as Table, 'admins'),
    oidc: oidc ? readOidc(reading, oidc) : undefined,
    proxy: proxy ? readProxy(reading, proxy) : undefined,
    limits: {
      runs: limits.number('runs', 5),
      requestsPerMinute: limits.number('requests_per_minute', 600),
      storageMB: limits.number('storage_mb', 1024),
    },
    sessionMs: number('session_hours', 12) * 3_600_000,
    failoverMs: number('failover_seconds', 10) * 1000,
    drainMs: number('drain_seconds', 25) * 1000,
  }
}

export async function loadTeamConfig(path: string | undefined): Promise<TeamConfig> {
  const config = await loadConfig(path)
  const team = readTeam(config.team)
  for (const [index, backend] of config.backends.entries()) {
    if ('command' in backend && backend.isolatedFolder === undefined)
      config.team.reading.fail(
        { list: 'backends', index, key: 'acp' },
        "an ACP agent would run as the server's own user, and could read everyone's data. Run it in a container for each person, and then declare isolated = true. See docs/team.md.",
      )
  }
  return { ...config, team }
}

import { createReadStream } from 'node:fs'
import { join } from 'node:path'
import type { McpServer } from '@agentclientprotocol/sdk'
import envPaths from 'env-paths'
import { parse, TomlError } from 'smol-toml'
import type { RuleLists } from '../../engine/api/contract'
import { decodeText, UnknownEncoding } from '../../engine/files/decode-text'
import { Credentials, type Environment } from '../credentials'
import type { GivenBackend } from '../given-backend'
import { meantBy } from '../meant-by'
import { UsageError } from '../terminal'
import { readBackend } from './backend-table'
import { type HookConfig, namedApart, readHook } from './hook-table'
import { readMcpServers } from './mcp-table'
import { readPermissions } from './permissions-table'
import { isTable, Reading, readMaxBlocks, type Table } from './reading'

const KEYS = ['hooks', 'backends', 'mcp_servers', 'permissions', 'team', 'max_blocks', 'keep_deleted_in_audit']

export type Config = {
  path: string
  rules: RuleLists
  /** `[team]` as it was written. Only `upshot serve` reads it, since it may need variables that nothing else has. */
  team: { table: unknown; reading: Reading }
  hooks: HookConfig[]
  backends: GivenBackend[]
  mcpServers: McpServer[]
  keepsDeletedInAudit: boolean
  credentials: Credentials
  warnings: string[]
}

function parseToml(path: string, text: string): Table {
  try {
    return parse(text)
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the parser's message quotes the file, which may hold a secret.
    const [problem = ''] = error.message.replace(/^Invalid TOML document: /, '').split('\n')
    const line = text.split('\n')[error.line - 1] ?? ''
    const hint = line.includes('\u00a0')
      ? ' The line holds a no-break space.'
      : /[“”‘’]/.test(line)
        ? ' Use straight quotes.'
        : /"[^"]*\\/.test(line)
          ? " Put text with backslashes in 'single quotes'."
          : ''
    throw new UsageError(`${path}:${error.line}: this is not valid TOML (${problem}).${hint}`)
  }
}

export function parseConfig(path: string, raw: string, env: Environment): Config {
  const text = raw.replace(/^\ufeff/, '').replace(/\r{0,2}\n|\r/g, '\n')
  const top = parseToml(path, text)
  const reading: Reading = new Reading(path, text, new Credentials(env))
  for (const key of Object.keys(top).filter((it) => !KEYS.includes(it))) {
    if (['event', 'command', 'url'].includes(key))
      reading.fail(
        { key },
        `"${key}" belongs under a line that reads [[hooks]]${key === 'url' ? ' or [[backends]]' : ''}.`,
      )
    if (['allow', 'ask', 'deny'].includes(key))
      reading.fail({ key }, `"${key}" belongs under a line that reads [permissions].`)
    const meant = meantBy(key, KEYS)
    // Kimi has a table called "tools".
    if (meant && key !== 'tools') reading.fail({ key }, `there is no setting "${key}". Did you mean "${meant}"?`)
    reading.warn({ key }, `"${key}" is not a setting of Upshot, and is ignored.`)
  }
  function tablesOf(key: 'hooks' | 'backends' | 'mcp_servers'): Table[] {
    const tables = top[key] ?? []
    if (Array.isArray(tables) && tables.every(isTable)) return tables
    return reading.fail({ key }, `each ${key.slice(0, -1)} is a table that starts with [[${key}]], in double brackets.`)
  }

  const maxBlocks = readMaxBlocks(reading, top, undefined, 1)
  const { keep_deleted_in_audit: keepsDeletedInAudit = false } = top
  if (typeof keepsDeletedInAudit !== 'boolean')
    reading.fail({ key: 'keep_deleted_in_audit' }, '"keep_deleted_in_audit" must be true or false, without quotes.')
  const hooks = namedApart(
    tablesOf('hooks').flatMap((table, index) => readHook(reading, table, index, maxBlocks) ?? []),
  )
  const backends: GivenBackend[] = []
  for (const [index, table] of tablesOf('backends').entries())
    backends.push(
      readBackend(
        reading,
        table,
        index,
        backends.map(({ name = '' }) => name),
      ),
    )
  const rules = readPermissions(reading, top.permissions)
  return {
    path,
    rules,
    team: { table: top.team, reading },
    hooks,
    backends,
    mcpServers: readMcpServers(reading, tablesOf('mcp_servers')),
    keepsDeletedInAudit,
    credentials: reading.credentials,
    warnings: reading.warnings,
  }
}

export const usualConfigPath = (): string => join(envPaths('upshot', { suffix: '' }).config, 'config.toml')

/** The usual file need not exist. One that is named must. */
export async function loadConfig(
  named: string | undefined,
  env = process.env,
  usual = usualConfigPath(),
): Promise<Config> {
  const path = named ?? usual
  let text = ''
  try {
    for await (const piece of decodeText(createReadStream(path))) text += piece
  } catch (error) {
    if (error instanceof UnknownEncoding) throw new UsageError(`${path}: ${error.message}.`)
    const { code, message } = error as NodeJS.ErrnoException
    const missing = code === 'ENOENT' || code === 'ENOTDIR'
    if (named !== undefined || !missing)
      throw new UsageError(`${path}: ${missing ? 'there is no such file' : `it cannot be read (${message})`}.`)
  }
  return parseConfig(path, text, env)
}

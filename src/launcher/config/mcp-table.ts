import { dirname, resolve } from 'node:path'
import type { McpServer } from '@agentclientprotocol/sdk'
import type { Reading, Table } from './reading'
import { TableReader } from './table-reader'

const FOR_COMMAND = ['args', 'env']
const KEYS = ['name', 'command', ...FOR_COMMAND, 'url', 'headers']

const pairsOf = (values: Record<string, string | undefined>): { name: string; value: string }[] =>
  Object.entries(values).map(([name, value = '']) => ({ name, value }))

function readServer(reading: Reading, reader: TableReader, table: Table, name: string): McpServer {
  const { fail, text } = reader
  const [command, address] = [text('command')?.trim(), text('url')?.trim()]
  if (Boolean(command) === Boolean(address)) fail(address && 'url', 'give either "command" or "url".')
  const stray = (command ? ['headers'] : FOR_COMMAND).find((key) => key in table)
  if (stray) fail(stray, `"${stray}" goes only with "${command ? 'url' : 'command'}".`)
  if (command) {
    const { args = [] } = table
    if (!Array.isArray(args) || !args.every((word) => typeof word === 'string'))
      return fail('args', '"args" must be a list of texts, such as ["--stdio"].')
    if (/^[\w-]+\s/.test(command)) fail('command', '"command" is the program alone. Put the words after it in "args".')
    const program = command.startsWith('.') ? resolve(dirname(reading.path), command) : command
    return { name, command: program, args, env: pairsOf(reader.environment()) }
  }
  const { text: url, variables } = reader.expand('url', address ?? '')
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) reading.credentials.addAddress(url, variables)
  else if (!reader.unset) fail('url', '"url" must start with http:// or https://.')
  return { type: 'http', name, url, headers: pairsOf(reader.headers()) }
}

/** A server whose address or headers need a variable that is not set is left out, with a warning. */
export function readMcpServers(reading: Reading, tables: readonly Table[]): McpServer[] {
  const names = new Set<string>()
  return tables.flatMap((table, index) => {
    const place = { list: 'mcp_servers', index } as const
    const reader = new TableReader(reading, table, place)
    reader.allowOnly(KEYS)
    const name = reader.text('name')?.trim() || reader.fail(undefined, '"name" is missing.')
    if (names.has(name)) reader.fail('name', `another MCP server is already called "${name}".`)
    names.add(name)
    const server = readServer(reading, reader, table, name)
    if (reader.unset)
      reading.warn({ ...place, key: reader.unset.key }, `${reader.unset.problem} "${name}" is left out.`)
    return reader.unset ? [] : server
  })
}

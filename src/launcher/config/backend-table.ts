import { dirname, resolve } from 'node:path'
import { parseAddress } from '../../backends/address'
import { isProtocol, PROTOCOL_IDS } from '../../backends/protocols'
import type { GivenBackend } from '../given-backend'
import { COMMANDS } from '../help'
import type { Reading, Table } from './reading'
import { TableReader } from './table-reader'

const FOR_URL = ['protocol', 'model', 'key', 'headers']
const FOR_ACP = ['cwd', 'env']
const KEYS = ['name', 'url', ...FOR_URL, 'acp', ...FOR_ACP]

/** A variable that is not set spoils only its own backend, since the others may be the ones wanted today. */
export function readBackend(reading: Reading, table: Table, index: number, taken: readonly string[]): GivenBackend {
  const reader = new TableReader(reading, table, { list: 'backends', index })
  const { fail, text } = reader
  reader.allowOnly(KEYS)
  const name = text('name')?.trim() || fail(undefined, '"name" is missing. It is what the sidebar shows.')
  if (taken.includes(name)) fail('name', `another backend is already called "${name}".`)
  if (COMMANDS.includes(name)) fail('name', `"${name}" is one of Upshot's own words. Choose another name.`)
  const [address, command] = [text('url')?.trim(), text('acp')?.trim()]
  if (Boolean(address) === Boolean(command)) fail(address && 'url', 'give either "url" or "acp".')
  const stray = (command ? FOR_URL : FOR_ACP).find((key) => key in table)
  if (stray) fail(stray, `"${stray}" goes only with "${command ? 'url' : 'acp'}".`)
  if (command) {
    const cwd = text('cwd')
    const folder = !cwd || cwd.startsWith('~') ? cwd : resolve(dirname(reading.path), cwd)
    return { name, command, cwd: folder, env: reader.environment() }
  }

  const protocol = text('protocol')
  if (protocol !== undefined && !isProtocol(protocol))
    return fail('protocol', `"protocol" is one of ${PROTOCOL_IDS.join(', ')}, not "${protocol}".`)
  const key = text('key') && reader.headerValue('key', 'authorization', table.key).replace(/^Bearer\s+/i, '')
  const headers = { ...(key && { authorization: `Bearer ${key}` }), ...reader.headers() }
  const typed = reader.expand('url', address ?? '')
  if (reader.unset) {
    reading.warn(
      { list: 'backends', index, key: reader.unset.key },
      `${reader.unset.problem} "${name}" cannot be used.`,
    )
    return { name, problem: `"${name}" cannot be used: ${reader.unset.problem} Set it, and start Upshot again.` }
  }
  const model = text('model')
  try {
    const url = parseAddress(typed.text)
    reading.credentials.addAddress(url, typed.variables)
    return { name, url, protocol, headers, model }
  } catch (error) {
    return fail('url', (error as Error).message)
  }
}

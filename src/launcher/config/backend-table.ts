import { dirname, resolve } from 'node:path'
import { parseAddress } from '../../backends/address'
import type { Extras } from '../../backends/backend'
import { PLACEHOLDERS, placesPrompt, unknownPlaceholderIn } from '../../backends/extras'
import { isProtocol, PROTOCOL_IDS } from '../../backends/protocols'
import type { GivenBackend } from '../given-backend'
import { COMMANDS } from '../help'
import { isTable, type Reading, type Table } from './reading'
import { TableReader } from './table-reader'

const FOR_OWN_ENDPOINT = ['method', 'text', 'end']
const FOR_URL = ['protocol', 'model', 'key', 'headers', 'person_header', 'system', 'body', ...FOR_OWN_ENDPOINT]
const FOR_ACP = ['cwd', 'env', 'isolated']
const KEYS = ['name', 'url', ...FOR_URL, 'acp', ...FOR_ACP]

function readExtras(reader: TableReader, reading: Reading, { body }: Table): Extras {
  const { fail, text } = reader
  function expanded(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(expanded)
    if (isTable(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expanded(item)]))
    if (typeof value !== 'string') return value
    const unknown = unknownPlaceholderIn(value)
    if (unknown)
      fail('body', `there is no placeholder ${unknown}. They are ${PLACEHOLDERS.map((it) => `{{${it}}}`).join(', ')}.`)
    const { text: filled, variables } = reader.expand('body', value)
    for (const variable of variables) reading.credentials.addIfNamedAsSecret(variable)
    return filled
  }
  if (body !== undefined && !isTable(body)) fail('body', '"body" must be a table, such as { temperature = 0.2 }.')
  const method = text('method')?.toUpperCase()
  if (method !== undefined && !/^(GET|POST|PUT)$/.test(method)) fail('method', '"method" is GET, POST or PUT.')
  return {
    system: text('system'),
    body: expanded(body) as Extras['body'],
    method,
    textPath: text('text'),
    endMarker: text('end'),
  }
}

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
    const { isolated } = table
    if (isolated !== undefined && typeof isolated !== 'boolean')
      fail('isolated', '"isolated" must be true or false, without quotes.')
    // An isolated agent's folder is inside its container, so it is not resolved here.
    const own = isolated ? { isolatedFolder: cwd ?? '/' } : { cwd: folder }
    return { name, command, ...own, env: reader.environment() }
  }

  const extras = readExtras(reader, reading, table)
  const ownKey = FOR_OWN_ENDPOINT.find((key) => key in table)
  const protocol = text('protocol') ?? (ownKey || placesPrompt(extras.body) ? 'sse' : undefined)
  if (protocol !== undefined && !isProtocol(protocol))
    return fail('protocol', `"protocol" is one of ${PROTOCOL_IDS.join(', ')}, not "${protocol}".`)
  if (ownKey && protocol !== 'sse') fail(ownKey, `"${ownKey}" goes only with protocol = "sse".`)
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
  const [model, personHeader] = [text('model'), text('person_header')?.toLowerCase()]
  if (personHeader !== undefined && !/^[\w-]+$/.test(personHeader))
    fail('person_header', '"person_header" must be the name of a header, such as "X-User".')
  try {
    const url = parseAddress(typed.text)
    reading.credentials.addAddress(url, typed.variables)
    return { name, url, protocol, headers, model, personHeader, ...extras }
  } catch (error) {
    return fail('url', (error as Error).message)
  }
}

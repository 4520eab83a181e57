import { dirname, resolve } from 'node:path'
import { HOOK_EVENTS as EVENTS, type HookEvent } from '../../transcript/events'
import { commandName } from '../command-name'
import type { Endpoint } from '../hooks/post-payload'
import type { Command } from '../hooks/run-command'
import { meantBy } from '../meant-by'
import { type Reading, readMaxBlocks, type Table } from './reading'
import { TableReader } from './table-reader'

const TOOL_EVENTS: readonly HookEvent[] = ['PreToolUse', 'PermissionRequest', 'PostToolUse']
const NOTIFICATIONS = ['permission_prompt', 'elicitation_dialog']
const KEYS = ['event', 'type', 'command', 'url', 'headers', 'env', 'matcher', 'timeout', 'name', 'max_blocks']

export type HookConfig = {
  event: HookEvent
  name: string
  matcher?: RegExp
  maxBlocks: number
  target: Command | Endpoint
}

function readEndpoint({ credentials }: Reading, reader: TableReader, address: string, timeout: number): Endpoint {
  const { text: url, variables } = reader.expand('url', address)
  const headers = reader.headers()
  if (reader.unset) reader.fail(reader.unset.key, reader.unset.problem)
  const parsed = URL.canParse(url) ? new URL(url) : undefined
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username)
    reader.fail('url', '"url" must start with http:// or https://, and hold no user name.')
  credentials.addAddress(url, [])
  // A webhook's address is often its only credential.
  for (const name of variables) credentials.addVariable(name)
  return { url, headers, timeout, secrets: variables.map((name) => credentials.env[name] ?? '') }
}

function readMatcher(
  reading: Reading,
  index: number,
  event: HookEvent,
  source: string | undefined,
): RegExp | undefined {
  if (!source || source === '*') return undefined
  // As in Claude Code, a list of plain tool names must match whole, so that "Edit" leaves out "NotebookEdit".
  if (TOOL_EVENTS.includes(event) && /^[\w|, -]+$/.test(source))
    return new RegExp(`^(${source.split(/[|, ]+/).join('|')})$`)
  const place = { index, key: 'matcher' }
  let matcher: RegExp
  try {
    // Python, and so Kimi, sets flags inside the pattern.
    matcher = new RegExp(source.replace(/^\(\?i\)/, ''), source.startsWith('(?i)') ? 'i' : '')
  } catch (error) {
    return reading.fail(
      place,
      `"matcher" is not a regular expression (${(error as Error).message}). To match everything, leave it out.`,
    )
  }
  if ((event === 'Stop' || event === 'UserPromptSubmit') && !matcher.test(''))
    reading.warn(place, `a ${event} hook is matched against the empty string, so this one never runs.`)
  if (event === 'Notification' && !NOTIFICATIONS.some((type) => matcher.test(type)))
    reading.warn(place, `this matches neither ${NOTIFICATIONS.join(' nor ')}, so the hook never runs.`)
  return matcher
}

/** Nothing for an event that Upshot does not have. */
export function readHook(reading: Reading, table: Table, index: number, maxBlocks: number): HookConfig | undefined {
  const reader = new TableReader(reading, table, { index })
  const { fail, text } = reader

  const named = text('event')
  const event = EVENTS.find((it) => it === named)
  if (named && !event) {
    const meant = /^stop.?fail/i.test(named) ? 'StopFailure' : meantBy(named, EVENTS)
    if (meant) fail('event', `there is no event "${named}". Did you mean "${meant}"?`)
    reading.warn(
      { index, key: 'event' },
      `Upshot has no event "${named}", so this hook never runs. It has ${EVENTS.join(', ')}.`,
    )
    return undefined
  }
  reader.allowOnly(KEYS)
  if (!event) return fail(undefined, `"event" is missing. It is one of ${EVENTS.join(', ')}.`)

  const { timeout = 30, headers } = table
  if (typeof timeout !== 'number' || !(timeout >= 1 && timeout <= 600))
    return fail('timeout', '"timeout" must be a number of seconds from 1 to 600.')
  const [command, url] = [text('command')?.trim(), text('url')?.trim()]
  if (Boolean(command) === Boolean(url)) fail(url && 'url', 'give either "command" or "url".')
  const [type, fitting] = [text('type'), command ? 'command' : 'http']
  if (type !== undefined && type !== fitting)
    fail(
      'type',
      `"type" must be "${fitting}" here. Upshot runs commands and calls addresses, and has no model for other hooks.`,
    )
  if (/^\w:[\t\n\r\f\b]/.test(command ?? ''))
    fail('command', "a backslash in double quotes is an escape. Put the path in 'single quotes'.")
  if (command && headers) fail('headers', '"headers" goes only with "url".')
  if (url && 'env' in table) fail('env', '"env" goes only with "command".')
  const target = command
    ? { command, timeout, folder: dirname(resolve(reading.path)), env: reader.environment() }
    : readEndpoint(reading, reader, url ?? '', timeout)
  return {
    event,
    name: text('name') || ('url' in target ? new URL(target.url).host : commandName(target.command, 'hook')),
    matcher: readMatcher(reading, index, event, text('matcher')),
    maxBlocks: readMaxBlocks(reading, table, index, maxBlocks),
    target,
  }
}

/** A hook's blocks are counted by its name, so the second `npm` of an event becomes `npm 2`. */
export function namedApart(hooks: readonly HookConfig[]): HookConfig[] {
  const taken = new Set<string>()
  return hooks.map((hook) => {
    let name = hook.name
    for (let number = 2; taken.has(`${hook.event} ${name}`); number++) name = `${hook.name} ${number}`
    taken.add(`${hook.event} ${name}`)
    return { ...hook, name }
  })
}

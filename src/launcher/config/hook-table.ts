import { dirname, resolve } from 'node:path'
import type { HookEvent } from '../../transcript/events'
import type { Endpoint } from '../hooks/post-payload'
import type { Command } from '../hooks/run-command'
import { isTable, meantBy, type Reading, readMaxBlocks, type Table } from './reading'

const EVENTS: readonly HookEvent[] = ['Stop', 'StopFailure', 'SubagentStop', 'Notification']
const NOTIFICATIONS = ['permission_prompt', 'elicitation_dialog']
const KEYS = ['event', 'command', 'url', 'headers', 'matcher', 'timeout', 'name', 'max_blocks']
/** Words that start a command without saying what it is for. */
const RUNNERS = /^(\w+=.*|-.*|env|node|python[\d.]*|(ba|z)?sh|pwsh|powershell|ruby|perl|npx|uvx?|run)$/

export type HookConfig = {
  event: HookEvent
  name: string
  matcher?: RegExp
  maxBlocks: number
  target: Command | Endpoint
}

/** A command can hold a secret, so only its script's name is shown. */
function nameOf(command: string): string {
  const words = command.replace(/^cd .*?(&&|;)/, '').match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
  const script = words
    .find((word) => !RUNNERS.test(word))
    ?.replace(/["']/g, '')
    .split(/[/\\]/)
    .at(-1)
  return script && /^[\p{L}\p{N}._-]{1,40}$/u.test(script)
    ? script
    : (words.find((word) => /^[a-z]+\d*$/.test(word)) ?? 'hook')
}

function readEndpoint(reading: Reading, index: number, address: string, headers: unknown, timeout: number): Endpoint {
  const secrets: string[] = []
  const expand = (key: string, text: string): string =>
    text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
      const value = reading.env[name] || reading.fail({ index, key }, `the environment variable ${name} is not set.`)
      secrets.push(value)
      return value
    })
  const url = expand('url', address)
  const parsed = URL.canParse(url) ? new URL(url) : undefined
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username) {
    reading.fail({ index, key: 'url' }, '"url" must start with http:// or https://, and hold no user name.')
  }
  if (!isTable(headers))
    reading.fail({ index, key: 'headers' }, '"headers" must be a table, such as { Authorization = "Bearer ${TOKEN}" }.')
  const pairs = Object.entries(headers).map(([name, value]) => {
    if (typeof value === 'string' && /\$[A-Z_]{2}/.test(value))
      reading.warn({ index, key: 'headers' }, 'a variable is read only with braces, as in ${TOKEN}.')
    const text = typeof value === 'string' ? expand('headers', value).trim() : '\n'
    if (!/^[\w-]+$/.test(name) || /[^\t -~]/.test(text))
      reading.fail({ index, key: 'headers' }, `the header "${name}" must be ASCII text on one line.`)
    return [name.toLowerCase(), text] as const
  })
  return { url, headers: Object.fromEntries(pairs), timeout, secrets }
}

function readMatcher(
  reading: Reading,
  index: number,
  event: HookEvent,
  source: string | undefined,
): RegExp | undefined {
  if (!source) return undefined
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
  if (event === 'Stop' && !matcher.test(''))
    reading.warn(place, 'a Stop hook is matched against the empty string, so this one never runs.')
  if (event === 'Notification' && !NOTIFICATIONS.some((type) => matcher.test(type)))
    reading.warn(place, `this matches neither ${NOTIFICATIONS.join(' nor ')}, so the hook never runs.`)
  return matcher
}

/** Nothing for an event that Upshot does not have. */
export function readHook(reading: Reading, table: Table, index: number, maxBlocks: number): HookConfig | undefined {
  const fail = (key: string | undefined, problem: string): never => reading.fail({ index, key }, problem)
  const text = (key: string): string | undefined =>
    table[key] === undefined || typeof table[key] === 'string'
      ? table[key]
      : fail(key, `"${key}" must be text in quotes.`)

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
  for (const key of Object.keys(table).filter((it) => !KEYS.includes(it))) {
    const meant = meantBy(key, KEYS)
    fail(key, `there is no key "${key}". ${meant ? `Did you mean "${meant}"?` : `The keys are ${KEYS.join(', ')}.`}`)
  }
  if (!event) return fail(undefined, `"event" is missing. It is one of ${EVENTS.join(', ')}.`)

  const { timeout = 30, headers } = table
  if (typeof timeout !== 'number' || !(timeout >= 1 && timeout <= 600))
    return fail('timeout', '"timeout" must be a number of seconds from 1 to 600.')
  const [command, url] = [text('command')?.trim(), text('url')?.trim()]
  if (Boolean(command) === Boolean(url)) fail(url && 'url', 'give either "command" or "url".')
  if (/^\w:[\t\n\r\f\b]/.test(command ?? ''))
    fail('command', "a backslash in double quotes is an escape. Put the path in 'single quotes'.")
  if (command && headers) fail('headers', '"headers" goes only with "url".')
  const target = command
    ? { command, timeout, folder: dirname(resolve(reading.path)) }
    : readEndpoint(reading, index, url ?? '', headers ?? {}, timeout)
  return {
    event,
    name: text('name') || ('url' in target ? new URL(target.url).host : nameOf(target.command)),
    matcher: readMatcher(reading, index, event, text('matcher')),
    maxBlocks: readMaxBlocks(reading, table, index, maxBlocks),
    target,
  }
}

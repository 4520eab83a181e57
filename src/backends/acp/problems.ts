import { causeIn, keptOf } from '../error-text'
import { messageIn } from '../fields'
import type { AuthMethod, Failure, Greeting } from './wire'

const AUTH_REQUIRED = -32000
const STANDARD = /^(Internal error|Invalid (params|request)|Server error)$/i

function quoted(word: string): string {
  return /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}

function howToLogIn({ type, name, description, args, env }: AuthMethod): string {
  if (type !== 'terminal') return description ? `${name}: ${description}` : name
  const variables = Object.entries(env ?? {}).map(([key, value]) => `${quoted(key)}=${quoted(value)}`)
  const after = args?.length ? ` followed by ${args.map(quoted).join(' ')}` : ''
  const environment = variables.length > 0 ? `, with ${variables.join(' ')}` : ''
  return `${name}: in a terminal, run the agent's command${after}${environment}`
}

export function describeFailure(
  { code, message, data }: Failure,
  greeting?: Greeting,
): { code: string; message: string; raw?: string } {
  const detail = typeof data === 'string' ? data : (JSON.stringify(data ?? undefined) ?? '')
  const whole = detail && detail !== '{}' ? `${message}\n${detail}` : message
  // JSON-RPC's own messages name no cause, so that is in the data.
  const cause = typeof data === 'string' ? data : messageIn(data)
  const said = causeIn(cause && STANDARD.test(message) ? cause : message)
  const raw = said === whole ? undefined : keptOf(whole)
  // The code is also JSON-RPC's first for any server error, so the agent's own words are kept.
  if (code !== AUTH_REQUIRED) return { code: 'agent_error', message: `The agent reported an error: ${said}`, raw }
  const ways = (greeting?.authMethods ?? []).map((method) => `\n${howToLogIn(method)}`).join('')
  return {
    code: 'auth_required',
    message: `The agent needs you to log in ("${said}"). Do that, then try again.${ways}`,
    raw,
  }
}

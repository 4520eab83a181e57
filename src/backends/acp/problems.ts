import type { AuthMethod, Failure, Greeting } from './wire'

const AUTH_REQUIRED = -32000
const DETAIL_LENGTH = 500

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
): { code: string; message: string } {
  const detail = (typeof data === 'string' ? data : (JSON.stringify(data ?? undefined) ?? '')).slice(0, DETAIL_LENGTH)
  const said = detail && detail !== '{}' ? `${message} (${detail})` : message
  // The code is also JSON-RPC's first for any server error, so the agent's own words are kept.
  if (code !== AUTH_REQUIRED) return { code: 'agent_error', message: `The agent reported an error: ${said}` }
  const ways = (greeting?.authMethods ?? []).map((method) => `\n${howToLogIn(method)}`).join('')
  return {
    code: 'auth_required',
    message: `The agent needs you to log in ("${said}"). Do that with its own program, then try again.${ways}`,
  }
}

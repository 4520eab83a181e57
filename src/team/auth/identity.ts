import { randomBytes } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { parse } from 'hono/utils/cookie'
import { ApiError } from '../../engine/api/api-error'
import { emailIn, isListed, sha256 } from '../people'
import type { Records } from '../storage/team-storage'
import type { Proxy, TeamSettings } from '../team-config'

export const TOKEN_PREFIX = 'upshot_'

/** Who is asking, and how they proved it. `key` is that of the login's or the token's record. */
export type Identity = { email: string; via: 'login' | 'token' | 'proxy'; key?: string }

export const newSecret = (): string => randomBytes(32).toString('base64url')

/** The prefix makes a browser refuse this cookie from another host of the same domain. It needs HTTPS and the root path. */
export function cookieName({ url }: TeamSettings, name: 'session' | 'sign-in'): string {
  const prefix = url?.protocol !== 'https:' ? '' : url.pathname === '/' ? '__Host-' : '__Secure-'
  return `${prefix}upshot-${name}`
}

export function notAllowed(email: string): ApiError {
  return new ApiError(403, 'not_allowed', `${email} may not use this Upshot. Ask its administrator to add you.`)
}

function unauthorized(message: string): ApiError {
  return new ApiError(401, 'unauthorized', message)
}

function fromProxy({ headers }: IncomingMessage, { header, secret }: Proxy): Identity {
  // Comparing hashes gives nothing away by how long it takes.
  if (sha256(String(headers['upshot-proxy-secret'] ?? '')) !== sha256(secret))
    throw unauthorized('This request did not come through the proxy that signs people in.')
  const email = emailIn(headers[header])
  if (!email) throw unauthorized(`The proxy has not sent one email address in ${header}.`)
  return { email, via: 'proxy' }
}

async function claimedBy(request: IncomingMessage, team: TeamSettings, records: Records): Promise<Identity> {
  const { authorization = '', cookie = '' } = request.headers
  // A proxy may pass on a bearer token of its own, which is not one of ours.
  const token = new RegExp(`^Bearer +(${TOKEN_PREFIX}\\S*)`, 'i').exec(authorization)?.[1]
  if (!token && team.proxy) return fromProxy(request, team.proxy)
  const via = token ? 'token' : 'login'
  const secret = token ?? parse(cookie)[cookieName(team, 'session')]
  const record = secret ? await records.get(via, sha256(secret)) : undefined
  if (record) return { email: record.person, via, key: record.key }
  throw unauthorized(
    token
      ? 'This token has expired or has been revoked. Make a new one on the page.'
      : 'Sign in, or send "Authorization: Bearer TOKEN".',
  )
}

/** Rejects unless the request comes from someone who may use the server now. */
export async function authenticate(request: IncomingMessage, team: TeamSettings, records: Records): Promise<Identity> {
  const identity = await claimedBy(request, team, records)
  if (!isListed(team.allow, identity.email)) throw notAllowed(identity.email)
  // A tab names the person whom it was loaded for, since someone else may have signed in in another tab.
  const expected = request.headers['upshot-person']
  if (expected !== undefined && expected !== identity.email)
    throw unauthorized('Someone else has signed in. Reload the page.')
  return identity
}

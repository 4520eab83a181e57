import type { IncomingMessage } from 'node:http'
import { isIP } from 'node:net'

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i

/** Images may come from anywhere because the page asks for one only when the person clicks it. */
const POLICY =
  "default-src 'self'; img-src 'self' http: https: data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

/** For every response. */
export const SAFE_HEADERS = {
  'content-security-policy': POLICY,
  'x-frame-options': 'DENY',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
}

export function isLoopback(hostname: string): boolean {
  return LOOPBACK.test(hostname)
}

/**
 * Why a request must be refused, if it must. The agent behind the launcher runs shell commands, and any page that the
 * person has open can send requests to loopback. `names` are this machine's, given only when it listens beyond that.
 */
export function refusalOf(
  request: Pick<IncomingMessage, 'headers' | 'method' | 'url'>,
  names?: readonly string[],
  publicUrl?: URL,
): string | undefined {
  const { host = '' } = request.headers
  const name = host.replace(/:\d+$/, '').toLowerCase()
  // DNS rebinding makes another site's name point here, and only the Host header gives it away. An IP is no name.
  const isOurs =
    isLoopback(name) ||
    name === publicUrl?.hostname ||
    (names !== undefined && (names.includes(name) || isIP(name.replace(/^\[|\]$/g, '')) > 0))
  if (!isOurs)
    return `Upshot answers only under ${names ? `an IP address or ${names.join(', ')}` : 'a loopback address, such as 127.0.0.1 or localhost'}. Behind a proxy, start it with --url.`
  return crossSiteRefusalOf(request, [`http://${host.toLowerCase()}`, publicUrl?.origin])
}

/** Refuses what another site's page has sent, except a link to our page that the person has followed. */
export function crossSiteRefusalOf(
  { headers, method, url = '' }: Pick<IncomingMessage, 'headers' | 'method' | 'url'>,
  ownOrigins: readonly (string | undefined)[],
): string | undefined {
  const { origin, 'sec-fetch-site': site, 'sec-fetch-dest': destination } = headers
  // Any other form of target could be read as one path here and as another by the engine.
  if (!url.startsWith('/')) return 'Upshot is not a proxy.'
  // A proxy may have changed the Host header, but the browser knows where the request came from.
  const foreign =
    origin === undefined
      ? site === 'cross-site' || site === 'same-site'
      : site !== 'same-origin' && !ownOrigins.includes(origin.toLowerCase())
  const followsLink = origin === undefined && method === 'GET' && destination === 'document' && !url.startsWith('/api/')
  return foreign && !followsLink ? 'Upshot takes no requests from other sites.' : undefined
}

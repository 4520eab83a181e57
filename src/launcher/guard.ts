import type { IncomingMessage } from 'node:http'

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i

export function isLoopback(hostname: string): boolean {
  return LOOPBACK.test(hostname)
}

/**
 * Why a request must be refused, if it must. The agent behind the launcher runs shell commands, and any page that the
 * person has open can send requests to loopback.
 */
export function refusalOf({
  headers,
  method,
  url = '',
}: Pick<IncomingMessage, 'headers' | 'method' | 'url'>): string | undefined {
  const { host = '', origin, 'sec-fetch-site': site, 'sec-fetch-dest': destination } = headers
  // DNS rebinding makes another site's name point here, and only the Host header gives it away.
  if (!isLoopback(host.replace(/:\d+$/, '')))
    return 'Upshot answers only under a loopback address, such as 127.0.0.1 or localhost.'
  const foreign =
    origin === undefined
      ? site === 'cross-site' || site === 'same-site'
      : origin.toLowerCase() !== `http://${host.toLowerCase()}`
  const followsLink = origin === undefined && method === 'GET' && destination === 'document' && !url.startsWith('/api/')
  return foreign && !followsLink ? 'Upshot takes no requests from other sites.' : undefined
}

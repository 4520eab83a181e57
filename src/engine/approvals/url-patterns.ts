import { escapeWildcards, matchesWildcard, parseWildcard } from './wildcards'

/** A pattern is a host, or a whole address. The host is matched alone, so that a star in it cannot reach into the path. */
export function matchesUrl(pattern: string, address: string): boolean | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined
  if (!url || !/^https?:$/.test(url.protocol)) return undefined
  const [, scheme, host = '', path] = /^(?:domain:)?(?:(https?:)\/\/)?([^/]*)(\/.*)?$/is.exec(pattern) ?? []
  const own = (scheme || /:[\d*]+$/.test(host) ? url.host : url.hostname).replace(/\.(?=:|$)/, '')
  return (
    (scheme === undefined || scheme.toLowerCase() === url.protocol) &&
    matchesWildcard(parseWildcard(host.toLowerCase()), own) &&
    (path === undefined || matchesWildcard(parseWildcard(path), url.pathname + url.search))
  )
}

/** The pattern that matches this address and no other. */
export function patternForUrl(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined
  return escapeWildcards(url ? url.origin + url.pathname + url.search : address)
}

import type { IncomingMessage, ServerResponse } from 'node:http'

/** The address at which people reach Upshot through a proxy. Its path ends in a slash. Undefined if the text is not one. */
export function parsePublicUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.search || url.hash) return undefined
  url.pathname = url.pathname.replace(/\/*$/, '/')
  return url
}

/** Takes the path prefix off a request, unless the proxy has done so. It says whether it has answered with a redirect instead. */
export function stripPrefix(request: IncomingMessage, response: ServerResponse, publicUrl: URL | undefined): boolean {
  const [prefix, url = '/'] = [publicUrl?.pathname ?? '/', request.url]
  if (prefix === '/') return false
  const [path = '', query] = url.split('?')
  // Without the last slash, the page's relative addresses would lead out of the prefix.
  if (`${path}/` === prefix) response.writeHead(308, { location: query ? `${prefix}?${query}` : prefix }).end()
  else if (url.startsWith(prefix)) request.url = url.slice(prefix.length - 1)
  return response.headersSent
}

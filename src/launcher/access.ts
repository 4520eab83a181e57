import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { join } from 'node:path'

const COOKIE_SECONDS = 365 * 24 * 3600

const newToken = (): string => randomBytes(24).toString('base64url')
const digest = (text: string): Buffer => createHash('sha256').update(text).digest()

/** The same after a restart, so that open tabs reconnect. Deleting the file ends every browser's access. */
export function storedToken(folder: string): string {
  const file = join(folder, 'token')
  try {
    const token = readFileSync(file, 'utf8').trim()
    if (/^[\w-]{32,}$/.test(token)) return token
  } catch {
    // There is none yet.
  }
  const token = newToken()
  try {
    writeFileSync(file, token, { mode: 0o600 })
  } catch {
    // It then lasts for this run only.
  }
  return token
}

/** Who may use the launcher. Without a token, anyone who passes the Host and Origin checks. */
export class Access {
  token?: string
  private port = 0
  /** Responses still open from before a token was needed. */
  private readonly unchecked = new Set<ServerResponse>()

  constructor(token: string | undefined) {
    this.token = token
  }

  listensOn(port: number): void {
    this.port = port
  }

  /** A cookie goes to every port of a host, so each launcher names its own. */
  private get cookieName(): string {
    return `upshot-${this.port}`
  }

  /** A strict one would be withheld when the printed address is followed from a web page. */
  private get cookie(): string {
    return `${this.cookieName}=${this.token}; Path=/; HttpOnly; SameSite=Lax; Max-Age=${COOKIE_SECONDS}`
  }

  /**
   * Starts to require a token, and gives the headers for the response to whoever caused that. The token is a new one:
   * anyone could have asked, and must not learn the stored one. Nothing if a token was required already.
   */
  tighten(): Record<string, string> {
    if (this.token) return {}
    this.token = newToken()
    for (const response of this.unchecked) if (response.req.method === 'GET') response.destroy()
    return { 'set-cookie': this.cookie }
  }

  /** Digests have one length, so the comparison takes the same time whatever was given. */
  private matches(given: string | null | undefined): boolean {
    return typeof given === 'string' && timingSafeEqual(digest(given), digest(this.token ?? ''))
  }

  /** Whether the request may go on. If not, it has been answered. */
  admits(request: IncomingMessage, response: ServerResponse): boolean {
    if (!this.token) {
      this.unchecked.add(response.on('close', () => this.unchecked.delete(response)))
      return true
    }
    const { headers, method, url = '/' } = request
    const [path = '/', search] = url.split('?')
    const query = new URLSearchParams(search)
    const cookies = headers.cookie?.split(/;\s*/).filter((pair) => pair.startsWith(`${this.cookieName}=`)) ?? []
    const known = [
      ...cookies.map((pair) => pair.split('=')[1]),
      /^Bearer (.*)/i.exec(headers.authorization ?? '')?.[1],
    ].some((given) => this.matches(given))
    const isApi = path.startsWith('/api/')

    if (method === 'GET' && !isApi && query.has('token') && (known || this.matches(query.get('token')))) {
      query.delete('token')
      // Two leading slashes would name another host.
      const location = path.replace(/^[/\\]*/, '/') + (query.size > 0 ? `?${query.toString()}` : '')
      response.writeHead(302, { location, 'set-cookie': this.cookie, 'cache-control': 'no-store' }).end()
      return false
    }
    if (known) return true
    const message = 'This Upshot needs its token. Open the address that it printed in its terminal.'
    response.writeHead(401, {
      'content-type': isApi ? 'application/json' : 'text/plain; charset=utf-8',
      'cache-control': 'no-store',
    })
    response.end(isApi ? JSON.stringify({ code: 'unauthorized', message }) : message)
    return false
  }
}

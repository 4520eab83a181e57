import { readdirSync, readFileSync, statSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { join, sep } from 'node:path'
import { getMimeType } from 'hono/utils/mime'

/**
 * A proxy may put Upshot under any path, so the page names its files by relative addresses. They must lead back to the
 * root from the address that was asked for.
 */
function pageAt(path: string, html: string, isTeam: boolean): string {
  const up = '../'.repeat(path.split('/').length - 2) || './'
  return html.replaceAll('="./', `="${up}`).replace('<html', isTeam ? '<html data-team' : '<html')
}

/** Serves the built page. Only paths that the folder lists can be reached, and any other address gets the app. */
export function servePageFiles(folder: string, isTeam = false): RequestListener {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  )
  const files = new Map(names.map((name) => [`/${name.replaceAll(sep, '/')}`, join(folder, name)]))
  const page = files.get('/index.html')
  return (request, response) => {
    const [path = '/'] = (request.url ?? '/').split('?')
    const hashed = path.startsWith('/assets/')
    const file = files.get(path) ?? (hashed ? undefined : page)
    let body: Buffer
    try {
      body = readFileSync(file ?? '')
    } catch {
      return void response.writeHead(404).end()
    }
    response.writeHead(200, {
      'content-type': getMimeType(file ?? '') ?? 'application/octet-stream',
      'cache-control': hashed ? 'max-age=31536000, immutable' : 'no-cache',
    })
    response.end(file === page ? pageAt(path, body.toString(), isTeam) : body)
  }
}

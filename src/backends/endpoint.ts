import { BackendError, type BackendOptions } from './backend'
import { refusalIn, request } from './http'

/** Where the AI SDK's clients post unless they are told otherwise. */
const USUAL_PATH = '/api/chat'

/** Routes often send CORS headers only for POST and OPTIONS, so a browser hides the 405 for a GET from the page. */
async function get(options: BackendOptions, path: string): Promise<Response> {
  try {
    return await request(options, path)
  } catch (error) {
    if (!(error instanceof BackendError) || error.code !== 'blocked') throw error
    const { ok } = await request(options, path, { method: 'OPTIONS' })
    if (!ok) throw error
    return new Response(null, { status: 405 })
  }
}

/** Probes the route with a method that starts no run, and leaves the body unread. */
export async function probe(options: BackendOptions, path: string, method: 'GET' | 'OPTIONS'): Promise<Response> {
  const response = await (method === 'GET' ? get(options, path) : request(options, path, { method }))
  if (response.status === 401) throw await refusalIn(options, response)
  void response.body?.cancel().catch(() => {})
  return response
}

export async function takesPost(options: BackendOptions, path: string): Promise<boolean> {
  if ((await probe(options, path, 'GET')).status === 405) return true
  // In a browser this method needs a CORS preflight, which few servers allow.
  const { ok, headers } = await probe(options, path, 'OPTIONS').catch(() => Response.error())
  return ok && /POST/i.test(headers.get('allow') ?? '')
}

/** The path to post to. The default path is used only if the address has no path. */
export async function findEndpoint(options: BackendOptions): Promise<string> {
  const isBase = new URL(options.url).pathname === '/' && !(await takesPost(options, ''))
  return isBase && (await takesPost(options, USUAL_PATH)) ? USUAL_PATH : ''
}

/**
 * For a protocol that has nothing to ask but a run. Rejects if the server is away, or wants a key. Some servers answer a
 * GET of a good route with 404 or 500, so that gives only a doubt.
 */
export async function checkEndpoint(options: BackendOptions): Promise<string | void> {
  const response = await get(options, '')
  const { status } = response
  if (status === 401 || status >= 502) throw await refusalIn(options, response)
  void response.body?.cancel().catch(() => {})
  if (status !== 404 && status < 500) return
  if ((await takesPost(options, '')) || (await takesPost(options, '/')) || (await findEndpoint(options))) return
  return `${options.url} answered ${status}, and nothing shows that an agent is there. Check the address and its path. Only a prompt can prove it.`
}

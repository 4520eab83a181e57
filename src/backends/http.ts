import { BackendError, type BackendOptions, causeOf } from './backend'

import { errorHider } from './secrets'

const SHORT_REQUEST_MS = 15_000

/** `detail` is the server's own wording. */
export class HttpError extends BackendError {
  readonly status: number
  readonly detail: string

  constructor(status: number, detail: string, message: string) {
    super(`http_${status}`, message)
    this.status = status
    this.detail = detail
  }
}

/** Only a `patient` request may take as long as it likes. */
export type Request = { method?: string; body?: unknown; signal?: AbortSignal; patient?: boolean }

export function excerpt(text: string, length = 300): string {
  const line = text
    .slice(0, length * 2)
    .replace(/\s+/g, ' ')
    .trim()
  return line.length > length ? `${line.slice(0, length)}…` : line
}

/** Node can collect a timeout signal that only `AbortSignal.any` refers to, which a listener prevents. */
function limited(signal: AbortSignal | undefined): AbortSignal {
  const aborter = new AbortController()
  const timeout = AbortSignal.timeout(SHORT_REQUEST_MS)
  for (const source of signal ? [signal, timeout] : [timeout])
    source.addEventListener('abort', () => aborter.abort(source.reason))
  return aborter.signal
}

function isHtml(response: Response): boolean {
  return /html/i.test(response.headers.get('content-type') ?? '')
}

async function detailOf(response: Response, headers: BackendOptions['headers']): Promise<string> {
  const text = errorHider(headers)(await response.text().catch(() => ''))
  if (isHtml(response)) return excerpt(/<title>([^<]*)/i.exec(text)?.[1] ?? '')
  try {
    const { message } = JSON.parse(text) as { message?: unknown }
    return excerpt(typeof message === 'string' ? message : text)
  } catch {
    return excerpt(text)
  }
}

function explain(url: string, response: Response, detail: string): string {
  const { status } = response
  const answered = `${url} answered ${status}${detail && ` (${detail})`}.`
  if (status === 401)
    return `${url} answered 401: it needs a valid token. Give one in Connect, or with --header "Authorization: Bearer TOKEN".`
  if (status === 403) return `${answered} It refuses this client. Check the token, and which hosts the server allows.`
  if (status === 404) return `${answered} Check that this is the address of the agent's API.`
  if (status === 409)
    return `${url} answered 409: this session is busy with another run. Try again when that has ended, or start a new conversation.`
  if (status === 413)
    return `${url} answered 413: the message is too large. Shorten it, or put the text in a file that the agent can read.`
  if (status < 400) return `${url} redirects elsewhere, and Upshot follows no redirect. Connect to the final address.`
  if (isHtml(response))
    return `${answered} That is a page of HTML, so it may come from a proxy. Check that the agent behind it is running.`
  return `${answered} The server's log may say more.`
}

/** Resolves only with a successful response that is not a web page. */
export async function send(
  options: BackendOptions,
  path: string,
  { method, body, signal, patient }: Request = {},
): Promise<Response> {
  const { url, fetch } = options
  const headers = { ...options.headers, ...(body === undefined ? {} : { 'content-type': 'application/json' }) }
  let response: Response
  try {
    response = await fetch(url + path, {
      method: method ?? (body === undefined ? 'GET' : 'POST'),
      headers,
      body: JSON.stringify(body),
      redirect: 'manual',
      signal: patient ? signal : limited(signal),
    })
  } catch (error) {
    if (error instanceof BackendError) throw error
    throw new BackendError(
      'unreachable',
      `Cannot reach ${url} (${causeOf(error)}). Check that the server is running and that the address is right.`,
    )
  }
  if (response.ok && !isHtml(response)) return response
  const detail = await detailOf(response, options.headers)
  if (!response.ok) throw new HttpError(response.status, detail, explain(url, response, detail))
  throw new BackendError(
    'not_an_agent',
    `${url} answered with a page of HTML${detail && ` ("${detail}")`}, not an agent's API. Check the address and its port.`,
  )
}

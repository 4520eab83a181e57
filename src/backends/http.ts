import type { GenericSchema } from 'valibot'
import { parseJson } from '../transcript/limits'
import { BackendError, type BackendOptions, causeOf } from './backend'
import { causeIn, keptOf } from './error-text'
import { contentHider, errorHider } from './secrets'
import { validate } from './validate'

const SHORT_REQUEST_MS = 15_000
/** Not a quota per minute, which comes back by itself. */
const OUT_OF_CREDIT =
  /^(?![^]*(retry in|per.?minute))[^]*(insufficient.(quota|credit|funds|balance)|exceeded your current quota|credit balance|out of credit|budget has been exceeded)/i

/** `detail` is the server's own wording. */
export class HttpError extends BackendError {
  readonly status: number
  readonly detail: string

  constructor(status: number, detail: string, message: string, raw?: string) {
    super(`http_${status}`, message, raw)
    this.status = status
    this.detail = detail
  }
}

/** Only a `patient` request may take as long as it likes. */
export type Request = { method?: string; body?: unknown; signal?: AbortSignal; patient?: boolean; accept?: string }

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

export function isHtml(response: Response): boolean {
  return /html/i.test(response.headers.get('content-type') ?? '')
}

function detailIn(response: Response, body: string): string {
  return isHtml(response) ? excerpt(/<title>([^<]*)/i.exec(body)?.[1] ?? '') : causeIn(body)
}

/** The address is right then, whatever the status says. */
export function lacksModel(detail: string): boolean {
  return /\bmodel\b.*(not (be )?found|not exist|not available|not loaded)|(unknown|invalid|no such|not a valid) model/i.test(
    detail,
  )
}

/** https://www.rfc-editor.org/rfc/rfc9110#field.retry-after */
export function secondsToRetry({ headers }: Response, now: number): number {
  const header = headers.get('retry-after') ?? ''
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - now) / 1000
  return seconds > 0 ? seconds : 0
}

function whenToRetry(seconds: number): string {
  if (seconds === 0) return 'in a while'
  const [amount, unit] = seconds > 120 ? [Math.ceil(seconds / 60), 'minute'] : [Math.ceil(seconds), 'second']
  return `in ${amount} ${unit}${amount === 1 ? '' : 's'}`
}

function explain({ url, headers = {}, now }: BackendOptions, response: Response, detail: string, body: string): string {
  const { status } = response
  const answered = `${url} answered ${status}${detail && ` (${detail})`}.`
  if (status === 401) {
    const had = Object.keys(headers).length > 0 ? 'it did not accept the one given' : 'none was given'
    return `${url} answered 401: it needs a valid token or API key, and ${had}. Give one in Connect, or with --header 'Authorization: Bearer \${TOKEN}', which reads the variable TOKEN.`
  }
  if (status === 402 || (status < 500 && OUT_OF_CREDIT.test(body)))
    return `${answered} The account's quota or credit is used up, so check its plan and billing.`
  if (status < 500 && lacksModel(detail))
    return `${answered} Choose another model, or make this one available on the server.`
  if (status === 429 || (status === 503 && response.headers.has('retry-after')))
    return `${answered} It ${status === 429 ? 'has had too many requests' : 'is not ready'}. Try again ${whenToRetry(secondsToRetry(response, now()))}.`
  if (status === 403) return `${answered} It refuses this client. Check the token, and which hosts the server allows.`
  if (status === 404 || status === 405)
    return `${answered} Check that this is the address of the agent's API, and its protocol.`
  if (status === 422) return `${answered} It does not take this request. Check its protocol, which --protocol can name.`
  if (status === 409)
    return `${url} answered 409: this session is busy with another run. Try again when that has ended, or start a new conversation.`
  if (status === 413)
    return `${url} answered 413: the message is too large. Shorten it, or put the text in a file that the agent can read.`
  if (status === 400 && /context.(size|length|window)/i.test(detail))
    return `${answered} The whole conversation counts, so shorten the message or start a new conversation.`
  if (status < 400) return `${url} redirects elsewhere, and Upshot follows no redirect. Connect to the final address.`
  if (isHtml(response))
    return `${answered} That is a page of HTML, so it may come from a proxy. Check that the agent behind it is running.`
  return `${answered} The server's log may say more.`
}

/** Resolves with whatever the server answers. Frameworks redirect to add a final slash, and only that is followed. */
export async function request(
  options: BackendOptions,
  path: string,
  { method, body, signal, patient, accept }: Request = {},
): Promise<Response> {
  const { url, query = '', fetch } = options
  const init = {
    method: method ?? (body === undefined ? 'GET' : 'POST'),
    headers: {
      ...(accept && { accept }),
      ...options.headers,
      ...(body !== undefined && { 'content-type': 'application/json' }),
    },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal: patient ? signal : limited(signal),
  } as const
  try {
    const response = await fetch(url + path + query, init)
    const target = response.status >= 300 && response.status < 400 && response.headers.get('location')
    const addsSlash = target && new URL(target, url + path).pathname === `${new URL(url + path).pathname}/`
    return addsSlash || response.type === 'opaqueredirect' ? await fetch(`${url}${path}/${query}`, init) : response
  } catch (error) {
    if (error instanceof BackendError) throw error
    throw new BackendError(
      'unreachable',
      `Cannot reach ${url} (${causeOf(error)}). Check that the server is running and that the address is right.`,
    )
  }
}

/** The error for a response that failed, or that is a web page. */
export async function refusalIn(options: BackendOptions, response: Response): Promise<BackendError> {
  const body = keptOf(errorHider(options.headers)(await response.text().catch(() => '')))
  const detail = detailIn(response, body)
  const raw = body === detail || isHtml(response) ? undefined : body
  if (!response.ok) return new HttpError(response.status, detail, explain(options, response, detail, body), raw)
  return new BackendError(
    'not_an_agent',
    `${options.url} answered with a page of HTML${detail && ` ("${detail}")`}, not an agent's API. Check the address and its port.`,
  )
}

/** Resolves only with a successful response that is not a web page. */
export async function send(options: BackendOptions, path: string, init?: Request): Promise<Response> {
  const response = await request(options, path, init)
  if (response.ok && !isHtml(response)) return response
  throw await refusalIn(options, response)
}

export function postForStream(
  options: BackendOptions,
  path: string,
  body: object,
  signal: AbortSignal,
): Promise<Response> {
  return send(options, path, { body, signal, patient: true, accept: 'text/event-stream' })
}

/** `kind` names the server that would answer as `schema` says. */
export async function readJson<Output>(
  options: BackendOptions,
  kind: string,
  schema: GenericSchema<unknown, Output>,
  path: string,
  init?: Request,
): Promise<Output> {
  const response = await send(options, path, init)
  try {
    return validate(schema, parseJson(contentHider(options.headers)(await response.text())))
  } catch (error) {
    const cause = excerpt(errorHider(options.headers)(causeOf(error)), 120)
    throw new BackendError('not_an_agent', `${options.url} does not answer like ${kind} (${cause}). Check the address.`)
  }
}

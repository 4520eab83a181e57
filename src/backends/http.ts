import type { GenericSchema } from 'valibot'
import { parseJson } from '../transcript/limits'
import { BackendError, type BackendOptions, causeOf } from './backend'
import { causeIn, keptOf } from './error-text'
import { describeHttpError, isHtml } from './http-advice'
import { contentHider, errorHider } from './secrets'
import { validate } from './validate'

const SHORT_REQUEST_MS = 15_000
/** `detail` is the server's own wording. */
export class HttpError extends BackendError {
  readonly status: number
  readonly detail: string
  /** The methods that the route takes, if the server has listed them. */
  allow = ''

  constructor(status: number, detail: string, message: string, raw?: string) {
    super(`http_${status}`, message, raw)
    this.status = status
    this.detail = detail
  }
}

/** A request times out unless `hasNoTimeout` is set. */
export type Request = { method?: string; body?: unknown; signal?: AbortSignal; hasNoTimeout?: boolean; accept?: string }

export function excerpt(text: string, length = 300): string {
  const line = text
    .slice(0, length * 2)
    .replace(/\s+/g, ' ')
    .trim()
  return line.length > length ? `${line.slice(0, length)}…` : line
}

/** Node can garbage-collect a timeout signal that only `AbortSignal.any` refers to. A listener keeps it alive. */
function limited(signal: AbortSignal | undefined): AbortSignal {
  const aborter = new AbortController()
  const timeout = AbortSignal.timeout(SHORT_REQUEST_MS)
  for (const source of signal ? [signal, timeout] : [timeout])
    source.addEventListener('abort', () => aborter.abort(source.reason))
  return aborter.signal
}

function detailIn(response: Response, body: string): string {
  return isHtml(response) ? excerpt(/<title>([^<]*)/i.exec(body)?.[1] ?? '') : causeIn(body)
}

/** Resolves with whatever the server answers. Frameworks redirect to add a final slash, and only that is followed. */
export async function request(
  options: BackendOptions,
  path: string,
  { method, body, signal, hasNoTimeout, accept }: Request = {},
): Promise<Response> {
  const { url, query = '', fetch } = options
  const init = {
    method: method ?? (body === undefined ? 'GET' : 'POST'),
    headers: {
      ...(accept && { accept }),
      ...options.protocolHeaders,
      ...options.headers,
      ...(body !== undefined && { 'content-type': 'application/json' }),
    },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal: hasNoTimeout ? signal : limited(signal),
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
  if (!response.ok) {
    const error = new HttpError(response.status, detail, describeHttpError(options, response, detail, body), raw)
    error.allow = response.headers.get('allow') ?? ''
    return error
  }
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
  return send(options, path, { body, signal, hasNoTimeout: true, accept: 'text/event-stream' })
}

export function getStream(options: BackendOptions, path: string, signal: AbortSignal): Promise<Response> {
  return send(options, path, { signal, hasNoTimeout: true, accept: 'text/event-stream' })
}

/** Adds parameters to those of the address. */
export function withQuery(options: BackendOptions, parameters: Record<string, string>): BackendOptions {
  const added = String(new URLSearchParams(parameters))
  return added ? { ...options, query: `${options.query ? `${options.query}&` : '?'}${added}` } : options
}

/** For a `catch`, where a 404 only means that there is no such thing. */
export function ignoreNotFound(error: unknown): undefined {
  if (error instanceof HttpError && error.status === 404) return undefined
  throw error
}

/** `kind` names the expected kind of server, for the error when the response does not match `schema`. */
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

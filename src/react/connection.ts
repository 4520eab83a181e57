import { type Backend, BackendError, type BackendOptions, causeOf, type Fetch } from '../backends/backend'
import { isProtocol, PROTOCOL_IDS, REGISTRY } from '../backends/protocols'
import type { AgentChatOptions, PerRequest } from './options'

/** These addresses name a server or a known API, and not a route of the application. */
const SERVER_PATH = /^\/$|\/v1$|\/(chat\/completions|responses|v1\/messages)$/

async function resolve<Value extends object>(
  name: string,
  given: PerRequest<Value> | undefined,
): Promise<Value | undefined> {
  try {
    return typeof given === 'function' ? await (given as () => Value | Promise<Value>)() : given
  } catch (error) {
    throw new BackendError(
      'bad_options',
      `The request was not sent, because the ${name} function failed (${causeOf(error)}).`,
    )
  }
}

/** Adds the application's headers and body fields, as they are at the time of each request. */
function fetchWith(latest: () => AgentChatOptions): Fetch {
  return async (url, init) => {
    const options = latest()
    const own = [...new Headers(await resolve('headers', options.headers))]
    // The adapters' header names are in lower case.
    const headers = {
      ...(init.headers as object),
      ...Object.fromEntries(own.map(([name, value]) => [name.toLowerCase(), value])),
    }
    const fields = typeof init.body === 'string' && init.body.startsWith('{') && (await resolve('body', options.body))
    const body = fields ? JSON.stringify({ ...(JSON.parse(init.body as string) as object), ...fields }) : init.body
    init.signal?.throwIfAborted()
    return (options.fetch ?? fetch)(url, { ...init, headers, body })
  }
}

export function modelOf({ model, body }: AgentChatOptions): string | undefined {
  return model ?? (typeof body === 'object' && typeof body.model === 'string' ? body.model : undefined)
}

/** Loads the code that the first prompt will wait for. It contacts no backend, and `connect` reports any failure. */
export async function preload({ protocol }: AgentChatOptions): Promise<void> {
  await Promise.allSettled(
    protocol && isProtocol(protocol)
      ? [import('../backends/open-backend'), REGISTRY[protocol].loadAdapter()]
      : [import('../backends/undecided'), ...PROTOCOL_IDS.map((id) => REGISTRY[id].loadReader())],
  )
}

/**
 * Loads the adapter for the options' address. An application's own route is sent the first prompt straight away, and
 * its reply tells the protocol. That spares the application the probing requests of detection, unless `probes` is set.
 */
export async function connect(latest: () => AgentChatOptions, probes: boolean): Promise<Backend> {
  const { url, protocol } = latest()
  if (!url) throw new BackendError('bad_options', 'The chat has no url. Give it the address of the agent.')
  if (protocol !== undefined && !isProtocol(protocol))
    throw new BackendError(
      'bad_options',
      `"${String(protocol)}" is not a protocol. Use one of ${PROTOCOL_IDS.join(', ')}.`,
    )
  const { origin, pathname, search } = new URL(url, globalThis.document?.baseURI)
  const options: BackendOptions = {
    url: origin + (pathname === '/' ? '' : pathname),
    fetch: fetchWith(latest),
    now: Date.now,
    model: modelOf(latest()),
  }
  if (!protocol && !probes && !SERVER_PATH.test(pathname))
    return (await import('../backends/undecided')).createUndecided({ ...options, query: search })
  return (await import('../backends/open-backend')).openBackend({ ...options, url: options.url + search }, protocol)
}

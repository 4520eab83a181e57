import { type Backend, BackendError, type BackendOptions } from './backend'
import { lacksModel } from './http-advice'
import { PROTOCOLS, type Protocol, REGISTRY } from './protocols'
import { wrongProtocol } from './recognise'

/** The failures that a wrong protocol would cause. */
const MISFIT = /^(http_4(00|04|05|22)|not_an_agent)$/

async function diagnose(options: BackendOptions, protocol: Protocol, error: unknown): Promise<never> {
  if (!(error instanceof BackendError) || !MISFIT.test(error.code) || lacksModel(error.raw ?? error.message))
    throw error
  const found = await (await import('./detect')).detect(options).catch(() => undefined)
  if (found?.protocol && found.protocol !== protocol) throw wrongProtocol(options.url, protocol, found.protocol)
  if (!found || (found.protocol && found.url === options.url)) throw error
  const advice = found.protocol
    ? `Its endpoint is ${found.url}.`
    : `If its protocol is not ${PROTOCOLS[protocol]}, leave out --protocol, or the choice in Connect, and Upshot will detect it.`
  throw new BackendError(error.code, `${error.message} ${advice}`, error.raw)
}

/** An address is kept without its final slash, which some servers need and do not redirect to. Their 404 has run nothing. */
async function lacksSlash(options: BackendOptions, error: unknown): Promise<boolean> {
  if (!(error instanceof BackendError) || error.code !== 'http_404') return false
  const found = await (await import('./detect')).detect(options).catch(() => undefined)
  return found?.url === `${options.url}/`
}

async function loadAdapter(
  protocol: Protocol,
  { system, body }: BackendOptions,
): Promise<(options: BackendOptions) => Backend> {
  if (protocol === 'docker-agent' && (system || body))
    throw new BackendError(
      'bad_configuration',
      `docker-agent takes no "system" or "body" with a prompt. Remove them from [[backends]], and set them in the agent's own file.`,
    )
  return REGISTRY[protocol].loadAdapter()
}

/** With a protocol it contacts nothing. Without one it asks the server, and starts no run. */
export async function openBackend(given: BackendOptions, protocol?: Protocol): Promise<Backend> {
  const [base = '', query] = given.url.split(/(\?.*)/)
  const options = { ...given, url: base, query }
  if (!protocol) {
    const { url, protocol: found } = await (await import('./detect')).detect(options)
    const create = found ? await loadAdapter(found, options) : (await import('./undecided')).createUndecided
    return create({ ...options, url })
  }
  const create = await loadAdapter(protocol, options)
  let backend = create(options)
  return {
    ...backend,
    check: () => backend.check().catch((error: unknown) => diagnose(options, protocol, error)),
    async *run(input, signal) {
      try {
        yield* backend.run(input, signal)
      } catch (error) {
        if (!(await lacksSlash(options, error))) await diagnose(options, protocol, error)
        backend = create({ ...options, url: `${base}/` })
        yield* backend.run(input, signal)
      }
    },
  }
}

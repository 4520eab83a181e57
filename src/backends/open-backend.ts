import { type Backend, BackendError, type BackendOptions } from './backend'
import { lacksModel } from './http-advice'
import { PROTOCOLS, type Protocol } from './protocols'
import { wrongProtocol } from './recognise'

/** Each adapter is loaded when it is first needed, so a page pays only for the protocols that it uses. */
const ADAPTERS: Record<Protocol, () => Promise<(options: BackendOptions) => Backend>> = {
  'docker-agent': async () => (await import('./docker-agent/adapter')).createDockerAgent,
  'ag-ui': async () => (await import('./ag-ui/adapter')).createAgUi,
  'ai-sdk': async () => (await import('./ai-sdk/adapter')).createAiSdk,
  openai: async () => (await import('./openai/adapter')).createOpenAi,
}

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

/** With a protocol it contacts nothing. Without one it asks the server, and starts no run. */
export async function openBackend(given: BackendOptions, protocol?: Protocol): Promise<Backend> {
  const [base = '', query] = given.url.split(/(\?.*)/)
  const options = { ...given, url: base, query }
  if (!protocol) {
    const { url, protocol: found } = await (await import('./detect')).detect(options)
    const create = found ? await ADAPTERS[found]() : (await import('./undecided')).createUndecided
    return create({ ...options, url })
  }
  const create = await ADAPTERS[protocol]()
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

import * as v from 'valibot'
import { BackendError, type BackendOptions } from './backend'
import { checkEndpoint, findEndpoint, probe, takesPost } from './endpoint'
import { recordOf } from './fields'
import { HttpError, readJson, refusalIn } from './http'
import { isHtml } from './http-advice'
import type { Match, Site } from './protocol-module'
import { PROTOCOL_IDS, type Protocol, REGISTRY } from './protocols'

/** `protocol` is absent if the address only accepts POST, as several protocols do. The first response then decides. */
export type Detected = { url: string; protocol?: Protocol }

const MOST_ROUTES_NAMED = 8

/** Names a server that Upshot recognises but does not speak, with the way to connect it. */
async function refuseIfUnspoken({ options, json }: Site): Promise<void> {
  const { healthy, version } = recordOf(await json(`${new URL(options.url).origin}/global/health`))
  if (healthy === true && typeof version === 'string')
    throw new BackendError(
      'unspoken_protocol',
      `${options.url} is "opencode serve", whose API Upshot does not speak. Start opencode over ACP instead: upshot --acp "opencode acp".`,
    )
}

/** For an address that answers 404. A server that describes its routes has then shown that the path is wrong. */
async function refuseIfUndescribed(site: Site): Promise<void> {
  const { url } = site.options
  const paths = Object.entries(recordOf((await site.openApi()).paths))
  const routes = paths.flatMap(([path, methods]) => ('post' in recordOf(methods) ? path : []))
  if (routes.length > 0)
    throw new BackendError(
      'no_such_route',
      `${url} answered 404, and the server describes no such route. It takes posts at ${routes.slice(0, MOST_ROUTES_NAMED).join(', ')}. Give the agent's full endpoint.`,
    )
}

/** Sends only GET and OPTIONS, and only to this server, so detection never starts a run. */
export async function detect(options: BackendOptions): Promise<Detected> {
  const { url } = options
  const named = PROTOCOL_IDS.find((id) => REGISTRY[id].address?.test(url))
  if (named) return { url, protocol: named }
  let refusal: HttpError | undefined
  async function attempt<Result>(work: Promise<Result> | undefined): Promise<Result | undefined> {
    try {
      return await work
    } catch (error) {
      if (error instanceof HttpError && (error.status === 401 || error.status === 429)) refusal ??= error
      if (error instanceof BackendError && error.code === 'unreachable') throw error
      return undefined
    }
  }
  const json = (at: string): Promise<unknown> => attempt(readJson({ ...options, url: at }, 'an API', v.unknown(), ''))
  let description: Promise<Record<string, unknown>> | undefined
  const site: Site = {
    options,
    json,
    openApi: () => (description ??= json(`${new URL(url).origin}/openapi.json`).then(recordOf)),
  }

  const matches: Partial<Record<Match['confidence'], Detected>> = {}
  for (const protocol of PROTOCOL_IDS) {
    const match = await attempt(REGISTRY[protocol].detect?.(site))
    if (match) matches[match.confidence] ??= { url: match.url, protocol }
    if (matches.sure) return matches.sure
  }
  if (matches.likely) return matches.likely
  const path = await attempt(findEndpoint(options))
  if (path) return { url: url + path }
  if (await attempt(takesPost(options, ''))) return { url }
  if (matches.unlikely) return matches.unlikely
  await refuseIfUnspoken(site)
  if (refusal) throw refusal

  await checkEndpoint(options)
  const response = await probe(options, '', 'GET')
  if (response.status >= 300 && response.status < 400) throw await refusalIn(options, response)
  if (response.status === 404 && (await attempt(takesPost(options, '/')))) return { url: `${url}/` }
  if (response.status === 404) await refuseIfUndescribed(site)
  if (!response.ok || !isHtml(response)) return { url }
  throw new BackendError(
    'unknown_protocol',
    `${url} serves a web page, and Upshot cannot tell where an agent is behind it. Give the agent's full endpoint, or choose its protocol in Connect or with --protocol ${PROTOCOL_IDS.join('|')}.`,
  )
}

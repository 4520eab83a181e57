import * as v from 'valibot'
import { BackendError, type BackendOptions } from './backend'
import { Api } from './docker-agent/api'
import { checkEndpoint, findEndpoint, probe, takesPost } from './endpoint'
import { HttpError, readJson, refusalIn } from './http'
import { isHtml } from './http-advice'
import { findModels } from './openai/models'
import { PROTOCOL_IDS, type Protocol } from './protocols'

/** With no `protocol`, the address takes posts as AG-UI, the AI SDK and Chat Completions all do. Only a reply can tell which it speaks. */
export type Detected = { url: string; protocol?: Protocol }

const OpenApi = v.object({ paths: v.record(v.string(), v.object({ post: v.optional(v.unknown()) })) })

/** FastAPI, which most AG-UI servers use, describes its own routes. */
async function describedEndpoint(options: BackendOptions): Promise<string | undefined> {
  const { origin, pathname } = new URL(options.url)
  const { paths } = await readJson({ ...options, url: origin }, 'FastAPI', OpenApi, '/openapi.json')
  const found = Object.keys(paths).filter((path) => JSON.stringify(paths[path]).includes('RunAgentInput'))
  const ours = found.find((path) => path.replace(/(.)\/$/, '$1') === pathname)
  const path = ours ?? (pathname === '/' && found.length === 1 ? found[0] : undefined)
  return path && origin + path.replace(/\/$/, '')
}

/** Asks only this server, and only with GET and OPTIONS, so it starts no run. */
export async function detect(options: BackendOptions): Promise<Detected> {
  const { url } = options
  if (url.endsWith('/chat/completions')) return { url, protocol: 'openai' }
  let refusal: HttpError | undefined
  async function attempt<Result>(work: Promise<Result>): Promise<Result | undefined> {
    try {
      return await work
    } catch (error) {
      if (error instanceof HttpError && (error.status === 401 || error.status === 429)) refusal ??= error
      if (error instanceof BackendError && error.code === 'unreachable') throw error
      return undefined
    }
  }
  const agents = await attempt(new Api(options).agents())
  // Other servers list their agents at the same path, and serve each one below it.
  if (agents && /\/api\/(agents|v1)\/./.test(url) && (await attempt(takesPost(options, '')))) return { url }
  if (agents?.length) return { url, protocol: 'docker-agent' }
  if (await attempt(findModels(options))) return { url, protocol: 'openai' }
  const described = await attempt(describedEndpoint(options))
  if (described) return { url: described, protocol: 'ag-ui' }
  const path = await attempt(findEndpoint(options))
  if (path) return { url: url + path }
  if (await attempt(takesPost(options, ''))) return { url }
  if (agents) return { url, protocol: 'docker-agent' }
  if (refusal) throw refusal

  await checkEndpoint(options)
  const response = await probe(options, '', 'GET')
  if (response.status >= 300 && response.status < 400) throw await refusalIn(options, response)
  if (response.status === 404 && (await attempt(takesPost(options, '/')))) return { url: `${url}/` }
  if (!response.ok || !isHtml(response)) return { url }
  throw new BackendError(
    'unknown_protocol',
    `${url} serves a web page, and Upshot cannot tell where an agent is behind it. Give the agent's full endpoint, or choose its protocol in Connect or with --protocol ${PROTOCOL_IDS.join('|')}.`,
  )
}

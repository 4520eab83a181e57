import { createServer, type RequestListener, type Server } from 'node:http'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'
import { createDockerAgent } from '../backends/docker-agent/adapter'
import { createEngine, type Engine } from '../engine/engine'
import type { Hook } from '../engine/hooks/hook'
import { scriptedConnection } from '../engine/scripted-connection'
import { createMockAgent } from '../mock/docker-agent/server'
import { SUGGESTIONS } from '../mock/scenarios/catalog'
import { lockDataFolder } from './data-lock'
import { createFileAudit } from './file-audit'
import { createFileStore } from './file-store'
import { isLoopback, refusalOf } from './guard'
import { listen, listenerFor } from './listen'
import { createPatientFetch } from './patient-fetch'
import { tell, UsageError } from './terminal'

/** The built files, or Vite with hot reload. */
export type PageSource = (server: Server) => RequestListener

export type ChatOptions = {
  backend?: { url: string; headers: Record<string, string>; model?: string }
  host: string
  port: number
  dataDir?: string
  hooks: readonly Hook[]
  /** The address that is printed and opened. */
  path: string
  openBrowser: boolean
  page: PageSource
}

const now = Date.now

function startEngine({ backend, hooks }: ChatOptions, dataDir: string): Engine {
  const fetch = createPatientFetch()
  const scripted = scriptedConnection(createMockAgent({ keepsAnySession: true }).fetch, now, SUGGESTIONS)
  return createEngine({
    store: createFileStore(join(dataDir, 'conversations')),
    audit: createFileAudit(join(dataDir, 'audit.jsonl')),
    hooks,
    connections: backend
      ? [{ id: backend.url, backend: createDockerAgent({ ...backend, fetch, now }) }, scripted]
      : [scripted],
    openBackend(url, headers) {
      const given = url === backend?.url ? backend : undefined
      return createDockerAgent({ url, headers: { ...given?.headers, ...headers }, model: given?.model, fetch, now })
    },
    now,
    newId: () => crypto.randomUUID(),
    host: { keepsRuns: true, cwd: process.cwd() },
  })
}

export async function serveChat(options: ChatOptions): Promise<void> {
  if (!isLoopback(options.host)) {
    throw new UsageError(
      `--host takes a loopback address, not "${options.host}": whoever reaches Upshot can make the agent run commands.`,
    )
  }
  const dataDir = resolve(options.dataDir ?? envPaths('upshot', { suffix: '' }).data)
  const publish = await lockDataFolder(dataDir, options.path)
  const engine = startEngine(options, dataDir)
  const server = createServer()
  const api = listenerFor((request) => engine.fetch(request))
  const page = options.page(server)
  server.on('request', (request, response) => {
    const message = refusalOf(request)
    if (message)
      response
        .writeHead(403, { 'content-type': 'application/json' })
        .end(JSON.stringify({ code: 'forbidden', message }))
    else (request.url?.startsWith('/api/') ? api : page)(request, response)
  })

  const origin = await listen(server, options.host, options.port)
  const address = origin + options.path
  publish(origin)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => void engine.close().finally(() => process.exit()))
  process.stdout.write(`${address}\n`)
  tell(
    `Upshot is chatting with ${options.backend?.url ?? 'its scripted agent'}, and stores conversations in ${dataDir}. Ctrl+C stops it.`,
  )
  if (options.openBrowser) {
    const { default: open } = await import('open')
    const failed = (): void => tell('No browser could be opened. Open the address yourself.')
    await open(address).then((child) => child.on('error', failed), failed)
  }
}

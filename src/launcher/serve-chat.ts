import { createServer, type RequestListener, type Server } from 'node:http'
import { hostname } from 'node:os'
import type { BackendInfo, BackendSummary, Problem, RuleLists } from '../engine/api/contract'
import type { Engine } from '../engine/engine'
import type { Hook } from '../engine/hooks/hook'
import { hasKey, launchKey, storedToken } from './access'
import { type DataLock, dataFolder, lockDataFolder } from './data-lock'
import { createDisk } from './disk'
import { isLoopback, refusalOf, SAFE_HEADERS } from './guard'
import { answer, listen, listenerFor } from './listen'
import { openBrowser } from './open-browser'
import { stripPrefix } from './public-url'
import { listenForRuns } from './run/run-socket'
import { type BackendChoice, startEngine } from './start-engine'
import { tell } from './terminal'
import { type HostTracing, startTracing } from './tracing/start-tracing'
import { tuneV8 } from './tune-v8'
import { createWorkspace } from './workspace/create-workspace'

/** The built files, or Vite with hot reload. */
export type PageSource = (server: Server, isTeam?: boolean) => RequestListener

export type ChatOptions = BackendChoice & {
  host: string
  port: number
  /** The address at which a proxy serves this launcher. */
  publicUrl?: URL
  dataDir?: string
  hooks: readonly Hook[]
  rules: RuleLists
  configPath: string
  /** The values to mask in every conversation. */
  credentials: readonly string[]
  keepsDeletedInAudit: boolean
  /** The address that is printed and opened. */
  path: string
  openBrowser: boolean
  page: PageSource
}

function tellFateOfRuns(engine: Engine): void {
  const runs = (count: number): string => `${count} live ${count === 1 ? 'run' : 'runs'}`
  const left = engine.rejoinableRuns()
  const ended = engine.liveRuns() - left
  if (ended > 0) tell(`Ending ${runs(ended)}.`)
  if (left > 0)
    tell(
      `Leaving ${runs(left)} going on the agent's server. Start Upshot again to rejoin or stop ${left === 1 ? 'it' : 'them'}.`,
    )
}

function closeWhenDue(engine: Engine, lock: DataLock, dataDir: string, tracing?: HostTracing): void {
  let closing = false
  // npm passes on a Ctrl+C that the terminal has already sent, so a second signal cannot mean "at once".
  function close(): void {
    if (closing) return
    closing = true
    tellFateOfRuns(engine)
    void engine.close().finally(async () => {
      await tracing?.close()
      if (engine.hasUnsaved()) tell('upshot: warning: some conversations could not be saved.')
      process.exit()
    })
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, close)
  lock.onLost(() => {
    tell(
      `upshot: ${dataDir} has been removed or replaced, so Upshot has stopped. Start it again to use what is there now.`,
    )
    process.exitCode = 1
    close()
  })
}

async function tellProtocol(engine: Engine, partner: string): Promise<void> {
  const read = (path: string): Promise<Response> => engine.fetch(new Request(`http://engine/api/v1/backend${path}`))
  const tried = await read('/agents')
  if (!tried.ok) return tell(`upshot: warning: ${((await tried.json()) as Problem).message}`)
  const { protocol, protocolName, doubt } = (await (await read('')).json()) as BackendInfo
  if (doubt) return tell(`upshot: warning: ${doubt}`)
  tell(
    protocol
      ? `${partner} speaks ${protocolName}.`
      : `${partner} does not say what it speaks, so its reply to the first prompt will decide. To choose, use --protocol.`,
  )
}

const NEEDS_TOKEN =
  'Upshot needs its token. Open the address that it printed in its terminal, or send "Authorization: Bearer TOKEN".'

export async function serveChat(options: ChatOptions): Promise<void> {
  tuneV8()
  const { backends, scripted, hooks, rules, configPath, credentials, host, publicUrl, path, keepsDeletedInAudit } =
    options
  const local = isLoopback(host)
  const names = local
    ? undefined
    : [...new Set([host, hostname(), `${hostname()}.local`].map((name) => name.toLowerCase()))]
  const dataDir = dataFolder(options.dataDir)
  const lock = await lockDataFolder(dataDir, path)
  const token = storedToken(dataDir)
  const tracing = await startTracing(process.env, (text) => tell(`upshot: warning: ${text}`))
  const engine = startEngine({
    rules,
    disk: createDisk(dataDir, [configPath]),
    workspace: createWorkspace(dataDir, lock.requireHeld),
    tracing,
    backends,
    found: options.found,
    scripted,
    dataDir,
    hooks,
    credentials,
    token,
    keepsDeletedInAudit,
    canConnect: local && isLoopback(publicUrl?.hostname ?? host),
    beforeWrite: lock.requireHeld,
  })

  const launchId = crypto.randomUUID()
  const keys = [token, launchKey(launchId, token)]
  const server = createServer()
  const api = listenerFor((request) => engine.fetch(request))
  const page = options.page(server)
  server.on('request', (request, response) => {
    response.setHeaders(new Map(Object.entries(SAFE_HEADERS)))
    if (stripPrefix(request, response, publicUrl)) return
    const message = refusalOf(request, names, publicUrl)
    if (message) answer(response, 403, { code: 'forbidden', message })
    // The page's files hold nothing private, and the page is what tells a visitor how to get in.
    else if (!request.url?.startsWith('/api/')) page(request, response)
    else if (request.url === '/api/launch') answer(response, 200, { id: launchId })
    else if (hasKey(request, keys)) api(request, response)
    else answer(response, 401, { code: 'unauthorized', message: NEEDS_TOKEN })
  })

  const origin = await listen(server, host, options.port)
  const query = `?token=${token}`
  const address = `${publicUrl?.href.slice(0, -1) ?? origin}${path || '/'}${query}`
  // The chat works without this socket, as where there is no folder for temporary files.
  const socket = await listenForRuns({ engine, dataDir, configPath }).catch(() => undefined)
  lock.publish({ address: origin, query, socket })
  closeWhenDue(engine, lock, dataDir, tracing)
  process.stdout.write(`${address}\n`)
  const [first] = (await (await engine.fetch(new Request('http://engine/api/v1/backends'))).json()) as BackendSummary[]
  const partner = first?.suggestions ? undefined : (first?.name ?? first?.address)
  tell(
    `Upshot is chatting with ${partner ?? 'its scripted agent'}, and stores conversations in ${dataDir}. Ctrl+C stops it.`,
  )
  if (!local)
    tell(
      'It listens beyond this machine, on plain HTTP: whoever has the address, or can read the traffic, can run the agent.',
    )
  if (partner) void tellProtocol(engine, partner)
  if (options.openBrowser) await openBrowser(address)
}

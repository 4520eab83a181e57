import { createServer, type Server } from 'node:http'
import { isIPv6 } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { withTimeout } from '../backends/with-timeout'
import { isLoopback } from '../launcher/guard'
import { createHook } from '../launcher/hooks/create-hook'
import { listen, listenerFor } from '../launcher/listen'
import { createPatientFetch } from '../launcher/patient-fetch'
import type { PageSource } from '../launcher/serve-chat'
import { UsageError } from '../launcher/terminal'
import { startTracing } from '../launcher/tracing/start-tracing'
import { OpenResponses } from './auth/open-responses'
import { signInRoutes } from './auth/sign-in-routes'
import { Engines } from './engines/engines'
import { createGateway } from './gateway'
import { log } from './log'
import { openStorage } from './storage/open-storage'
import { loadTeamConfig } from './team-config'
import { revokeUnlisted, startUpkeep } from './upkeep'

const DRAIN_CHECK_MS = 100
/** How long the last writes may take, as when the database is away. */
const CLOSE_MS = 5000

export type ServeOptions = { configPath?: string; host: string; port: number; dataDir?: string; page: PageSource }

/** Each person leaves as soon as they have no live run, so that another replica can take them. */
async function drain(engines: Engines, server: Server, drainMs: number): Promise<void> {
  for (const deadline = Date.now() + drainMs; ; await sleep(DRAIN_CHECK_MS)) {
    const busy = engines.all().filter(({ engine }) => engine.liveRuns() > 0 && Date.now() < deadline)
    for (const seat of engines.all()) if (!busy.includes(seat)) void engines.close(seat.person)
    if (busy.length === 0) break
  }
  server.close()
  await withTimeout(CLOSE_MS, engines.settled())
}

/** Where the other replicas reach this one. A server on every address is named by the one that it reaches the database from. */
function replicaAddress(host: string, origin: string, localAddress: string): string {
  const name = isIPv6(localAddress) ? `[${localAddress}]` : localAddress
  return (
    process.env.UPSHOT_REPLICA_URL ||
    (/^(0\.0\.0\.0|\[?::\]?)$/.test(host) ? `http://${name}:${new URL(origin).port}` : origin)
  )
}

export async function serveTeam({ configPath, host, port, dataDir, page }: ServeOptions): Promise<void> {
  // With much memory to spare, V8 lets garbage grow to several times the live heap.
  setFlagsFromString('--heap-growing-percent=30')
  const config = await loadTeamConfig(configPath)
  const { team, credentials } = config
  if (team.oidc && !team.url && !isLoopback(host))
    throw new UsageError(`${config.path}: [team] needs "url", the address that people open, for signing in.`)
  const warn = (message: string): void => log('warning', 'configuration', { message })
  config.warnings.forEach(warn)
  const { storage, lock } = await openStorage(team, dataDir)
  const { records } = storage
  const tracing = await startTracing(process.env, warn)
  const hooks = config.hooks.map((hook) => createHook(hook, credentials))
  const engines = new Engines(storage, {
    config,
    hooks,
    records,
    tracing,
    fetch: createPatientFetch(tracing && (() => tracing.headers())),
  })
  const parts = { config, storage, engines, responses: new OpenResponses(team, records) }
  await revokeUnlisted(parts)

  // A load balancer keeps idle connections for a minute, and must be the side that closes them.
  const server = createServer({ keepAliveTimeout: 75_000 })
  const origin = await listen(server, host, port).catch(async (error: unknown) => {
    await storage.close()
    throw error
  })
  const stopping = new AbortController()
  const url = team.url ?? new URL(origin)
  const signIn = team.oidc && signInRoutes(Object.assign(team, { url, oidc: team.oidc }), records)
  const gateway = createGateway({
    ...parts,
    page: page(server, true),
    signIn: signIn && listenerFor((request) => signIn.fetch(request)),
    isDraining: () => stopping.signal.aborted,
  })
  server.on('request', gateway).on('checkContinue', gateway)
  lock?.publish({ address: origin })
  await storage.join((localAddress) => replicaAddress(host, origin, localAddress))
  startUpkeep(parts, stopping.signal)

  async function stop(drainMs: number): Promise<void> {
    if (stopping.signal.aborted) return
    stopping.abort()
    storage.drain()
    log('info', 'draining', { runs: engines.all().reduce((sum, { engine }) => sum + engine.liveRuns(), 0) })
    await drain(engines, server, drainMs)
    await withTimeout(CLOSE_MS, Promise.all([storage.close(), tracing?.close()]))
    log('info', 'stopped')
    process.exit()
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void stop(team.drainMs))
  lock?.onLost(() => {
    log('error', 'data_folder_replaced')
    process.exitCode = 1
    void stop(0)
  })
  process.stdout.write(`${origin}${url.pathname}\n`)
  log('info', 'listening', { address: origin, url: team.url?.href, storage: lock ? 'folder' : 'database' })
}

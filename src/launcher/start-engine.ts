import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { BackendOptions } from '../backends/backend'
import type { Protocol } from '../backends/protocols'
import type { KnownBackend } from '../engine/connections/connections'
import { scriptedConnection } from '../engine/connections/scripted-connection'
import { createEngine, type Engine, type EngineOptions } from '../engine/engine'
import { createMock } from '../mock/create-mock'
import { SUGGESTIONS } from '../mock/scenarios/catalog'
import { createFileAudit } from './file-audit'
import { createFileStore } from './file-store'
import { type GivenBackend, openGiven, type Server, summaryOf } from './given-backend'
import { createPatientFetch } from './patient-fetch'
import type { HostTracing } from './tracing/start-tracing'

export type BackendChoice = {
  /** New conversations go to the first. */
  backends: readonly GivenBackend[]
  /** Puts the scripted agent first, speaking this protocol. */
  scripted?: Protocol
}

type Options = Pick<EngineOptions, 'hooks' | 'rules' | 'disk' | 'credentials' | 'token'> &
  BackendChoice & {
    tracing?: HostTracing
    dataDir: string
    canConnect: boolean
    keepsDeletedInAudit?: boolean
    /** Throws if the data folder must not be written. */
    beforeWrite?: () => void
  }

const now = Date.now

async function isOwnFolder(path: string): Promise<boolean> {
  const owner = (await stat(path).catch(() => undefined))?.uid
  return owner !== undefined && owner === (process.getuid?.() ?? owner)
}

function reachWith(tracing?: HostTracing): Omit<BackendOptions, 'url'> {
  return { fetch: createPatientFetch(tracing && (() => tracing.headers())), now }
}

export function knownBackend(given: GivenBackend, tracing?: HostTracing): KnownBackend {
  return { ...summaryOf(given), open: () => openGiven(given, reachWith(tracing)) }
}

export function scriptedAgent(protocol?: Protocol): KnownBackend {
  return scriptedConnection(
    createMock(protocol ?? 'docker-agent', { keepsAnySession: true }),
    now,
    SUGGESTIONS,
    protocol,
  )
}

export function startEngine({
  backends,
  scripted,
  dataDir,
  canConnect,
  keepsDeletedInAudit,
  beforeWrite,
  ...rest
}: Options): Engine {
  const reach = reachWith(rest.tracing)
  const mock = scriptedAgent(scripted)
  const given = backends.map((it) => knownBackend(it, rest.tracing))
  const [first, ...others] = given
  return createEngine({
    ...rest,
    store: createFileStore(dataDir, beforeWrite),
    audit: createFileAudit(join(dataDir, 'audit.jsonl'), beforeWrite),
    connections: first && !scripted ? [first, ...others, mock] : [mock, ...given],
    trustsFolder: rest.hooks?.some(({ runsHere }) => runsHere) ? isOwnFolder : undefined,
    openBackend(url, headers, protocol) {
      // What the command line or the configuration gave goes to its own address and no other.
      const own = backends.find((it): it is Server => 'url' in it && it.url === url)
      return openGiven(
        { ...own, url, headers: { ...own?.headers, ...headers }, protocol: protocol ?? own?.protocol },
        reach,
      )
    },
    now,
    newId: () => crypto.randomUUID(),
    host: { keepsRuns: true, canConnect, keepsDeletedInAudit, cwd: process.cwd() },
  })
}

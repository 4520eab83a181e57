import { readFileSync, writeFileSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { BackendOptions } from '../backends/backend'
import type { KnownBackend } from '../engine/connections/connections'
import { remember, type Shelf } from '../engine/connections/remembered'
import { scriptedConnection } from '../engine/connections/scripted-connection'
import { createEngine, type Engine, type EngineOptions } from '../engine/engine'
import { hashOf } from '../engine/storage/paths'
import { createMock, type MockProtocol } from '../mock/create-mock'
import { SUGGESTIONS } from '../mock/scenarios/catalog'
import { commandName } from './command-name'
import { createFileAudit } from './file-audit'
import { createFileStore } from './file-store'
import { type GivenBackend, openGiven, type Server, summaryOf } from './given-backend'
import { createPatientFetch } from './patient-fetch'
import type { HostTracing } from './tracing/start-tracing'

export type BackendChoice = {
  /** New conversations go to the first. */
  backends: readonly GivenBackend[]
  /** The coding agents on `PATH`. They are offered, and none is started until it is chosen. */
  found?: readonly { title: string; program: string; given: GivenBackend }[]
  /** Puts the scripted agent first, speaking this protocol. */
  scripted?: MockProtocol
}

type Options = Pick<EngineOptions, 'hooks' | 'rules' | 'disk' | 'workspace' | 'credentials' | 'token'> &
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

export function scriptedAgent(protocol?: MockProtocol): KnownBackend {
  return scriptedConnection(
    createMock(protocol ?? 'docker-agent', { keepsAnySession: true }),
    now,
    SUGGESTIONS,
    protocol,
  )
}

function shelfIn(dataDir: string, beforeWrite?: () => void): Shelf {
  const paths = { servers: join(dataDir, 'servers.json'), selected: join(dataDir, 'selected-server') }
  return {
    get: (name) => readFileSync(paths[name], 'utf8'),
    set(name, text) {
      beforeWrite?.()
      writeFileSync(paths[name], text, { mode: 0o600 })
    },
  }
}

export function startEngine({
  backends,
  found = [],
  scripted,
  dataDir,
  canConnect,
  keepsDeletedInAudit,
  beforeWrite,
  ...rest
}: Options): Engine {
  const reach = reachWith(rest.tracing)
  const mock = scriptedAgent(scripted)
  function know(backend: GivenBackend): KnownBackend {
    const leftoversFile = join(dataDir, 'unused-sessions', hashOf(summaryOf(backend).id))
    return knownBackend('command' in backend ? { ...backend, leftoversFile } : backend, rest.tracing)
  }
  const given = backends.map(know)
  const programs = backends.flatMap((it) => ('command' in it ? commandName(it.command, '') : []))
  const installed = found
    .filter(({ program }) => canConnect && !programs.includes(program))
    .map((it) => ({ ...know(it.given), id: `acp:${it.program}`, name: it.title, isFound: true }))
  const remembered = remember(shelfIn(dataDir, beforeWrite), (it) => openGiven({ ...it, headers: {} }, reach))
  // A launcher that listens beyond loopback reaches only what it was started with.
  const servers = remembered.backends.filter(({ id }) => canConnect && !given.some(({ address }) => address === id))
  const earlier = [...servers, ...installed]
  const first = scripted ? mock : (given[0] ?? earlier.find(({ id }) => id === remembered.selected) ?? mock)
  return createEngine({
    ...rest,
    store: createFileStore(dataDir, beforeWrite),
    audit: createFileAudit(join(dataDir, 'audit.jsonl'), beforeWrite),
    connections: [first, ...[...given, ...earlier, mock].filter((it) => it !== first)],
    ...remembered.listeners,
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

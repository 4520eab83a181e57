import { join } from 'node:path'
import { createDockerAgent } from '../backends/docker-agent/adapter'
import { createEngine, type Engine, type EngineOptions } from '../engine/engine'
import { scriptedConnection } from '../engine/scripted-connection'
import { createMockAgent } from '../mock/docker-agent/server'
import { SUGGESTIONS } from '../mock/scenarios/catalog'
import { createFileAudit } from './file-audit'
import { createFileStore } from './file-store'
import { createPatientFetch } from './patient-fetch'

export type GivenBackend = { url: string; headers: Record<string, string>; model?: string }

type Options = Pick<EngineOptions, 'hooks' | 'onCredential'> & {
  backend?: GivenBackend
  dataDir: string
  canConnect: boolean
}

const now = Date.now

export function startEngine({ backend, dataDir, canConnect, ...rest }: Options): Engine {
  const fetch = createPatientFetch()
  const scripted = scriptedConnection(createMockAgent({ keepsAnySession: true }).fetch, now, SUGGESTIONS)
  return createEngine({
    ...rest,
    store: createFileStore(join(dataDir, 'conversations')),
    audit: createFileAudit(join(dataDir, 'audit.jsonl')),
    connections: backend
      ? [{ id: backend.url, backend: createDockerAgent({ ...backend, fetch, now }) }, scripted]
      : [scripted],
    openBackend(url, headers) {
      // What the command line gave goes to its own address and no other.
      const given = url === backend?.url ? backend : undefined
      return createDockerAgent({ url, headers: { ...given?.headers, ...headers }, model: given?.model, fetch, now })
    },
    now,
    newId: () => crypto.randomUUID(),
    host: { keepsRuns: true, canConnect, cwd: process.cwd() },
  })
}

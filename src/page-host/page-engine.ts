import { parseAddress } from '../backends/address'
import type { Backend } from '../backends/backend'
import { createDockerAgent } from '../backends/docker-agent/adapter'
import { createEngine, type Engine } from '../engine/engine'
import { scriptedConnection } from '../engine/scripted-connection'
import { createMockAgent } from '../mock/docker-agent/server'
import { randomId } from '../mock/random-id'
import { SUGGESTIONS } from '../mock/scenarios/catalog'
import { createBrowserFetch } from './browser-fetch'
import { createIndexedAudit } from './indexed-audit'
import { createIndexedStore } from './indexed-store'

const now = Date.now
/** Copies of the page under different paths of one origin keep apart. */
const NAME = `upshot:${new URL('.', location.href).pathname}`

function openBackend(url: string, headers: Record<string, string> = {}): Backend {
  return createDockerAgent({ url, headers, fetch: createBrowserFetch(url), now })
}

/** The host need not name one. */
async function configuredAddress(): Promise<string | undefined> {
  try {
    const page = location.origin + location.pathname
    const { backend } = (await (await fetch(new URL('upshot.json', page))).json()) as { backend?: string }
    return backend ? parseAddress(new URL(backend, page).href) : undefined
  } catch {
    return undefined
  }
}

/** Without storage a connection still stands, and is only not restored after a reload. */
function withStorage<Result>(work: (storage: Storage) => Result): Result | undefined {
  try {
    return work(localStorage)
  } catch {
    return undefined
  }
}

/** The engine of the static build. Its runs last as long as the tab. */
export async function startPageEngine(): Promise<Engine> {
  const scripted = scriptedConnection(createMockAgent({ keepsAnySession: true }).fetch, now, SUGGESTIONS)
  const configured = await configuredAddress()
  // The person's own choice stands only until the host names another backend.
  const key = `${NAME}:${configured ?? ''}`
  const url = withStorage((storage) => storage.getItem(key)) ?? configured
  const engine = createEngine({
    store: createIndexedStore(NAME),
    audit: createIndexedAudit(`${NAME}:audit`),
    connections: url ? [{ id: url, backend: openBackend(url) }, scripted] : [scripted],
    openBackend(address, headers) {
      const backend = openBackend(address, headers)
      return {
        ...backend,
        check: () => backend.check().then(() => withStorage((storage) => storage.setItem(key, address))),
      }
    },
    now,
    newId: randomId,
    host: { keepsRuns: false, canConnect: true, cwd: '' },
  })
  addEventListener('beforeunload', (event) => {
    if (engine.liveRuns() > 0 || engine.hasUnsaved()) event.preventDefault()
  })
  return engine
}

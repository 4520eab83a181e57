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

/** The address that the person last connected to, else the one that the host names. Neither need be there. */
async function firstAddress(): Promise<string | undefined> {
  const remembered = async (): Promise<string> => parseAddress(localStorage.getItem(NAME) ?? '')
  async function configured(): Promise<string | undefined> {
    const page = location.origin + location.pathname
    const { backend } = (await (await fetch(new URL('upshot.json', page))).json()) as { backend?: string }
    return backend ? parseAddress(new URL(backend, page).href) : undefined
  }
  return remembered().catch(() => configured().catch(() => undefined))
}

function remember(url: string): void {
  try {
    localStorage.setItem(NAME, url)
  } catch {
    // The connection stands, and is only not restored after a reload.
  }
}

/** The engine of the static build. Its runs last as long as the tab. */
export async function startPageEngine(): Promise<Engine> {
  const scripted = scriptedConnection(createMockAgent({ keepsAnySession: true }).fetch, now, SUGGESTIONS)
  const url = await firstAddress()
  const engine = createEngine({
    store: createIndexedStore(NAME),
    audit: createIndexedAudit(`${NAME}:audit`),
    connections: url ? [{ id: url, backend: openBackend(url) }, scripted] : [scripted],
    openBackend(address, headers) {
      const backend = openBackend(address, headers)
      return { ...backend, check: () => backend.check().then(() => remember(address)) }
    },
    now,
    newId: randomId,
    host: { keepsRuns: false, cwd: '' },
  })
  addEventListener('beforeunload', (event) => {
    if (engine.liveRuns() > 0) event.preventDefault()
  })
  return engine
}

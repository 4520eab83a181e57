import { parseAddress } from '../backends/address'
import type { Backend } from '../backends/backend'
import { openBackend } from '../backends/open-backend'
import { isProtocol } from '../backends/protocols'
import { type Remote, remember } from '../engine/connections/remembered'
import { scriptedConnection } from '../engine/connections/scripted-connection'
import { createEngine, type Engine } from '../engine/engine'
import { createMock } from '../mock/create-mock'
import { randomId } from '../mock/random-id'
import { SUGGESTIONS } from '../mock/scenarios/catalog'
import { createBrowserFetch } from './browser-fetch'
import { createIndexedAudit } from './indexed-audit'
import { createIndexedStore } from './indexed-store'

const now = Date.now
/** Copies of the page under different paths of one origin keep apart. */
const NAME = `upshot:${new URL('.', location.href).pathname}`

function open({ url, protocol }: Remote, headers: Record<string, string> = {}): Promise<Backend> {
  return openBackend({ url, headers, fetch: createBrowserFetch(url), now }, protocol)
}

/** The host need not name one. */
async function configuredBackend(): Promise<Remote | undefined> {
  try {
    const page = location.origin + location.pathname
    const { backend, protocol } = (await (await fetch(new URL('upshot.json', page))).json()) as Record<string, string>
    if (!backend) return undefined
    return { url: parseAddress(new URL(backend, page).href), protocol: isProtocol(protocol) ? protocol : undefined }
  } catch {
    return undefined
  }
}

/** The engine of the static build. Its runs last as long as the tab. */
export async function startPageEngine(): Promise<Engine> {
  const scripted = scriptedConnection(createMock('docker-agent', { keepsAnySession: true }), now, SUGGESTIONS)
  const configured = await configuredBackend()
  // The person's own choices stand only until the host names another backend.
  const key = `${NAME}:backends:${configured?.url ?? ''}`
  const keys = { servers: key, selected: `${key}:selected` }
  const { backends, selected, listeners } = remember(
    { get: (name) => localStorage.getItem(keys[name]), set: (name, text) => localStorage.setItem(keys[name], text) },
    open,
  )
  const isOwn = configured && !backends.some(({ id }) => id === configured.url)
  const hosted = isOwn ? [{ id: configured.url, address: configured.url, open: () => open(configured) }] : []
  const known = [...backends, ...hosted, scripted]
  const first = known.find(({ id }) => id === selected) ?? known[0] ?? scripted
  const engine = createEngine({
    store: createIndexedStore(NAME),
    audit: createIndexedAudit(`${NAME}:audit`),
    connections: [first, ...known.filter((it) => it !== first)],
    openBackend: (url, headers, protocol) => open({ url, protocol }, headers),
    ...listeners,
    now,
    newId: randomId,
    host: { keepsRuns: false, canConnect: true, cwd: '' },
  })
  addEventListener('beforeunload', (event) => {
    if (engine.liveRuns() > 0 || engine.hasUnsaved()) event.preventDefault()
  })
  return engine
}

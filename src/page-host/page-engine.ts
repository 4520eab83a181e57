import type { Backend } from '../backends/backend'
import { openBackend } from '../backends/open-backend'
import { type Remote, remember } from '../engine/connections/remembered'
import { scriptedConnection } from '../engine/connections/scripted-connection'
import { createEngine, type Engine } from '../engine/engine'
import { createMock } from '../mock/create-mock'
import { randomId } from '../mock/random-id'
import { SUGGESTIONS } from '../mock/scenarios/catalog'
import { createBrowserFetch } from './browser-fetch'
import { hostedBackend } from './hosted-backend'
import { createIndexedAudit } from './indexed-audit'
import { createIndexedStore } from './indexed-store'

const now = Date.now

/** `name` keeps this copy's storage apart, and `page` is its address. `kept` and `keep` stand in for `localStorage`. */
export type PageSetting = {
  name: string
  page: string
  kept: ReadonlyMap<string, string>
  keep: (key: string, text: string) => void
}

function open({ url, protocol }: Remote, headers: Record<string, string> = {}): Promise<Backend> {
  return openBackend({ url, headers, fetch: createBrowserFetch(url), now }, protocol)
}

/** The engine of the static build. Its runs last as long as the tab. */
export async function startPageEngine({ name, page, kept, keep }: PageSetting): Promise<Engine> {
  const scripted = scriptedConnection(createMock('docker-agent', { keepsAnySession: true }), now, SUGGESTIONS)
  const configured = await hostedBackend(page)
  // The person's own choices stand only until the host names another backend.
  const key = `${name}:backends:${configured?.url ?? ''}`
  const keys = { servers: key, selected: `${key}:selected` }
  const { backends, selected, listeners } = remember(
    { get: (which) => kept.get(keys[which]) ?? null, set: (which, text) => keep(keys[which], text) },
    open,
  )
  const isOwn = configured && !backends.some(({ id }) => id === configured.url)
  const hosted = isOwn ? [{ id: configured.url, address: configured.url, open: () => open(configured) }] : []
  const known = [...backends, ...hosted, scripted]
  const first = known.find(({ id }) => id === selected) ?? known[0] ?? scripted
  return createEngine({
    store: createIndexedStore(name),
    audit: createIndexedAudit(`${name}:audit`),
    connections: [first, ...known.filter((it) => it !== first)],
    openBackend: (url, headers, protocol) => open({ url, protocol }, headers),
    ...listeners,
    now,
    newId: randomId,
    host: { keepsRuns: false, canConnect: true, cwd: '' },
  })
}

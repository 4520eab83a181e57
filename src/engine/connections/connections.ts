import { parseAddress } from '../../backends/address'
import type { Backend } from '../../backends/backend'
import { keepsHistory, type Protocol, protocolName } from '../../backends/protocols'
import { withTimeout } from '../../backends/with-timeout'
import { ApiError } from '../api/api-error'
import type { BackendInfo, BackendSummary, Connect } from '../api/contract'

/** `open` may have to load an adapter, or to ask the server what it speaks. */
export type KnownBackend = BackendSummary & { open: () => Promise<Backend>; chosenProtocol?: Protocol }

export type Connection = { id: string; backend: Backend }

export type OpenBackend = (url: string, headers: Record<string, string>, protocol?: Protocol) => Promise<Backend>

/** A backend that keeps no sessions is sent its history each time, so any part of a log can go on by itself. */
export function canFork(backend: Backend): boolean {
  return backend.fork !== undefined || (backend.create === undefined && !keepsHistory(backend.protocol))
}

const LOOPBACK = /^https?:\/\/(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?([/?]|$)/i

/** A page that asks about a slow backend is told what is known, and hears of the rest through the feed. */
const INFO_MS = 300

/** The backends that this engine may reach. Their credentials live only inside the adapters. */
export class Connections {
  /** New conversations go here, unless they name another. */
  currentId: string
  private readonly known = new Map<string, KnownBackend>()
  private readonly opened = new Map<string, Promise<Backend>>()
  /** Why a backend's last check could not tell that an agent is there. A frame from it settles that for good. */
  private readonly doubts = new WeakMap<Backend, string | undefined>()
  private readonly proven = new WeakSet<Backend>()
  private readonly open: OpenBackend
  private readonly changed: () => void

  constructor(backends: readonly [KnownBackend, ...KnownBackend[]], open: OpenBackend, changed: () => void) {
    for (const backend of backends) this.known.set(backend.id, backend)
    this.currentId = backends[0].id
    this.open = open
    this.changed = changed
  }

  has(id: string): boolean {
    return this.known.has(id)
  }

  /** Whether the agent works in this machine's folders, as far as its address can tell. */
  isLocal(id: string, backend: Backend): boolean {
    return backend.runsHere ?? (backend.create !== undefined && LOOPBACK.test(this.known.get(id)?.address ?? ''))
  }

  /** The current one, and then the others that have been opened. */
  inUse(): string[] {
    return [...new Set([this.currentId, ...this.opened.keys()])]
  }

  list(): BackendSummary[] {
    return [...this.known.values()].map(({ open: _, chosenProtocol: __, ...summary }) => summary)
  }

  private find(id: string): KnownBackend {
    const known = this.known.get(id)
    if (known) return known
    throw new ApiError(409, 'not_connected', `Upshot is not connected to ${id}. Connect to it to go on.`)
  }

  /** A backend that cannot be opened is tried again at its next use. */
  async use(id = this.currentId): Promise<Connection> {
    let opening = this.opened.get(id)
    if (!opening) {
      opening = this.find(id).open()
      this.opened.set(id, opening)
      opening.then(this.changed, () => this.opened.get(id) === opening && this.opened.delete(id))
    }
    return { id, backend: await opening }
  }

  async info(id = this.currentId): Promise<BackendInfo> {
    const { open: _, chosenProtocol: __, ...summary } = this.find(id)
    const backend = (await withTimeout(INFO_MS, this.use(id)))?.backend
    return {
      ...summary,
      protocol: backend?.protocol ?? '',
      protocolName: protocolName(backend?.protocol ?? '') || 'Agent',
      doubt: backend && this.doubts.get(backend),
      isLocal: (backend && this.isLocal(id, backend)) || undefined,
      can: {
        chooseAgent: backend?.agents !== undefined,
        chooseFolder: backend?.create !== undefined && backend.runsHere !== false,
        steer: backend?.steer !== undefined,
        fork: backend !== undefined && canFork(backend),
      },
    }
  }

  /** The protocol that was chosen when this address was last connected. */
  chosenProtocolOf(url: string): Protocol | undefined {
    return this.known.get(url)?.chosenProtocol
  }

  select(id: string): void {
    this.currentId = this.find(id).id
    this.changed()
  }

  /** Rejects if the backend cannot be used. */
  async check(backend: Backend): Promise<void> {
    const doubt = (await backend.check()) || undefined
    if (!this.proven.has(backend)) this.setDoubt(backend, doubt)
  }

  /** Call it when the backend has sent a frame. */
  markProven(backend: Backend): void {
    this.proven.add(backend)
    this.setDoubt(backend, undefined)
  }

  private setDoubt(backend: Backend, doubt: string | undefined): void {
    if (doubt === this.doubts.get(backend)) return
    this.doubts.set(backend, doubt)
    this.changed()
  }

  /** Its conversations stay, and go on once it is connected again. */
  remove(id: string): void {
    if (!this.find(id).isRemovable)
      throw new ApiError(409, 'not_removable', `${id} was given when Upshot was started, so it cannot be removed here.`)
    this.known.delete(id)
    this.opened.delete(id)
    if (this.currentId === id) this.currentId = [...this.known.keys()][0] as string
    this.changed()
  }

  /** Resolves with the backend's id. Nothing changes if `signal` has aborted meanwhile. */
  async connect({ url, token = '', protocol, mustBeProven }: Connect, signal?: AbortSignal): Promise<string> {
    const address = parseAddress(url)
    const bearer = token.trim().replace(/^Bearer\s+/i, '')
    // Checked here because `fetch` would quote a bad header value in its error.
    if (/[^ -~]/.test(bearer))
      throw new ApiError(
        400,
        'bad_token',
        'The token holds a line break or a character that HTTP cannot carry. Paste it again.',
      )
    const backend = await this.open(address, bearer ? { authorization: `Bearer ${bearer}` } : {}, protocol)
    const doubt = (await backend.check()) || undefined
    if (signal?.aborted) throw new ApiError(409, 'cancelled', 'The connection was cancelled.')
    if (mustBeProven && doubt) throw new ApiError(409, 'unproven', doubt)
    this.doubts.set(backend, doubt)
    const summary = this.list().find((it) => it.address === address) ?? { id: address, address, isRemovable: true }
    this.known.set(summary.id, {
      ...summary,
      needsToken: undefined,
      chosenProtocol: protocol,
      open: async () => backend,
    })
    this.opened.delete(summary.id)
    return summary.id
  }

  async close(): Promise<void> {
    const closing = [...this.opened.values()].map(async (opening) => (await withTimeout(INFO_MS, opening))?.close?.())
    await Promise.allSettled(closing)
  }
}

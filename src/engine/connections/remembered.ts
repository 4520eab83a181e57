import * as v from 'valibot'
import type { Backend } from '../../backends/backend'
import { PROTOCOL_IDS } from '../../backends/protocols'
import type { KnownBackend } from './connections'

const MOST_REMEMBERED = 8

const Remote = v.object({
  url: v.string(),
  protocol: v.optional(v.picklist(PROTOCOL_IDS)),
  hadToken: v.optional(v.boolean()),
})

/** A server that was added in Connect. Its token is never stored. */
export type Remote = v.InferOutput<typeof Remote>

export type Listeners = {
  onConnected?: (remote: Remote) => void
  onSelected?: (id: string) => void
  onRemoved?: (id: string) => void
}

/** Where a host keeps the two texts. A connection still stands if they cannot be read or written. */
export type Shelf = {
  get(name: 'servers' | 'selected'): string | null
  set(name: 'servers' | 'selected', text: string): void
}

function ignoringFailure<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** The servers of earlier starts, the latest first, and the listeners that keep that list up to date. */
export function remember(
  shelf: Shelf,
  open: (remote: Remote) => Promise<Backend>,
): { backends: KnownBackend[]; selected?: string; listeners: Listeners } {
  const read = (): Remote[] =>
    ignoringFailure(() => v.parse(v.array(Remote), JSON.parse(shelf.get('servers') ?? '[]'))) ?? []
  const replace = (url: string, ...first: Remote[]): void =>
    ignoringFailure(() =>
      shelf.set(
        'servers',
        JSON.stringify([...first, ...read().filter((it) => it.url !== url)].slice(0, MOST_REMEMBERED)),
      ),
    )
  return {
    backends: read().map((it) => ({
      id: it.url,
      address: it.url,
      isRemovable: true,
      needsToken: it.hadToken,
      chosenProtocol: it.protocol,
      open: () => open(it),
    })),
    selected: ignoringFailure(() => shelf.get('selected')) ?? undefined,
    listeners: {
      onConnected: (remote) => replace(remote.url, remote),
      onRemoved: (id) => replace(id),
      onSelected: (id) => ignoringFailure(() => shelf.set('selected', id)),
    },
  }
}

import type { Backend } from '../../backends/backend'
import { openBackend } from '../../backends/open-backend'
import type { Protocol } from '../../backends/protocols'
import type { Suggestion } from '../api/contract'
import type { KnownBackend } from './connections'

type Mock = { fetch(request: Request): Promise<Response>; path?: string }

/** Reaches the mock agent's handler through the real adapter, with no socket between. */
export function scriptedConnection(
  mock: Mock,
  now: () => number,
  suggestions: readonly Suggestion[] = [],
  protocol: Protocol = 'docker-agent',
): KnownBackend {
  const open = (): Promise<Backend> =>
    openBackend(
      { url: `http://mock${mock.path ?? ''}`, fetch: (url, init) => mock.fetch(new Request(url, init)), now },
      protocol,
    )
  return { id: 'mock', name: 'Scripted agent', suggestions, open }
}

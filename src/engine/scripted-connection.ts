import { createDockerAgent } from '../backends/docker-agent/adapter'
import type { Connection } from './connections'
import type { Suggestion } from './contract'

/** Reaches the mock agent's handler through the real adapter, with no socket between. */
export function scriptedConnection(
  mock: (request: Request) => Promise<Response>,
  now: () => number,
  suggestions: readonly Suggestion[] = [],
): Connection {
  const backend = createDockerAgent({ url: 'http://mock', fetch: (url, init) => mock(new Request(url, init)), now })
  return { id: 'mock', backend, suggestions }
}

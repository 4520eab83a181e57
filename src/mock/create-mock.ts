import type { MockAgent, MockAgentOptions } from './docker-agent/server'

type Server = { readonly path: string; readonly load: () => Promise<(options: MockAgentOptions) => MockAgent> }

const SERVERS = {
  'docker-agent': { path: '', load: async () => (await import('./docker-agent/server')).createMockAgent },
  'ag-ui': { path: '', load: async () => (await import('./ag-ui/server')).createAgUiMock },
  'ai-sdk': { path: '/api/chat', load: async () => (await import('./ai-sdk/server')).createAiSdkMock },
  openai: { path: '/v1', load: async () => (await import('./openai/server')).createOpenAiMock },
} satisfies Record<string, Server>

export type MockProtocol = keyof typeof SERVERS

/** `path` is what follows the origin in the address that a client is given. */
export type Mock = MockAgent & { readonly path: string }

/** A protocol's code is loaded by its first request. */
export function createMock(protocol: MockProtocol, options: MockAgentOptions = {}): Mock {
  const { path, load }: Server = SERVERS[protocol]
  let server: Promise<MockAgent> | undefined
  return {
    path,
    async fetch(request) {
      server ??= load().then((create) => create(options))
      return (await server).fetch(request)
    },
  }
}

/** The other protocols are checked against recordings and real servers. */
export const MOCK_PROTOCOLS = Object.keys(SERVERS) as MockProtocol[]

export function isMockProtocol(id: unknown): id is MockProtocol {
  return MOCK_PROTOCOLS.some((it) => it === id)
}

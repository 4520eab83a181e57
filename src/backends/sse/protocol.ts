import type { ProtocolModule } from '../protocol-module'

export const sse: ProtocolModule = {
  name: 'Plain SSE',
  detect: async (site) => (await import('./open-api')).findRoute(await site.openApi(), site.options.url),
  // This is the fallback for streams that no other protocol recognises.
  recognise: () => false,
  async loadReader() {
    const { SseDecoder } = await import('./decoder')
    return { createDecoder: (options) => new SseDecoder(options) }
  },
  loadAdapter: async () => (await import('./adapter')).createSse,
}

import { stringIn } from '../fields'
import type { ProtocolModule } from '../protocol-module'

export const responses: ProtocolModule = {
  name: 'OpenAI Responses',
  address: /\/responses$/,
  recognise: ({ type }) => /^response\.\w/.test(stringIn(type)),
  async loadReader() {
    const { ResponsesDecoder } = await import('./decoder')
    return { createDecoder: (options) => new ResponsesDecoder(options) }
  },
  loadAdapter: async () => (await import('./adapter')).createResponses,
}

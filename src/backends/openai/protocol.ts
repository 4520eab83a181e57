import type { ProtocolModule } from '../protocol-module'

export const openAi: ProtocolModule = {
  name: 'OpenAI-compatible',
  address: /\/chat\/completions$/,
  async detect({ options }) {
    await (await import('./models')).findModels(options)
    return { url: options.url, confidence: 'sure' }
  },
  recognise: (json) => typeof json.type !== 'string' && ('choices' in json || (Boolean(json.error) && 'maybe')),
  async loadReader() {
    const { OpenAiDecoder } = await import('./decoder')
    return { createDecoder: (options) => new OpenAiDecoder(options) }
  },
  loadAdapter: async () => (await import('./adapter')).createOpenAi,
}

import { recordOf, stringIn } from '../fields'
import type { ProtocolModule } from '../protocol-module'

export const anthropic: ProtocolModule = {
  name: 'Anthropic Messages',
  address: /\/v1\/messages$|^https:\/\/api\.anthropic\.com(\/v1)?$/,
  recognise({ type, message, error }) {
    if (type === 'error') return stringIn(recordOf(error).type).endsWith('_error') && 'maybe'
    return stringIn(type).startsWith('content_block_') || (type === 'message_start' && 'content' in recordOf(message))
  },
  async loadReader() {
    const { AnthropicDecoder } = await import('./decoder')
    return { createDecoder: (options) => new AnthropicDecoder(options) }
  },
  loadAdapter: async () => (await import('./adapter')).createAnthropic,
}

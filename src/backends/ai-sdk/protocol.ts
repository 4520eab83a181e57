import { stringIn } from '../fields'
import type { ProtocolModule } from '../protocol-module'

export const aiSdk: ProtocolModule = {
  name: 'AI SDK',
  recognise(json) {
    const type = stringIn(json.type)
    if (/^(text|reasoning)-delta$/.test(type)) return typeof json.delta === 'string' || 'maybe'
    if (/^((text|reasoning|source|data)-.+|tool-(input|output|approval)-.+|\w+-step|message-metadata)$/.test(type))
      return true
    return 'errorText' in json || (/^(start|finish|abort|file|tool-.+)$/.test(type) && 'maybe')
  },
  async loadReader() {
    const { AiSdkDecoder } = await import('./decoder')
    return { createDecoder: (options) => new AiSdkDecoder(options) }
  },
  loadAdapter: async () => (await import('./adapter')).createAiSdk,
}

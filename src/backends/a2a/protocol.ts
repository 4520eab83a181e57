import { recordOf, stringIn } from '../fields'
import type { ProtocolModule } from '../protocol-module'

export const a2a: ProtocolModule = {
  name: 'A2A',
  keepsHistory: true,
  async detect(site) {
    const card = await (await import('./card')).findCard(site.options.url, (url) => site.json(url))
    return card && { url: site.options.url, confidence: 'sure' }
  },
  recognise(json) {
    const result = recordOf(json.result ?? json)
    if ('statusUpdate' in result || 'artifactUpdate' in result || 'contextId' in recordOf(result.task)) return true
    if (/^(status|artifact)-update$/.test(stringIn(result.kind)) || 'messageId' in recordOf(result.message)) return true
    return json.jsonrpc === '2.0' && ('error' in json || 'kind' in result || 'task' in result)
  },
  loadReader: async () => (await import('./reader')).reader,
  loadAdapter: async () => (await import('./adapter')).createA2a,
}

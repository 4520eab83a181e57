import type { ProtocolModule } from '../protocol-module'

export const adk: ProtocolModule = {
  name: 'ADK',
  keepsHistory: true,
  async detect(site) {
    const url = site.options.url.replace(/\/(docs|dev-ui|list-apps|run|run_sse)$/, '')
    const apps = await site.json(`${url}/list-apps`)
    return Array.isArray(apps) && apps.every((it) => typeof it === 'string') ? { url, confidence: 'sure' } : undefined
  },
  recognise: (json) => typeof json.author === 'string' && ('invocationId' in json || 'actions' in json),
  loadReader: async () => (await import('./reader')).reader,
  loadAdapter: async () => (await import('./adapter')).createAdk,
}

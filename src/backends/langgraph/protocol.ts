import { recordOf } from '../fields'
import type { ProtocolModule } from '../protocol-module'

export const langGraph: ProtocolModule = {
  name: 'LangGraph',
  keepsHistory: true,
  async detect(site) {
    const url = site.options.url.replace(/\/(docs|info|threads|assistants|runs\/stream)$/, '')
    const info = recordOf(await site.json(`${url}/info`))
    const isOurs = 'langgraph_py_version' in info || typeof recordOf(info.flags).assistants === 'boolean'
    return isOurs ? { url, confidence: 'sure' } : undefined
  },
  recognise(json, { event = '', data }) {
    if (event === 'metadata') return 'run_id' in json && ('attempt' in json || 'maybe')
    if (/^messages([|/]|$)/.test(event)) return /^\s*\[\s*\{/.test(data)
    return /^(updates|values)(\||$)/.test(event) && /^\s*\{/.test(data)
  },
  loadReader: async () => (await import('./reader')).reader,
  loadAdapter: async () => (await import('./adapter')).createLangGraph,
}

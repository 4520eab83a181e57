import { recordOf, stringIn } from '../fields'
import type { ProtocolModule } from '../protocol-module'

export const agUi: ProtocolModule = {
  name: 'AG-UI',
  /** FastAPI, which most AG-UI servers use, describes its own routes. */
  async detect(site) {
    const { origin, pathname } = new URL(site.options.url)
    const paths = recordOf((await site.openApi()).paths)
    const found = Object.keys(paths).filter((path) => JSON.stringify(paths[path]).includes('RunAgentInput'))
    const ours = found.find((path) => path.replace(/(.)\/$/, '$1') === pathname)
    const path = ours ?? (pathname === '/' && found.length === 1 ? found[0] : undefined)
    return path
      ? { url: origin + path.replace(/\/$/, ''), confidence: pathname === '/' ? 'likely' : 'sure' }
      : undefined
  },
  recognise: ({ type }) => /^[A-Z]+(_[A-Z]+)+$/.test(stringIn(type)),
  async loadReader() {
    const { AgUiDecoder } = await import('./decoder')
    return { createDecoder: (options) => new AgUiDecoder(options) }
  },
  loadAdapter: async () => (await import('./adapter')).createAgUi,
}

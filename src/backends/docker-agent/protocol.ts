import { stringIn } from '../fields'
import type { ProtocolModule } from '../protocol-module'

export const dockerAgent: ProtocolModule = {
  name: 'docker-agent',
  keepsHistory: true,
  async detect({ options }) {
    const [{ Api }, { takesPost }] = await Promise.all([import('./api'), import('../endpoint')])
    const { url } = options
    const agents = await new Api(options).agents()
    // Other servers list their agents at the same path, and serve each one below it.
    if (/\/api\/(agents|v1)\/./.test(url) && (await takesPost(options, ''))) return undefined
    return { url, confidence: agents.length > 0 ? 'sure' : 'unlikely' }
  },
  recognise: ({ type }) => /^(team_info|agent_info|user_message|stream_started|agent_choice)$/.test(stringIn(type)),
  loadReader: async () => (await import('./reader')).reader,
  loadAdapter: async () => (await import('./adapter')).createDockerAgent,
}

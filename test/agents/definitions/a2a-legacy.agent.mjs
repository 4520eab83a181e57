import { agent as current } from './a2a.agent.mjs'

export const agent = { ...current, protocol: 'A2A 0.3', env: () => ({ A2A_VERSION: '0.3' }) }

import { agent as overAgUi } from './pydantic-ai.agent.mjs'

export const agent = { ...overAgUi, protocol: 'AI SDK', path: '/api/chat', limits: {} }
